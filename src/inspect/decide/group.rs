//! The verdict on a column, key or field as a whole.

use std::ops::RangeInclusive;

use super::ranking::Ranking;
use super::weight::{Context, Grounds, HANDFUL, Weight, lead_with_evidence, weights};
use crate::inspect::claims::{Claims, MAX_CLAIMS};
use crate::inspect::evidence::{Evidence, FEWEST_IN_GROUP, Group, STRAYS, Tally};
use crate::inspect::format::Preset;
use crate::inspect::platforms::{YEAR_MS, has_random_low_bits, is_date_stamp, is_windows_time, year_unix_ms};
use crate::inspect::reason::Reason;

/// A group's numbers get the readings that lie within this score of its best, up to so many.
const RIVAL_MARGIN: f32 = 8.0;
const MOST_READINGS: usize = 3;
/// A question, a title or one record may come with a paste of IDs.
const WORDS_AROUND_A_PASTE: u64 = 60;
/// Numbers with random low bits are IDs only if this share lies where a platform with such bits has its own.
const CROWDED_SHARE: f32 = 0.95;
/// Generators end this share of their IDs in a small sequence, and clocks and amounts one number in 64.
const SEQUENCED_SHARE: f32 = 0.7;
/// A doubted number may be so many times smaller than the least of the IDs around it.
const SMALLEST_AMONG_IDS: u64 = 16;

// What the layout of other IDs adds to a number's score.
const SETTLED_SIBLINGS: f32 = 4.0;
const GUESSED_SIBLINGS: f32 = 2.0;
/// A group's layout, for a member that is weighed alone. Where that layout has no plain habit, a member with the habit
/// of another has it by chance. Where it has one, such a member may well be astray.
const GROUP_WITHOUT_HABIT: f32 = 8.0;
const GROUP_WITH_HABIT: f32 = 3.0;
/// The average score of a habit that tells one platform from the others.
const PLAIN_HABIT: u32 = 5;

#[derive(Clone, Copy, Debug)]
pub(super) enum Outcome {
    /// It has too few numbers to judge together.
    TooFew,
    /// Its numbers get no date.
    PassedOver(Reason),
    Read(Ranking),
}

#[derive(Clone, Debug)]
pub(super) struct Verdict {
    pub outcome: Outcome,
    /// The text is little but these numbers, so they get their best guess without evidence.
    pub is_paste: bool,
    /// Its numbers may come from anywhere, so each is weighed alone too.
    pub is_mixed: bool,
    pub is_handful: bool,
    pub has_random_low_bits: bool,
    /// Most of its numbers end in a small sequence, as no clock's or amount's do.
    pub has_sequences: bool,
    /// The best claim, and the score that it adds to a member that is weighed alone.
    pub leader: Option<(usize, f32)>,
    /// A number that looks like something else is an ID all the same if it lies here, among many that do not.
    pub range_of_ids: Option<RangeInclusive<u64>>,
    /// Whether enough of its words have a date in their own format, and as shortcodes, for that to be no chance.
    pub has_dated_words: bool,
    pub has_shortcodes: bool,
    pub shortcodes_lead: bool,
}

/// A verdict for each group, and what the text as a whole adds to any tally.
pub(super) fn judge_all(evidence: &Evidence, claims: &Claims, guesses_anyway: bool) -> (Vec<Verdict>, Context) {
    let context = context(evidence, claims);
    let judge = |(index, group): (usize, &Group)| {
        let is_list = group.tally.as_ref().is_some_and(|tally| group.is_unnamed || tally.alone * 2 > tally.count);
        let may_have_words = is_list || index == STRAYS && evidence.candidates <= u64::from(HANDFUL);
        let most_words = evidence.candidates / 2 + if may_have_words { WORDS_AROUND_A_PASTE } else { 0 };
        let mut verdict = unjudged(group, guesses_anyway || evidence.other_words <= most_words);
        if let Some(tally) = &group.tally {
            let weights = weights(tally, claims, &context);
            let weights = if guesses_anyway { weights } else { explanations(weights, tally, claims) };
            judge(&mut verdict, group, tally, weights, index == STRAYS);
        }
        verdict
    };
    (evidence.groups.iter().enumerate().map(judge).collect(), context)
}

/// The layout of most of the text's IDs speaks for the rest: more where it is settled, than where it is a guess.
fn context(evidence: &Evidence, claims: &Claims) -> Context {
    let mut context = Context { latest_unix_ms: evidence.latest_unix_ms, ..Context::default() };
    let by_claim = |counts: &[u32]| {
        std::array::from_fn(|at| claims.list.get(at).and_then(|claim| claim.preset).map_or(0, |it| counts[it as usize]))
    };
    let (mut settled, mut guessed): ([u32; MAX_CLAIMS], _) = (by_claim(&evidence.keyed), [0_u32; MAX_CLAIMS]);
    for tally in evidence.groups.iter().filter_map(|group| group.tally.as_deref()) {
        let Some(best) = explanations(weights(tally, claims, &context), tally, claims).first().copied() else {
            continue;
        };
        if best.grounds == Grounds::Proof {
            settled[best.claim] = settled[best.claim].saturating_add(tally.count);
        } else if best.grounds > Grounds::Range && tally.count > HANDFUL {
            guessed[best.claim] = guessed[best.claim].saturating_add(tally.count);
        }
    }
    let commonest = |votes: [u32; MAX_CLAIMS]| (0..MAX_CLAIMS).max_by_key(|at| votes[*at]).filter(|at| votes[*at] > 0);
    match (commonest(settled), commonest(guessed)) {
        (Some(claim), _) => context.sibling_scores[claim] = SETTLED_SIBLINGS,
        (None, Some(claim)) => context.sibling_scores[claim] = GUESSED_SIBLINGS,
        (None, None) => {}
    }
    let linked: [u32; MAX_CLAIMS] = by_claim(&evidence.linked);
    Context { sure_ids: std::array::from_fn(|at| settled[at].saturating_add(linked[at])), ..context }
}

