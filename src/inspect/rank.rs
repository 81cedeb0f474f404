//! Which layouts a number could belong to, and how likely each is.
//!
//! A score is roughly the base-2 logarithm of the odds: a pattern that one ID in 256 shows by chance is worth 8.

use std::ops::Range;

use super::Reading;
use super::format::Preset;
use crate::Id;

const HOUR_MS: u64 = 3_600_000;
pub(super) const DAY_MS: u64 = 24 * HOUR_MS;
pub(super) const YEAR_MS: u64 = 365 * DAY_MS;
/// How far the clock that made an ID may be ahead of this one.
const CLOCK_ERROR_MS: u64 = 10_000;

const FUTURE: &str = "Its date would be in the future.";
const NO_EVIDENCE: (i64, &str) = (0, "Its date is possible.");

/// The start of a year, give or take a day.
pub(super) const fn year_unix_ms(year: u64) -> u64 {
    (year - 1970) * (YEAR_MS + DAY_MS / 4)
}

/// Each with its score before any evidence, which is higher where its IDs crowd into a narrow range of numbers.
/// `snowid` is missing because it mints the same IDs as `default`.
const GUESSES: [(Preset, i64); 11] = [
    (Preset::Mastodon, 8),
    (Preset::Tiktok, 7),
    (Preset::Default, 5),
    (Preset::Linkedin, 5),
    (Preset::Safe53, 5),
    (Preset::Instagram, 4),
    (Preset::Discord, 3),
    (Preset::Twitter, 3),
    (Preset::Tsid, 1),
    (Preset::Sonyflake, 0),
    (Preset::Sonyflake2, 0),
];

pub(super) fn is_future(unix_ms: u64, now_unix_ms: u64) -> bool {
    unix_ms > now_unix_ms.saturating_add(CLOCK_ERROR_MS)
}

/// A time before which the layout had no IDs, where its epoch is earlier still.
pub(super) fn launch_unix_ms(preset: Preset) -> u64 {
    match preset {
        Preset::Discord => year_unix_ms(2015) + 31 * DAY_MS,
        Preset::Mastodon => year_unix_ms(2016),
        Preset::Linkedin => year_unix_ms(2012),
        Preset::Tiktok => year_unix_ms(2014),
        _ => 0,
    }
}

/// Whether the layout could have made the ID by now.
pub(super) fn is_possible(preset: Preset, id: u64, now_unix_ms: u64) -> bool {
    let unix_ms = preset.layout().decode(Id::new(id)).unix_ms();
    unix_ms >= launch_unix_ms(preset) && !is_future(unix_ms, now_unix_ms)
}

/// The evidence in the low bits. Few machines fill a tick, and a platform uses few of its machine numbers.
#[inline(always)]
fn habit(preset: Preset, id: u64) -> Option<(i64, &'static str)> {
    let (site, sequence) = (id >> 17 & 31, id & 0xfff);
    match preset {
        Preset::Discord if site <= 3 && sequence < 256 => Some((8, "Its worker and sequence are typical of Discord.")),
        Preset::Twitter if (10..=13).contains(&site) && sequence < 256 => {
            Some((8, "Its datacenter and sequence are typical of X."))
        }
        Preset::Twitter | Preset::Default | Preset::Linkedin if sequence < 64 => {
            Some((4, "Its date is possible, and its lowest bits look like a counter."))
        }
        Preset::Discord if site <= 3 => Some((2, "Its date is possible, and its worker is one of Discord's.")),
        Preset::Twitter if (10..=13).contains(&site) => {
            Some((2, "Its date is possible, and its datacenter is one of X's."))
        }
        Preset::Sonyflake | Preset::Sonyflake2 if id >> 16 & 0xff == 0 => {
            Some((6, "Its date is possible, and it is the first ID of its tick."))
        }
        _ => None,
    }
}

/// One layout's claim to numbers, worked out once for the present moment.
#[derive(Debug)]
struct Claim {
    preset: Preset,
    prior: i64,
    epoch_unix_ms: u64,
    tick_ms: u64,
    time_shift: u32,
    /// From the layout's launch to a year from now.
    ids: Range<u64>,
}

