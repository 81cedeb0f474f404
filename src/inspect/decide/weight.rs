//! How likely each layout is, given a tally.
//!
//! A score is roughly the base-2 logarithm of the odds. The IDs of a group share their machines and their years, so
//! what speaks for a layout counts once, as an average. What speaks against one grows with the count.

use crate::inspect::claims::{Claim, Claims, MAX_CLAIMS};
use crate::inspect::evidence::{Support, Tally};
use crate::inspect::format::Preset;
use crate::inspect::platforms::{DAY_MS, GRAPH_IDS, HOUR_MS, LowBits, MONTH_MS};
use crate::inspect::reason::Reason;

/// People paste a handful of IDs from anywhere. A longer list is from one place.
pub(super) const MOST_IN_MIXED_LIST: u32 = 12;
/// The score of evidence that leaves no doubt.
const SETTLED: f32 = 40.0;
/// An `id` key can hold a post, its author and its pictures, and only one of them has the record's time or link.
const SETTLING_SHARE: f32 = 0.2;
/// Below anything that settles a layout, and above all else together.
const PREFERRED: f32 = 1000.0;
/// A layout must fit this share of a group, since a few of its numbers may be damaged or astray.
pub(super) const FITTING_SHARE: f32 = 0.9;

/// What the rest of the text adds to a tally.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Setting {
    /// A score for each claim, from the other IDs of the text.
    pub siblings: [f32; MAX_CLAIMS],
    pub latest_unix_ms: Option<u64>,
    /// Other IDs have been weighed, so only a date within the hour is still striking.
    pub is_outvoted: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Weight {
    pub score: f32,
    /// The weightiest part of the score. `None` where that is the low bits.
    pub reason: Option<Reason>,
    /// Something other than the numbers themselves points to this layout.
    pub is_corroborated: bool,
    pub is_settled: bool,
}

/// The claims that fit any of the tally's numbers, best first.
pub(super) fn weights(tally: &Tally, claims: &Claims, setting: &Setting) -> Vec<(usize, Weight)> {
    let mut weights: Vec<(usize, Weight)> = Vec::with_capacity(MAX_CLAIMS);
    for index in (0..claims.list.len()).filter(|index| tally.support[*index].fits > 0) {
        let weight = weigh(tally, index, claims, setting);
        weights.insert(weights.partition_point(|(_, other)| other.score >= weight.score), (index, weight));
    }
    weights
}

fn weigh(tally: &Tally, index: usize, claims: &Claims, setting: &Setting) -> Weight {
    let (claim, support, is_one) = (&claims.list[index], &tally.support[index], tally.count == 1);
    if let Some(reason) = settling(tally, support) {
        let score = PREFERRED + SETTLED * (1.0 + tally.share(support.same_time + support.twins));
        return Weight { score, reason: Some(reason), is_corroborated: true, is_settled: true };
    }
    let fits_all = tally.share(support.fits) >= FITTING_SHARE;
    let most = |count: u32| fits_all && count * 2 > tally.count;
    let is_named = tally.support.iter().any(|support| support.mentions * 2 > tally.count);
    // Only of the default layout is it known that its IDs look orderly.
    let is_unlike = claim.preset == Some(Preset::Default) && tally.count > MOST_IN_MIXED_LIST && tally.is_disorderly();
    let is_preferred = claims.preferred == Some(index)
        && fits_all
        && (!is_named || most(support.mentions))
        && !is_unlike
        && !tally.is_of_the_graph();
    let is_same_day = most(support.same_day) && !tally.is_of_the_graph();
    let age = age(tally, claim, claims.now_unix_ms, setting);
    let habit = support.habit as f32 / support.fits.max(1) as f32;
    let parts = [
        (habit, None),
        (if is_preferred { PREFERRED / 2.0 } else { 0.0 }, Some(Reason::Preferred)),
        (age.0, Some(if is_one || age.0 < 0.0 { age.1 } else { Reason::Recent })),
        (if is_same_day { 6.0 + 2.0 * log2(tally.count).min(3.0) } else { 0.0 }, Some(Reason::Day)),
        (if most(support.mentions) { 7.0 } else { 0.0 }, Some(Reason::Mention)),
        (setting.siblings[index], Some(Reason::Siblings)),
    ];
    let weightiest = parts.into_iter().reduce(|a, b| if b.0.abs() > a.0.abs() { b } else { a });
    let aside = if most(support.asides) { 1.5 / (1.0 + log2(tally.count)) } else { 0.0 };
    Weight {
        score: claim.prior + parts.iter().map(|(score, _)| score).sum::<f32>() + aside + own_deployment(tally, claim)
            - against(tally, claim, support, setting),
        reason: weightiest.and_then(|(_, reason)| reason),
        is_corroborated: is_preferred || age.0 >= 9.0 || is_same_day || most(support.mentions) && !tally.is_uniform(),
        is_settled: false,
    }
}

