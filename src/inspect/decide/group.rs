//! The verdict on a column, key or field as a whole.

use super::ranking::Ranking;
use super::weight::{FITTING_SHARE, MOST_IN_MIXED_LIST, Setting, Weight, weights};
use crate::inspect::claims::{Claims, MAX_CLAIMS};
use crate::inspect::evidence::{Evidence, FEWEST_IN_GROUP, Group, STRAYS, Tally};
use crate::inspect::format::Preset;
use crate::inspect::platforms::{YEAR_MS, has_random_low_bits, is_date_stamp, is_windows_time, year_unix_ms};
use crate::inspect::reason::Reason;

/// A group's numbers get the readings that lie within this score of its best, and at least two.
const RIVAL_MARGIN: f32 = 8.0;
const MOST_RIVALS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    /// Too few to judge together.
    Few,
    /// Its numbers are like random ones.
    Scattered,
    /// All of it is read one way. Those after the first `rivals` serve only a number that needs a second reading.
    Alike { ranking: Ranking, rivals: u8, is_orderly: bool },
}

/// What was decided for one group.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub pattern: Pattern,
    /// Its numbers may come from anywhere, so each is weighed too.
    pub is_mixed: bool,
    pub is_small: bool,
    /// Its low bits show a counter, or something beside its numbers speaks for its leader.
    pub is_shown: bool,
    /// The best claim, and how much its word counts for a number that is weighed alone.
    pub leader: Option<(usize, f32)>,
    /// Most of its numbers end in a small sequence, as no clock's do.
    pub counts: bool,
    /// The numbers that are IDs by the company they keep.
    pub company: Option<(u64, u64)>,
    /// Whether its words read as base62 and as shortcodes, and whether shortcodes lead.
    pub codes: [bool; 3],
}

/// A verdict for each group, and what the text as a whole adds to any tally.
pub(super) fn judge_all(evidence: &Evidence, claims: &Claims) -> (Vec<Verdict>, Setting) {
    let alone = Setting { latest_unix_ms: evidence.latest_unix_ms, ..Setting::default() };
    let setting = Setting { siblings: siblings(evidence, claims, &alone), ..alone };
    let groups = evidence.groups.iter().enumerate();
    let mut groups: Vec<_> = groups.map(|(index, group)| verdict(group, index == STRAYS, claims, &setting)).collect();
    doubt_small_groups_in_noise(&mut groups, &evidence.groups);
    (groups, setting)
}