/// Keeps the layouts that can have made such numbers. Without the text's word, none makes a plain count or random ones.
fn explanations(mut weights: Vec<Weight>, tally: &Tally, claims: &Claims) -> Vec<Weight> {
    if tally.is_a_plain_count() {
        weights.retain(|weight| weight.grounds >= Grounds::Text);
    } else if tally.is_disorderly() {
        let is_crowded = tally.share(tally.crowded) >= CROWDED_SHARE && !is_a_clock(tally, claims.now_unix_ms);
        weights.retain(|weight| {
            let preset = claims.list[weight.claim].preset.filter(|preset| *preset != Preset::Tsid);
            weight.grounds >= Grounds::Text || is_crowded && preset.is_some_and(has_random_low_bits)
        });
    }
    weights
}

/// Whether the numbers are nanoseconds, .NET ticks or date stamps, which lie among Instagram's IDs of 2014 to 2019.
fn is_a_clock(tally: &Tally, now_unix_ms: u64) -> bool {
    if tally.count >= FEWEST_IN_GROUP && is_date_stamp(tally.min) && is_date_stamp(tally.max) {
        return true;
    }
    let [from_unix_ms, to_unix_ms] = [tally.min, tally.max].map(|unix_ns| unix_ns / 1_000_000);
    let are_nanoseconds = from_unix_ms >= year_unix_ms(2010) && to_unix_ms <= now_unix_ms.saturating_add(YEAR_MS);
    // A handful, or a list under an ID's key, is likelier posts, unless as times all are of one year.
    if tally.count <= HANDFUL || tally.named * 2 > tally.count {
        return are_nanoseconds && to_unix_ms - from_unix_ms < YEAR_MS;
    }
    are_nanoseconds || is_windows_time(tally.min) && is_windows_time(tally.max)
}

/// What a group shows without weighing any layout.
fn unjudged(group: &Group, is_paste: bool) -> Verdict {
    let is_enough = |count: u32| group.words < FEWEST_IN_GROUP || count >= group.words.div_ceil(2);
    let spread = group.max - group.min;
    Verdict {
        outcome: Outcome::TooFew,
        is_paste,
        is_mixed: true,
        is_handful: true,
        has_random_low_bits: false,
        has_sequences: false,
        leader: None,
        range_of_ids: (group.sure >= FEWEST_IN_GROUP && group.sure / 2 >= group.doubted).then(|| {
            group.min.saturating_sub(spread).max(group.min / SMALLEST_AMONG_IDS)..=group.max.saturating_add(spread)
        }),
        has_dated_words: is_enough(group.dated_words),
        has_shortcodes: is_enough(group.shortcodes),
        shortcodes_lead: group.shortcodes > group.dated_words,
    }
}

fn judge(verdict: &mut Verdict, group: &Group, tally: &Tally, mut weights: Vec<Weight>, is_strays: bool) {
    if tally.count < FEWEST_IN_GROUP {
        verdict.leader = weights.first().map(|best| (best.claim, GUESSED_SIBLINGS));
        return;
    }
    verdict.is_handful = tally.count <= HANDFUL;
    verdict.is_mixed = is_strays || (group.is_unnamed && verdict.is_handful) || tally.is_from_two_platforms();
    verdict.has_random_low_bits = tally.is_disorderly();
    verdict.has_sequences = !is_strays && tally.share(tally.small_sequences) >= SEQUENCED_SHARE;
    let is_supported = verdict.is_paste || lead_with_evidence(&mut weights) || tally.is_from_two_platforms();
    verdict.outcome = match weights.first() {
        None => Outcome::PassedOver(Reason::Scattered),
        Some(_) if !is_supported => Outcome::PassedOver(Reason::NoEvidence),
        Some(best) => {
            let score = match () {
                () if tally.is_from_two_platforms() => 0.0,
                () if tally.is_disorderly() || is_strays => GUESSED_SIBLINGS,
                () if tally.support[best.claim].habit >= PLAIN_HABIT * tally.count => GROUP_WITH_HABIT,
                () => GROUP_WITHOUT_HABIT,
            };
            verdict.leader = Some((best.claim, score));
            let is_rival = |weight: &&Weight| weight.score >= best.score - RIVAL_MARGIN && weight.fits_all;
            let rivals = weights[1..].iter().filter(is_rival).take(MOST_READINGS - 1);
            Outcome::Read(Ranking::of(best, rivals, |weight| match weight.grounds {
                Grounds::Range => Reason::Possible,
                _ => Reason::Group,
            }))
        }
    };
}