impl Claim {
    /// The score, and the weightiest reason for it. A date in the future scores less than any other.
    #[inline(always)]
    fn weigh(&self, id: u64, unix_ms: u64, now_unix_ms: u64, named: bool) -> (i64, &'static str) {
        if is_future(unix_ms, now_unix_ms) {
            return (-((unix_ms - now_unix_ms) as i64), FUTURE);
        }
        let recency = match now_unix_ms.saturating_sub(unix_ms) {
            age_ms if age_ms < HOUR_MS => (20, "It would have been made within the last hour."),
            age_ms if age_ms < DAY_MS => (9, "It would have been made within the last day."),
            age_ms if age_ms < 7 * DAY_MS => (5, "It would have been made within the last week."),
            _ if unix_ms - self.epoch_unix_ms < 31 * DAY_MS => {
                (-9, "It would date from the layout's first month, as any small number does.")
            }
            _ => NO_EVIDENCE,
        };
        let mention = if named { (7, "The text before it mentions this platform.") } else { NO_EVIDENCE };
        let habit = habit(self.preset, id).unwrap_or(NO_EVIDENCE);
        let stronger = |a: (i64, &'static str), b: (i64, &'static str)| if b.0.abs() > a.0.abs() { b } else { a };
        (self.prior + recency.0 + mention.0 + habit.0, stronger(stronger(recency, mention), habit).1)
    }

    #[inline(always)]
    fn unix_ms(&self, id: u64) -> u64 {
        (id >> self.time_shift) * self.tick_ms + self.epoch_unix_ms
    }
}

#[derive(Debug, Default)]
pub(super) struct Ranker {
    now_unix_ms: u64,
    claims: Vec<Claim>,
}

impl Ranker {
    pub fn new(now_unix_ms: u64) -> Self {
        let claim = |(preset, prior): (Preset, i64)| {
            let layout = preset.layout();
            let (epoch_unix_ms, tick_ms, time_shift) =
                (layout.epoch_unix_ms(), layout.tick_ms(), layout.fields()[0].shift());
            let first_id = |unix_ms: u64| layout.packing().tick_near(unix_ms).saturating_mul(1 << time_shift);
            let ids = first_id(launch_unix_ms(preset))..first_id(now_unix_ms.saturating_add(YEAR_MS));
            Claim { preset, prior, epoch_unix_ms, tick_ms, time_shift, ids }
        };
        Self { now_unix_ms, claims: GUESSES.into_iter().map(claim).collect() }
    }

    /// The plausible readings of a number, best first, then those less than a year in the future.
    ///
    /// With `insist`, a number that has neither still gets readings. One that gets any gets at least two, since a
    /// number alone never settles its layout.
    pub fn guesses(&self, id: u64, hint: Option<Preset>, insist: bool) -> Vec<Reading> {
        let near = (self.claims.iter().enumerate())
            .fold(0_u32, |set, (index, claim)| set | u32::from(claim.ids.contains(&id)) << index);
        let kept = match near.count_ones() {
            0 if !insist => return Vec::new(),
            count => count.max(2) as usize,
        };
        // A score and its claim's index in one number, since moving whole readings about is slow in wasm.
        let (mut ranked, mut reasons, mut len) = ([0; GUESSES.len()], [""; GUESSES.len()], 0);
        let mut rest = if near.count_ones() < 2 { (1 << GUESSES.len()) - 1 } else { near };
        while rest != 0 {
            let index = rest.trailing_zeros() as usize;
            let claim = &self.claims[index];
            rest &= rest - 1;
            if id < claim.ids.start {
                continue;
            }
            let (score, reason) = claim.weigh(id, claim.unix_ms(id), self.now_unix_ms, hint == Some(claim.preset));
            let (rank, mut place) = (-score << 4 | index as i64, len);
            while place > 0 && ranked[place - 1] > rank {
                ranked[place] = ranked[place - 1];
                place -= 1;
            }
            (ranked[place], reasons[index], len) = (rank, reason, len + 1);
        }
        let reading = |rank: &i64| {
            let (claim, reason) = (&self.claims[*rank as usize & 15], reasons[*rank as usize & 15]);
            let unix_ms = Some(claim.unix_ms(id) as i64);
            Reading { format: claim.preset.into(), low: id, high: 0, unix_ms, reason, lost_bits: 0 }
        };
        ranked[..kept.min(len)].iter().map(reading).collect()
    }
}