fn settling(tally: &Tally, support: &Support) -> Option<Reason> {
    let [twin, time] = if tally.count == 1 { [Reason::Twin, Reason::Time] } else { [Reason::Twins, Reason::Times] };
    // A few links must not speak for a long list, unless all of it fits their platform.
    let is_linked = tally.share(support.twins) >= SETTLING_SHARE
        || (support.twins >= 16 && support.fits == tally.count && support.misfits * 10 < tally.count);
    let is_timed = tally.share(support.same_time) >= SETTLING_SHARE;
    is_linked.then_some(twin).or(is_timed.then_some(time))
}

/// People mostly look at what is new, and any small number dates from a layout's start.
fn age(tally: &Tally, claim: &Claim, now_unix_ms: u64, setting: &Setting) -> (f32, Reason) {
    // Discord has no such worker, so the date is a coincidence.
    let is_alien = claim.preset == Some(Preset::Discord) && LowBits::of(tally.max).site > 7;
    let is_graph = claim.preset == Some(Preset::Instagram) && GRAPH_IDS.contains(&tally.max);
    match now_unix_ms.saturating_sub(claim.unix_ms(tally.max)) {
        _ if !claim.fits(tally.max) || is_alien => (0.0, Reason::Possible),
        age_ms if age_ms < HOUR_MS => (20.0, Reason::LastHour),
        age_ms if age_ms < DAY_MS && !setting.is_outvoted => (9.0, Reason::LastDay),
        age_ms if age_ms < 7 * DAY_MS && !setting.is_outvoted => (5.0, Reason::LastWeek),
        _ if tally.max < claim.second_month_id && !is_graph => (-9.0, Reason::FirstMonth),
        _ => (0.0, Reason::Possible),
    }
}

/// A platform spreads its IDs over many machines. A run from one machine, or a few weeks, is likelier one's own.
fn own_deployment(tally: &Tally, claim: &Claim) -> f32 {
    let is_a_run = claim.preset == Some(Preset::Default)
        && tally.count >= 8
        && claim.unix_ms(tally.max) - claim.unix_ms(tally.min) < MONTH_MS;
    match tally.node_changes {
        _ if !is_a_run => 0.0,
        0 => 4.0,
        _ => 1.5,
    }
}

/// An impossible date costs 0.06 points for 1 number of 10,000, 4 for 100 of them, and 11 for 5 of 10.
fn against(tally: &Tally, claim: &Claim, support: &Support, setting: &Setting) -> f32 {
    let cost = |count: u32| log2(count + 1) * tally.share(count).sqrt();
    // Many programs borrow the layout of X, on machines of their own.
    let misfit_weight = if claim.preset == Some(Preset::Twitter) { 2.0 } else { 3.0 };
    // Nothing in a text is newer than the text.
    let is_too_new =
        setting.latest_unix_ms.is_some_and(|latest| claim.unix_ms(tally.max) > latest.saturating_add(2 * DAY_MS));
    6.0 * cost(tally.count - support.fits) + misfit_weight * cost(support.misfits) + if is_too_new { 3.0 } else { 0.0 }
}

/// Exact at powers of two, and straight between them.
fn log2(count: u32) -> f32 {
    let whole = count.max(1).ilog2();
    whole as f32 + count.max(1) as f32 / (1_u32 << whole) as f32 - 1.0
}
