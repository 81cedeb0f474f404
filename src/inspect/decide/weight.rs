//! How likely each layout is, given a tally, and what there is to show for it.
//!
//! A score is roughly the base-2 logarithm of the odds. The IDs of a group share their machines and their years, so
//! what speaks for a layout counts once, as an average. What speaks against one grows with the count.

use crate::inspect::claims::{Claim, Claims, MAX_CLAIMS};
use crate::inspect::evidence::{Support, Tally};
use crate::inspect::format::Preset;
use crate::inspect::platforms::{DAY_MS, GRAPH_IDS, HOUR_MS, LowBits, MONTH_MS, TYPICAL, has_random_low_bits};
use crate::inspect::reason::Reason;

/// People paste a handful of IDs from anywhere. A longer list is from one place.
pub(super) const HANDFUL: u32 = 12;
/// An `id` key can hold a post, its author and its pictures, and only one of them has the record's time or link.
const SETTLING_SHARE: f32 = 0.2;
/// A layout must fit this share of a group, since a few of its numbers may be damaged or astray.
const FITTING_SHARE: f32 = 0.9;
/// With more, too few neighbours share a machine to tell them from numbers that merely have a zero byte.
const MOST_SONYFLAKE_MACHINES: u32 = 256;
/// A smaller number dates from the first month of every layout that has 22 low bits.
pub(super) const LEAST_USUAL_ID: u64 = MONTH_MS << 22;

// What each piece of evidence adds to a score.
const SETTLED: f32 = 1000.0;
const PREFERRED: f32 = 500.0;
const MADE_THIS_HOUR: f32 = 20.0;
const MADE_TODAY: f32 = 9.0;
const NAMED_IN_TITLE_OR_SENTENCE: f32 = 7.0;
/// For one number. It is doubled for eight.
const SAME_DAY_AS_RECORD: f32 = 6.0;
const MADE_THIS_WEEK: f32 = 5.0;
const RUN_OF_ONE_NODE: f32 = 4.0;
const NAMED_IN_RECORD: f32 = 3.0;
const RUN_OF_SEVERAL_NODES: f32 = 1.5;
const NEWER_THAN_ITS_TEXT: f32 = -3.0;
/// Any small number dates from a layout's start.
const MADE_IN_FIRST_MONTH: f32 = -9.0;

/// What the rest of the text adds to a tally.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Context {
    /// For each claim, a score from the text's other IDs, and how many of those a link, a key or a time gives to it.
    pub sibling_scores: [f32; MAX_CLAIMS],
    pub sure_ids: [u32; MAX_CLAIMS],
    pub latest_unix_ms: Option<u64>,
    /// The number's group has another date for it, so only one within the hour still counts as recent.
    pub is_outvoted: bool,
}

/// What there is to show for a layout, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Grounds {
    /// Only that the date is possible, as it is for most long numbers in some layout.
    Range,
    /// Low bits that the numbers of other schemes would not have.
    LowBits,
    /// A title, a record, the text's other IDs, `prefer`, or a date within the hour.
    Text,
    /// The same ID in a link, or its time in its record.
    Proof,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Weight {
    /// The index of the layout's claim.
    pub claim: usize,
    pub score: f32,
    /// The weightiest part of the score. `None` where that is the low bits.
    pub reason: Option<Reason>,
    pub grounds: Grounds,
    pub fits_all: bool,
}

/// The claims that fit any of the tally's numbers, best first.
pub(super) fn weights(tally: &Tally, claims: &Claims, context: &Context) -> Vec<Weight> {
    let mut weights: Vec<Weight> = Vec::with_capacity(MAX_CLAIMS);
    for index in (0..claims.list.len()).filter(|index| tally.support[*index].fits > 0) {
        let weight = weigh(tally, index, claims, context);
        weights.insert(weights.partition_point(|other| other.score >= weight.score), weight);
    }
    weights
}

