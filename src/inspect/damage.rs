//! IDs that went through a spreadsheet or a floating-point number.

use super::finding::WarningCode;

const SPREADSHEET_DIGITS: u32 = 15;
/// How many sequences a machine has in most layouts.
const SEQUENCES: u64 = 1 << 12;
/// Damage that spans so many machines mostly leaves their site, which has 32.
const MOST_LOST_MACHINES: u64 = 8;

/// How a number was written, as far as that bears on its last digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Written {
    /// In decimal, where only zeros at the end can show rounding.
    Digits,
    /// In a form that nothing rounds.
    Code,
    /// In decimal, with such zeros.
    Rounded,
    /// With a point after it, and no more bits than a double keeps.
    Float,
    /// Its last digit written is worth 10 to this power.
    Scientific { last_place: u8 },
}

impl Written {
    #[inline]
    pub fn is_damaged(self) -> bool {
        !matches!(self, Self::Digits | Self::Code)
    }

    /// A number that a host can keep for it, which is 0 for no damage.
    pub fn to_byte(self) -> u8 {
        match self {
            Self::Digits | Self::Code => 0,
            Self::Rounded => 1,
            Self::Float => 2,
            Self::Scientific { last_place } => 3 + last_place,
        }
    }

    pub fn from_byte(byte: u8) -> Self {
        let scientific = || Self::Scientific { last_place: (byte - 3).min(19) };
        [Self::Digits, Self::Rounded, Self::Float].get(usize::from(byte)).copied().unwrap_or_else(scientific)
    }

    /// What is left of the number's low bits. `None` where even its machine is lost.
    #[inline(always)]
    pub fn surviving(self, id: u64) -> Option<Surviving> {
        let Some(Damage { min, max, .. }) = Damage::of(id, self) else {
            return Some(Surviving { id, has_sequence: true });
        };
        // Rounding goes down as often as up, and the true sequence was most likely near 0.
        let first_of_tick = id.saturating_add(SEQUENCES / 2) / SEQUENCES * SEQUENCES;
        let id = if (min..=max).contains(&first_of_tick) { first_of_tick } else { id };
        (max - min < MOST_LOST_MACHINES * SEQUENCES).then_some(Surviving { id, has_sequence: max - min < SEQUENCES })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Surviving {
    /// The likeliest number before the damage.
    pub id: u64,
    /// It still shows whether the sequence was small.
    pub has_sequence: bool,
}

/// What happened to an ID, and the least and greatest that it could have been before.
pub(super) struct Damage {
    pub code: WarningCode,
    pub cause: &'static str,
    pub min: u64,
    pub max: u64,
}

pub(super) fn trailing_zeros(id: u64) -> u32 {
    let (mut rest, mut zeros) = (id, 0);
    while rest != 0 && rest.is_multiple_of(10) {
        (rest, zeros) = (rest / 10, zeros + 1);
    }
    zeros
}

/// The distance between neighbouring doubles near `id`.
fn spacing(id: u64) -> u64 {
    1 << (id | 1).ilog2().saturating_sub(52)
}

pub(super) fn fits_a_double(id: u64) -> bool {
    id.is_multiple_of(spacing(id))
}

/// Whether JavaScript would print the double nearest to `id` as `id`: the fewest digits that mean it, then zeros.
pub(super) fn is_printed_double(id: u64) -> bool {
    let double = id as f64;
    let Some(unit) = 10_u64.checked_pow(trailing_zeros(id)) else { return false };
    let shorter = id - id % unit.saturating_mul(10);
    id.abs_diff(double as u64) <= unit / 2
        && shorter as f64 != double
        && shorter.saturating_add(unit.saturating_mul(10)) as f64 != double
}

impl Damage {
    #[inline]
    pub fn of(id: u64, written: Written) -> Option<Self> {
        match written {
            Written::Digits | Written::Code => None,
            Written::Rounded => Self::of_rounding(id, 0),
            Written::Float => {
                let cause = "Probably rounded: it is written as a floating-point number, which keeps 53 bits.";
                Some(Self::of_double(id, cause))
            }
            Written::Scientific { last_place } => Some(Self::of_notation(id, 10_u64.pow(last_place.into()))),
        }
    }

    /// The signs of rounding in a decimal ID. `sound_run` counts the IDs just before it that had none.
    ///
    /// Fitting a double is no sign, since every ID with sequence 0 does. Zeros at the end are, but some genuine IDs have
    /// those too, and rounding seldom strikes one ID of a list alone. So the fewer the zeros, the shorter the run of
    /// sound IDs that clears one.
    #[inline]
    pub fn of_rounding(id: u64, sound_run: u32) -> Option<Self> {
        let zeros = trailing_zeros(id);
        let clearing_run = [0, 2, 12, 50].get(zeros as usize).copied().unwrap_or(u32::MAX);
        if sound_run >= clearing_run || id < 10_u64.pow(16) {
            return None;
        }
        let dropped = id.ilog10() + 1 - SPREADSHEET_DIGITS;
        let first_of_its_tick = id.is_multiple_of(SEQUENCES) && (zeros < dropped + 2 || sound_run > 0);
        if zeros >= dropped && !first_of_its_tick {
            // A number format can drop more digits. Typing cuts them off, and arithmetic rounds them.
            let unit = 10_u64.pow(if zeros >= dropped + 3 { zeros } else { dropped });
            let cause = "Probably rounded by a spreadsheet, which keeps at most 15 digits.";
            return Some(Self {
                code: WarningCode::Rounded,
                cause,
                min: id - unit / 2,
                max: id.saturating_add(unit - 1),
            });
        }
        let cause = match zeros {
            1 if spacing(id) < 32 => return None,
            1 => "Possibly rounded by a JavaScript Number, though a few genuine IDs end like this.",
            _ => "Probably rounded by a JavaScript Number, which keeps 53 bits.",
        };
        (!fits_a_double(id) && is_printed_double(id)).then(|| Self::of_double(id, cause))
    }

    fn of_double(id: u64, cause: &'static str) -> Self {
        let (double, reach) = (id as f64 as u64, spacing(id) / 2);
        Self { code: WarningCode::Rounded, cause, min: double - reach, max: double.saturating_add(reach) }
    }

    /// `unit` is the worth of the last digit written.
    fn of_notation(id: u64, unit: u64) -> Self {
        // A workbook stores 17 digits of a number that its spreadsheet has already cut to 15.
        let kept_unit = 10_u64.pow((id | 1).ilog10().saturating_sub(SPREADSHEET_DIGITS - 1));
        let is_cut = unit <= kept_unit && (id % kept_unit).min(kept_unit - id % kept_unit) <= spacing(id);
        let reach = if is_cut { kept_unit } else { unit / 2 }.max(spacing(id));
        let cause = "Scientific notation has dropped the last digits.";
        Self { code: WarningCode::Scientific, cause, min: id.saturating_sub(reach), max: id.saturating_add(reach) }
    }
}