/// The claims that can explain a group, best first. None can if its numbers are like random ones.
fn explanations(tally: &Tally, claims: &Claims, setting: &Setting) -> Vec<(usize, Weight)> {
    let mut weights = weights(tally, claims, setting);
    if tally.is_a_plain_count() {
        weights.retain(|(_, weight)| weight.is_corroborated);
    } else if tally.is_disorderly() {
        let is_crowded = tally.share(tally.crowded) >= 0.95 && !is_a_clock(tally, claims.now_unix_ms);
        weights.retain(|(index, weight)| {
            let preset = claims.list[*index].preset.filter(|preset| *preset != Preset::Tsid);
            weight.is_corroborated || (is_crowded && preset.is_some_and(has_random_low_bits))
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
    if tally.count <= MOST_IN_MIXED_LIST || tally.named * 2 > tally.count {
        return are_nanoseconds && to_unix_ms - from_unix_ms < YEAR_MS;
    }
    are_nanoseconds || is_windows_time(tally.min) && is_windows_time(tally.max)
}

/// A few random numbers can fit a layout by chance. In a text that has many others, they most likely have.
fn doubt_small_groups_in_noise(verdicts: &mut [Verdict], groups: &[Group]) {
    let (mut scattered, mut all) = (0, 0);
    for (verdict, group) in verdicts.iter().zip(groups) {
        let count = group.tally.as_ref().map_or(0, |tally| u64::from(tally.count));
        scattered += if matches!(verdict.pattern, Pattern::Scattered) { count } else { 0 };
        all += count;
    }
    if scattered > u64::from(MOST_IN_MIXED_LIST) && scattered * 4 >= all {
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.is_small && !verdict.is_shown) {
            if matches!(verdict.pattern, Pattern::Alike { .. }) {
                (verdict.pattern, verdict.leader) = (Pattern::Scattered, None);
            }
        }
    }
}

/// The layout of most of the text's IDs lends its word to the rest: more where it is settled, than where it is a guess.
fn siblings(evidence: &Evidence, claims: &Claims, setting: &Setting) -> [f32; MAX_CLAIMS] {
    let (mut settled, mut guessed) = (evidence.keyed, [0_u32; MAX_CLAIMS]);
    for tally in evidence.groups.iter().filter_map(|group| group.tally.as_deref()) {
        match explanations(tally, claims, setting).first() {
            Some((index, best)) if best.is_settled => settled[*index] = settled[*index].saturating_add(tally.count),
            Some((index, _)) if tally.count > MOST_IN_MIXED_LIST => {
                guessed[*index] = guessed[*index].saturating_add(tally.count);
            }
            _ => {}
        }
    }
    let most = |votes: [u32; MAX_CLAIMS]| (0..MAX_CLAIMS).max_by_key(|at| votes[*at]).filter(|at| votes[*at] > 0);
    let mut scores = [0.0; MAX_CLAIMS];
    if let Some((index, score)) = most(settled).map(|index| (index, 4.0)).or(most(guessed).map(|index| (index, 2.0))) {
        scores[index] = score;
    }
    scores
}

fn verdict(group: &Group, is_strays: bool, claims: &Claims, setting: &Setting) -> Verdict {
    let is_borne_out = |count: u32| group.codes < FEWEST_IN_GROUP || count >= group.codes.div_ceil(2);
    let reach = group.max - group.min;
    let mut verdict = Verdict {
        pattern: Pattern::Few,
        is_mixed: true,
        is_small: true,
        is_shown: false,
        leader: None,
        counts: false,
        company: (group.sure >= FEWEST_IN_GROUP && group.sure / 2 >= group.doubted)
            .then(|| (group.min.saturating_sub(reach).max(group.min / 16), group.max.saturating_add(reach))),
        codes: [is_borne_out(group.base62), is_borne_out(group.shortcodes), group.shortcodes > group.base62],
    };
    let Some(tally) = group.tally.as_deref() else { return verdict };
    let weights = explanations(tally, claims, setting);
    verdict.leader = weights.first().map(|(index, _)| (*index, 2.0));
    if tally.count < FEWEST_IN_GROUP {
        return verdict;
    }
    verdict.is_small = tally.count <= MOST_IN_MIXED_LIST;
    verdict.is_mixed = is_strays || (group.is_unnamed && verdict.is_small) || tally.is_from_two_platforms();
    verdict.counts = !is_strays && tally.share(tally.counters) >= 0.7;
    // Random numbers fall among the IDs of several platforms, and the values of one key come from one.
    let explains = |(index, best): &&(usize, Weight)| {
        let fits_all = tally.share(tally.support[*index].fits) >= FITTING_SHARE;
        fits_all || best.is_corroborated || verdict.is_mixed || !verdict.is_small || !tally.is_disorderly()
    };
    let Some((leader, best)) = weights.first().filter(explains) else {
        return Verdict { pattern: Pattern::Scattered, leader: None, ..verdict };
    };

    verdict.is_shown = best.is_corroborated || verdict.counts;
    let mut ranking = Ranking::EMPTY;
    for (index, weight) in weights.iter().take(if best.is_settled { 1 } else { MAX_CLAIMS }) {
        let has_habit = tally.support[*index].habit >= 2 * tally.count;
        ranking.push(*index, weight.reason.unwrap_or(if has_habit { Reason::Group } else { Reason::Possible }));
    }
    let is_rival = |(index, weight): &&(usize, Weight)| {
        weight.score >= best.score - RIVAL_MARGIN && tally.share(tally.support[*index].fits) >= FITTING_SHARE
    };
    let rivals = weights.iter().take(MOST_RIVALS).take_while(is_rival).count() as u8;
    let is_orderly = !tally.is_disorderly();
    // Where the leader's own habit is plain, an ID that has another's is astray. Where it is not, that is chance.
    let has_plain_habit = tally.support[*leader].habit >= 5 * tally.count;
    let say = match () {
        () if tally.is_from_two_platforms() => 0.0,
        () if !is_orderly || is_strays => 2.0,
        () if has_plain_habit => 3.0,
        () => 8.0,
    };
    Verdict { pattern: Pattern::Alike { ranking, rivals, is_orderly }, leader: Some((*leader, say)), ..verdict }
}