/// Puts first the best of the weights that have more to show than a range. False if none has.
pub(super) fn lead_with_evidence(weights: &mut [Weight]) -> bool {
    let best = weights.iter().position(|weight| weight.grounds > Grounds::Range);
    best.inspect(|best| weights[..=*best].rotate_right(1)).is_some()
}

fn weigh(tally: &Tally, index: usize, claims: &Claims, context: &Context) -> Weight {
    let (claim, support) = (&claims.list[index], &tally.support[index]);
    let fits_all = tally.share(support.fits) >= FITTING_SHARE;
    if let Some(reason) = proof(tally, support) {
        let score = SETTLED * (1.0 + tally.share(support.same_time + support.twins));
        return Weight { claim: index, score, reason: Some(reason), grounds: Grounds::Proof, fits_all };
    }
    let most = |count: u32| count * 2 > tally.count;
    let has_rival = |test: &dyn Fn(&Support) -> bool| !test(support) && tally.support.iter().any(test);
    let is_titled = fits_all && most(support.titles);
    let is_in_record = fits_all && most(support.records) && !most(support.misfits);
    let is_same_day = fits_all && most(support.same_day) && !tally.is_of_the_graph();
    // Only of the default layout is it known that its IDs look orderly.
    let is_unlike = claim.preset == Some(Preset::Default) && tally.count > HANDFUL && tally.is_disorderly();
    let is_preferred = claims.preferred == Some(index)
        && fits_all
        && !has_rival(&|other| most(other.titles))
        && !is_unlike
        && !tally.is_of_the_graph();
    // What the record says of another layout outweighs a date that is merely recent.
    let is_gainsaid = has_rival(&|other| most(other.same_day) || most(other.records) && !most(other.misfits));
    let is_outvoted = context.is_outvoted || has_rival(&|other| most(other.titles));
    let (age, age_reason) = match age(tally, claim, claims.now_unix_ms) {
        (score, _) if score > 0.0 && (is_gainsaid || is_outvoted && score < MADE_THIS_HOUR) => (0.0, Reason::Possible),
        (score, _) if score > 0.0 && tally.count > 1 => (score, Reason::Recent),
        age => age,
    };

    let score_if = |holds: bool, score: f32| if holds { score } else { 0.0 };
    let parts = [
        (support.habit as f32 / support.fits as f32, None),
        (score_if(is_preferred, PREFERRED), Some(Reason::Preferred)),
        (age, Some(age_reason)),
        (score_if(is_same_day, SAME_DAY_AS_RECORD * (1.0 + log2(tally.count.min(8)) / 3.0)), Some(Reason::Day)),
        (score_if(is_titled, NAMED_IN_TITLE_OR_SENTENCE), Some(Reason::Mention)),
        (score_if(is_in_record, NAMED_IN_RECORD), Some(Reason::Record)),
        (context.sibling_scores[index], Some(Reason::Siblings)),
    ];
    let is_too_new = context.latest_unix_ms.is_some_and(|ms| claim.unix_ms(tally.max) > ms.saturating_add(2 * DAY_MS));
    let score = claim.prior + parts.iter().map(|(score, _)| score).sum::<f32>() + own_deployment(tally, claim)
        - misfit_cost(tally, claim, support)
        + score_if(is_too_new, NEWER_THAN_ITS_TEXT);
    let reason = parts.into_iter().reduce(|a, b| if b.0.abs() > a.0.abs() { b } else { a }).and_then(|part| part.1);

    let has_siblings = fits_all && most(context.sure_ids[index]) && !most(support.misfits);
    let is_named = (is_titled || is_in_record || has_siblings) && !tally.is_uniform();
    let grounds = match () {
        () if is_preferred || is_same_day || is_named || age == MADE_THIS_HOUR => Grounds::Text,
        () if has_telling_low_bits(tally, claim, support) => Grounds::LowBits,
        () => Grounds::Range,
    };
    Weight { claim: index, score, reason, grounds, fits_all }
}

