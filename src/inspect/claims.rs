//! The layouts that a bare number could belong to, each with the numbers that it could have made by now.

use super::Options;
use super::format::{Format, Preset};
use super::platforms::{CLOCK_ERROR_MS, MONTH_MS, Platform, YEAR_MS, is_counted, launch_unix_ms};

/// Each with its score before any evidence, which is higher where its IDs crowd into a narrow range of numbers.
/// `snowid` is missing because it mints the same IDs as `default`.
const GUESSES: [(Preset, f32); 11] = [
    (Preset::Mastodon, 8.0),
    (Preset::Tiktok, 7.0),
    (Preset::Default, 5.0),
    (Preset::Linkedin, 5.0),
    (Preset::Safe53, 5.0),
    (Preset::Instagram, 4.0),
    (Preset::Discord, 3.0),
    (Preset::Twitter, 3.0),
    (Preset::Tsid, 1.0),
    (Preset::Sonyflake, 0.0),
    (Preset::Sonyflake2, 0.0),
];
/// The guesses, and the caller's own layout.
pub(super) const MAX_CLAIMS: usize = GUESSES.len() + 1;

/// One layout's claim to numbers, worked out once for the present moment.
#[derive(Debug)]
pub(super) struct Claim {
    pub format: Format,
    pub preset: Option<Preset>,
    pub prior: f32,
    /// The first ID after the layout's launch, after its first month, after the present, and after a year from now.
    pub first_id: u64,
    pub second_month_id: u64,
    pub future_id: u64,
    pub far_future_id: u64,
    epoch_unix_ms: u64,
    tick_ms: u64,
    time_shift: u32,
}

impl Claim {
    fn new(format: Format, prior: f32, now_unix_ms: u64) -> Option<Self> {
        let (layout, preset) = (format.layout()?, format.preset());
        let (epoch_unix_ms, tick_ms, time_shift) =
            (layout.epoch_unix_ms(), layout.tick_ms(), layout.fields()[0].shift());
        let id_at = |unix_ms: u64| layout.packing().tick_near(unix_ms).saturating_mul(1 << time_shift);
        let id_in = |ms: u64| id_at(now_unix_ms.saturating_add(ms + tick_ms));
        Some(Self {
            first_id: id_at(preset.map_or(0, launch_unix_ms)),
            second_month_id: id_at(epoch_unix_ms + MONTH_MS),
            future_id: id_in(CLOCK_ERROR_MS),
            far_future_id: id_in(YEAR_MS),
            format,
            preset,
            prior,
            epoch_unix_ms,
            tick_ms,
            time_shift,
        })
    }

    #[inline(always)]
    pub fn fits(&self, id: u64) -> bool {
        self.first_id <= id && id < self.future_id
    }

    /// Whether it fits, or is one of those that the platform counted before it had the layout.
    #[inline(always)]
    pub fn could_have(&self, id: u64) -> bool {
        self.fits(id) || self.preset.is_some_and(|preset| is_counted(preset, id))
    }

    #[inline(always)]
    pub fn unix_ms(&self, id: u64) -> u64 {
        let ticks = id >> self.time_shift;
        (if self.tick_ms > 1 { ticks.saturating_mul(self.tick_ms) } else { ticks }).saturating_add(self.epoch_unix_ms)
    }

    #[inline(always)]
    pub fn is(&self, platform: Platform) -> bool {
        self.preset.is_some_and(|preset| Platform::Known(preset) == platform)
    }
}

#[derive(Debug)]
pub(super) struct Claims {
    pub list: Vec<Claim>,
    /// The index of the preferred layout's.
    pub preferred: Option<usize>,
    pub now_unix_ms: u64,
}

impl Claims {
    pub fn new(Options { prefer, now_unix_ms, .. }: &Options) -> Self {
        let guesses = GUESSES.into_iter().map(|(preset, prior)| (Format::from(preset), prior));
        let own = prefer.clone().filter(|prefer| GUESSES.iter().all(|(preset, _)| prefer.preset() != Some(*preset)));
        let formats = guesses.chain(own.map(|own| (own, 0.0)));
        let list: Vec<Claim> = formats.filter_map(|(format, prior)| Claim::new(format, prior, *now_unix_ms)).collect();
        let preferred = list.iter().position(|claim| Some(&claim.format) == prefer.as_ref());
        Self { list, preferred, now_unix_ms: *now_unix_ms }
    }
}
