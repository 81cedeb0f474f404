//! What is known of each platform's IDs beyond their layout: when they began, and how their low bits behave.

use std::ops::Range;

use super::format::Preset;
use super::reason::Reason;
use crate::Id;

pub(super) const HOUR_MS: u64 = 3_600_000;
pub(super) const DAY_MS: u64 = 24 * HOUR_MS;
pub(super) const MONTH_MS: u64 = 31 * DAY_MS;
pub(super) const YEAR_MS: u64 = 365 * DAY_MS;
/// How far the clock that made an ID may be ahead of this one.
pub(super) const CLOCK_ERROR_MS: u64 = 10_000;

/// What Facebook's numbering gives to Instagram's comments and accounts. As posts they would date from two days of 2011.
pub(super) const GRAPH_IDS: Range<u64> = 178 * 10_u64.pow(14)..190 * 10_u64.pow(14);
/// The last tweet before Snowflake. Older accounts have smaller numbers still.
const LAST_COUNTED_TWEET: u64 = 29_700_859_247;
/// Mastodon and Instagram also began by counting. No count came near this, and no ID with a time lies below it.
const LAST_COUNTED_ROW: u64 = 999_999_999_999;
/// By mid-2015, X had left datacenters 1 and 4 for those from 10 on.
pub(super) const LAST_EARLY_TWEET: u64 = 620 * 10_u64.pow(15);

/// .NET ticks and Windows file times, from about 2000 to 2040.
const WINDOWS_TIMES: [Range<u64>; 2] =
    [630 * 10_u64.pow(15)..644 * 10_u64.pow(15), 125 * 10_u64.pow(15)..139 * 10_u64.pow(15)];

pub(super) fn is_windows_time(number: u64) -> bool {
    WINDOWS_TIMES.iter().any(|times| times.contains(&number))
}

/// `20250304101530`, with or without more digits after the seconds.
pub(super) fn is_date_stamp(number: u64) -> bool {
    let Some(extra_digits) = number.checked_ilog10().and_then(|last| last.checked_sub(13)) else { return false };
    let stamp = number / 10_u64.pow(extra_digits);
    let pairs = [0..=59, 0..=59, 0..=23, 1..=31, 1..=12, 0..=99, 19..=20];
    (0..).zip(pairs).all(|(place, range)| range.contains(&(stamp / 100_u64.pow(place) % 100)))
}

/// Whose a number is, by a link, a key or a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Platform {
    Known(Preset),
    /// One whose long numbers follow no known layout, such as Facebook.
    Foreign,
}

/// The start of a year, give or take a day.
pub(super) const fn year_unix_ms(year: u64) -> u64 {
    (year - 1970) * (YEAR_MS + DAY_MS / 4)
}

pub(super) fn is_future(unix_ms: u64, now_unix_ms: u64) -> bool {
    unix_ms > now_unix_ms.saturating_add(CLOCK_ERROR_MS)
}

/// A time before which the layout had no IDs, where its epoch is earlier still.
pub(super) const fn launch_unix_ms(preset: Preset) -> u64 {
    match preset {
        Preset::Discord => year_unix_ms(2015) + MONTH_MS,
        Preset::Mastodon => year_unix_ms(2016),
        Preset::Linkedin => year_unix_ms(2012),
        Preset::Tiktok => year_unix_ms(2014),
        _ => 0,
    }
}

/// Whether the layout could have made the ID by now.
#[inline]
pub(super) fn is_possible(preset: Preset, id: u64, now_unix_ms: u64) -> bool {
    let unix_ms = preset.layout().decode(Id::new(id)).unix_ms();
    unix_ms >= launch_unix_ms(preset) && !is_future(unix_ms, now_unix_ms)
}

/// Whether the platform took this ID from a counter, so that it holds no time.
#[inline]
pub(super) fn is_counted(preset: Preset, id: u64) -> bool {
    match preset {
        Preset::Twitter => id <= LAST_COUNTED_TWEET,
        Preset::Mastodon => id <= LAST_COUNTED_ROW,
        Preset::Instagram => id <= LAST_COUNTED_ROW || GRAPH_IDS.contains(&id),
        // These came with musical.ly.
        Preset::Tiktok => id >> 32 < launch_unix_ms(preset) / 1000,
        _ => false,
    }
}