fn proof(tally: &Tally, support: &Support) -> Option<Reason> {
    let [twin, time] = if tally.count == 1 { [Reason::Twin, Reason::Time] } else { [Reason::Twins, Reason::Times] };
    // A few links must not speak for a long list, unless all of it fits their platform.
    let is_linked = tally.share(support.twins) >= SETTLING_SHARE
        || (support.twins >= 16 && support.fits == tally.count && support.misfits * 10 < tally.count);
    let is_timed = tally.share(support.same_time) >= SETTLING_SHARE;
    is_linked.then_some(twin).or(is_timed.then_some(time))
}

/// Two thirds of the numbers have the layout's habit, or half have a strong one, or they keep to a few machines,
/// however busy those are.
fn has_telling_low_bits(tally: &Tally, claim: &Claim, support: &Support) -> bool {
    let has_machines = tally.keeps_to_machines()
        && !tally.is_packed()
        && support.fits * 3 >= tally.count * 2
        && !claim.preset.is_some_and(has_random_low_bits);
    let is_strong =
        support.typical * 2 >= tally.count && support.habit >= TYPICAL * support.typical && !tally.is_damaged();
    (support.typical * 3 >= tally.count * 2 || is_strong || has_machines) && !has_mere_zeros(tally, claim)
}

/// Zero bits pass for a quiet generator's, and other schemes have them too.
fn has_mere_zeros(tally: &Tally, claim: &Claim) -> bool {
    let has_stray_machines = matches!(claim.preset, Some(Preset::Sonyflake | Preset::Sonyflake2))
        && tally.count > HANDFUL
        && tally.same_endings * MOST_SONYFLAKE_MACHINES < tally.count - 1;
    tally.is_padded() || has_stray_machines || tally.max < LEAST_USUAL_ID && claim.preset != Some(Preset::Safe53)
}

/// People mostly look at what is new.
fn age(tally: &Tally, claim: &Claim, now_unix_ms: u64) -> (f32, Reason) {
    // Discord has no such worker, so the date is a coincidence.
    let is_alien = claim.preset == Some(Preset::Discord) && LowBits::of(tally.max).site > 7;
    let is_graph = claim.preset == Some(Preset::Instagram) && GRAPH_IDS.contains(&tally.max);
    match now_unix_ms.saturating_sub(claim.unix_ms(tally.max)) {
        _ if !claim.fits(tally.max) || is_alien => (0.0, Reason::Possible),
        age_ms if age_ms < HOUR_MS => (MADE_THIS_HOUR, Reason::LastHour),
        age_ms if age_ms < DAY_MS => (MADE_TODAY, Reason::LastDay),
        age_ms if age_ms < 7 * DAY_MS => (MADE_THIS_WEEK, Reason::LastWeek),
        _ if tally.max < claim.second_month_id && !is_graph => (MADE_IN_FIRST_MONTH, Reason::FirstMonth),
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
        0 => RUN_OF_ONE_NODE,
        _ => RUN_OF_SEVERAL_NODES,
    }
}

/// An impossible date costs 0.06 points for 1 number of 10,000, 4 for 100 of them, and 11 for 5 of 10.
fn misfit_cost(tally: &Tally, claim: &Claim, support: &Support) -> f32 {
    let cost = |count: u32| log2(count + 1) * tally.share(count).sqrt();
    // Many programs borrow the layout of X, on machines of their own.
    let low_bits_weight = if claim.preset == Some(Preset::Twitter) { 2.0 } else { 3.0 };
    6.0 * cost(tally.count - support.fits) + low_bits_weight * cost(support.misfits)
}

/// Exact at powers of two, and straight between them.
fn log2(count: u32) -> f32 {
    let whole = count.max(1).ilog2();
    whole as f32 + count.max(1) as f32 / (1_u32 << whole) as f32 - 1.0
}
