//! IDs that went through a spreadsheet or a floating-point number.

use super::finding::{Hit, Warning, WarningCode};
use crate::{Id, iso8601};

const SPREADSHEET_DIGITS: u32 = 15;

/// What happened to an ID, and the least and greatest that it could have been before.
pub(super) struct Damage {
    code: WarningCode,
    cause: &'static str,
    min: u64,
    max: u64,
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
    /// The signs of rounding in a decimal ID. `sound_run` counts the IDs just before it that had none.
    ///
    /// Fitting a double is no sign, since every ID with sequence 0 does. Zeros at the end are, but some genuine IDs have
    /// those too, and rounding seldom strikes one ID of a list alone. So the fewer the zeros, the shorter the run of
    /// sound IDs that clears one.
    pub fn of_rounding(id: u64, sound_run: u32) -> Option<Self> {
        let zeros = trailing_zeros(id);
        let clearing_run = [0, 2, 12, 50].get(zeros as usize).copied().unwrap_or(u32::MAX);
        if sound_run >= clearing_run || id < 10_u64.pow(16) {
            return None;
        }
        let dropped = id.ilog10() + 1 - SPREADSHEET_DIGITS;
        let first_of_its_tick = id.is_multiple_of(4096) && zeros < dropped + 2;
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

    pub fn of_double(id: u64, cause: &'static str) -> Self {
        let (double, reach) = (id as f64 as u64, spacing(id) / 2);
        Self { code: WarningCode::Rounded, cause, min: double - reach, max: double.saturating_add(reach) }
    }

    /// `unit` is the worth of the last digit written.
    pub fn of_notation(id: u64, unit: u64) -> Self {
        let reach = (unit / 2).max(spacing(id));
        let cause = "Scientific notation has dropped the last digits.";
        Self { code: WarningCode::Scientific, cause, min: id.saturating_sub(reach), max: id.saturating_add(reach) }
    }

    /// Marks the bits that are lost, and says what is left of the best reading.
    pub fn report(&self, hit: &mut Hit) {
        let lost_bits = (u64::BITS - (self.min ^ self.max).leading_zeros()) as u8;
        hit.readings.iter_mut().for_each(|reading| reading.lost_bits = lost_bits);
        let Some(best) = hit.readings.first().filter(|best| best.unix_ms.is_some()) else { return };
        let Some(layout) = best.format.layout() else { return };
        let names = |intact: bool| {
            let parts = best.fields().filter(|part| part.is_intact() == intact && (intact || part.name() != "time"));
            parts.map(|part| part.name()).collect::<Vec<_>>().join(", ")
        };
        let (intact, lost) = (names(true), names(false));
        let under = layout.preset_name().unwrap_or("this layout");
        let mut message = if intact.is_empty() {
            let [from, to] = [self.min, self.max].map(|id| iso8601::format(layout.decode(Id::new(id)).unix_ms()));
            format!("{} Read as {under}, its time lies between {from} and {to}.", self.cause)
        } else {
            format!("{} Read as {under}, these fields survive: {intact}.", self.cause)
        };
        if !lost.is_empty() {
            message += &format!(" Not to be trusted: {lost}.");
        }
        message += " Fetch the ID again, as text.";
        hit.warnings.push(Warning { code: self.code, message });
    }
}
