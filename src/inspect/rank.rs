//! Which layouts a number could belong to, and how likely each is.
//!
//! A score is roughly the base-2 logarithm of the odds: a pattern that one ID in 256 shows by chance is worth 8.

use super::Reading;
use super::format::Preset;
use crate::Id;

const HOUR_MS: u64 = 3_600_000;
pub(super) const DAY_MS: u64 = 24 * HOUR_MS;
pub(super) const YEAR_MS: u64 = 365 * DAY_MS;
/// How far the clock that made an ID may be ahead of this one.
const CLOCK_ERROR_MS: u64 = 10_000;

pub(super) const FUTURE: &str = "Its date would be in the future.";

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

pub(super) fn unix_ms_under(preset: Preset, id: u64) -> u64 {
    preset.layout().decode(Id::new(id)).unix_ms()
}

/// Whether the layout could have made the ID by now.
pub(super) fn is_possible(preset: Preset, id: u64, now_unix_ms: u64) -> bool {
    let unix_ms = unix_ms_under(preset, id);
    unix_ms >= launch_unix_ms(preset) && !is_future(unix_ms, now_unix_ms)
}

/// The evidence in the low bits. Few machines fill a tick, and a platform uses few of its machine numbers.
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
        Preset::Sonyflake | Preset::Sonyflake2 if id >> 16 & 0xff == 0 => {
            Some((6, "Its date is possible, and it is the first ID of its tick."))
        }
        _ => None,
    }
}

fn score(preset: Preset, id: u64, unix_ms: u64, now_unix_ms: u64, named: bool) -> (i64, &'static str) {
    let recency = match now_unix_ms.saturating_sub(unix_ms) {
        age_ms if age_ms < HOUR_MS => Some((16, "It would have been made within the last hour.")),
        age_ms if age_ms < DAY_MS => Some((9, "It would have been made within the last day.")),
        age_ms if age_ms < 7 * DAY_MS => Some((5, "It would have been made within the last week.")),
        _ if unix_ms - preset.layout().epoch_unix_ms() < 31 * DAY_MS => {
            Some((-9, "It would date from the layout's first month, as any small number does."))
        }
        _ => None,
    };
    let mention = named.then_some((7, "The text before it mentions this platform."));
    let (mut total, mut strongest) = (0, (0, "Its date is possible."));
    for (weight, reason) in [recency, mention, habit(preset, id)].into_iter().flatten() {
        total += weight;
        if weight.abs() > strongest.0 {
            strongest = (weight.abs(), reason);
        }
    }
    (total, strongest.1)
}

/// The plausible readings of a number, best first, then those less than a year in the future.
///
/// With `insist`, a number that has neither still gets readings. One that gets any gets at least two, since a number
/// alone never settles its layout.
pub(super) fn guesses(id: u64, hint: Option<Preset>, now_unix_ms: u64, insist: bool) -> Vec<Reading> {
    let mut ranked = [(0, Preset::Default, 0, ""); GUESSES.len()];
    let (mut len, mut near) = (0, 0);
    for (preset, prior) in GUESSES {
        let unix_ms = unix_ms_under(preset, id);
        if unix_ms < launch_unix_ms(preset) {
            continue;
        }
        let (score, reason) = if is_future(unix_ms, now_unix_ms) {
            (-((unix_ms - now_unix_ms).min(i64::MAX as u64) as i64), FUTURE)
        } else {
            let (evidence, reason) = score(preset, id, unix_ms, now_unix_ms, hint == Some(preset));
            (prior + evidence, reason)
        };
        near += usize::from(score > -(YEAR_MS as i64));
        let mut place = len;
        while place > 0 && ranked[place - 1].0 < score {
            ranked[place] = ranked[place - 1];
            place -= 1;
        }
        ranked[place] = (score, preset, unix_ms, reason);
        len += 1;
    }
    let kept = if near > 0 || insist { near.max(2).min(len) } else { 0 };
    let reading = |&(_, preset, unix_ms, reason): &(i64, Preset, u64, &'static str)| Reading {
        format: preset.into(),
        bits: id.into(),
        unix_ms: Some(unix_ms as i64),
        reason,
        lost_bits: 0,
    };
    ranked[..kept].iter().map(reading).collect()
}