/// The low 22 bits, as most layouts divide them.
#[derive(Clone, Copy, Debug)]
pub(super) struct LowBits {
    pub site: u64,
    pub machine: u64,
    pub sequence: u64,
}

impl LowBits {
    #[inline(always)]
    pub fn of(id: u64) -> Self {
        Self { site: id >> 17 & 31, machine: id >> 12 & 31, sequence: id & 0xfff }
    }

    /// Few machines fill a tick, so a sequence is mostly small.
    #[inline(always)]
    pub fn counts(self) -> bool {
        self.sequence < 64
    }

    #[inline(always)]
    pub fn is_at_discord(self) -> bool {
        self.site <= 3
    }

    #[inline(always)]
    pub fn is_at_x(self) -> bool {
        (10..=13).contains(&self.site)
    }
}

/// The score of a small sequence. A [`habit`] below it is no evidence.
pub(super) const COUNTER: u32 = 4;
/// From this score on, a [`habit`] points to one platform, and not just to some counter.
pub(super) const TYPICAL: u32 = 7;

/// How well the low bits suit a layout, in bits of evidence: a pattern that one number in 256 has by chance is worth 8.
#[inline(always)]
pub(super) fn habit(preset: Preset, id: u64) -> (u32, Reason) {
    let low @ LowBits { site, machine, sequence } = LowBits::of(id);
    let is_early_tweet = id < LAST_EARLY_TWEET && machine < 16 && sequence < 8;
    match preset {
        // Nearly all of Discord's IDs come from process 0, which sets them apart from early tweets.
        Preset::Discord if low.is_at_discord() && sequence < 256 => {
            let score = match machine {
                0 => 9,
                1..8 => TYPICAL + u32::from(site == 0),
                _ => 5,
            };
            (score, Reason::DiscordBits)
        }
        Preset::Discord if low.is_at_discord() => (2, Reason::DiscordWorker),
        Preset::Twitter if low.is_at_x() && sequence < 256 => (8, Reason::XBits),
        Preset::Twitter if is_early_tweet && matches!(site, 1 | 4) => (TYPICAL + u32::from(machine > 0), Reason::XBits),
        Preset::Twitter | Preset::Default | Preset::Linkedin if low.counts() => (COUNTER, Reason::Counter),
        Preset::Twitter if low.is_at_x() => (2, Reason::XDatacenter),
        Preset::Safe53 if id & 0xff < 16 => (COUNTER, Reason::Counter),
        Preset::Sonyflake | Preset::Sonyflake2 if id >> 16 & 0xff == 0 => (6, Reason::FirstOfTick),
        // Measured on public exports: four bits are nearly always zero, and the machine in the last eight never is.
        Preset::Tiktok if id & 0x30c0 == 0 && id & 0xff != 0 && !low.counts() => (COUNTER, Reason::TiktokBits),
        Preset::Instagram if GRAPH_IDS.contains(&id) => (5, Reason::GraphId),
        _ => (0, Reason::Possible),
    }
}

/// Whether the number ends as the IDs of X, Discord or a quiet generator do.
pub(super) fn has_habit(id: u64) -> bool {
    habit(Preset::Twitter, id).0.max(habit(Preset::Discord, id).0) >= COUNTER
}

/// Whether the low bits, whose [`habit`] is given, tell against a layout. A deployment of one's own can have any node.
#[inline(always)]
pub(super) fn misfit(preset: Preset, id: u64, habit: u32) -> bool {
    match preset {
        Preset::Discord | Preset::Linkedin => habit == 0,
        Preset::Twitter => habit < TYPICAL && !LowBits::of(id).is_at_x(),
        Preset::Tiktok => false,
        _ => has_random_low_bits(preset) && LowBits::of(id).counts(),
    }
}

#[inline(always)]
pub(super) fn has_random_low_bits(preset: Preset) -> bool {
    matches!(preset, Preset::Instagram | Preset::Mastodon | Preset::Tiktok | Preset::Tsid)
}
