//! The third stage: a verdict for each group, and from it the layouts of each number, or the reason that it has none.

use super::candidate::{Code, Number, Standing};
use super::claims::{Claims, MAX_CLAIMS};
use super::damage::Written;
use super::evidence::{Evidence, FEWEST_IN_GROUP, Filing, Group, STRAYS};
use super::format::Preset;
use super::platforms::{self, Platform, YEAR_MS, has_random_low_bits, is_windows_time, year_unix_ms};
use super::rank::{FITTING_SHARE, MOST_IN_MIXED_LIST, Setting, Weight, weigh};
use super::reason::Reason;
use super::tally::{Tally, is_crowded_in};

/// A group's numbers get the readings that lie within this score of its best, and at least two.
const RIVAL_MARGIN: f32 = 8.0;
const MOST_RIVALS: usize = 3;
/// The score at which a number stands out from the random ones around it: a platform's habit, or a recent date.
const STRIKING: f32 = 10.0;
/// A smaller number dates from the first month of every layout that has 22 low bits.
const LEAST_USUAL_ID: u64 = platforms::MONTH_MS << 22;

/// Indexes of claims, best first, each with its reason.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranking {
    len: u8,
    places: [(u8, Reason); MAX_CLAIMS],
}

impl Ranking {
    const EMPTY: Self = Self { len: 0, places: [(0, Reason::Possible); MAX_CLAIMS] };

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Reason)> {
        self.places[..self.len.into()].iter().map(|(index, reason)| (usize::from(*index), *reason))
    }

    #[inline]
    fn push(&mut self, index: usize, reason: Reason) {
        self.places[usize::from(self.len)] = (index as u8, reason);
        self.len += 1;
    }
}

#[derive(Clone, Copy, Debug)]
enum Pattern {
    /// Too few to judge together.
    Few,
    /// Its numbers are like random ones.
    Scattered,
    /// All of it is read one way. Those after the first `rivals` serve only a number that needs a second reading.
    Alike { ranking: Ranking, rivals: u8, is_orderly: bool },
}

/// What was decided for one group.
#[derive(Clone, Copy, Debug)]
struct Verdict {
    pattern: Pattern,
    /// Its numbers may come from anywhere, so each is weighed too.
    is_mixed: bool,
    is_small: bool,
    /// Its low bits show a counter, or something beside its numbers speaks for its leader.
    is_shown: bool,
    /// The best claim, and how much its word counts for a number that is weighed alone.
    leader: Option<(usize, f32)>,
    /// Most of its numbers end in a small sequence, as no clock's do.
    counts: bool,
    /// The numbers that are IDs by the company they keep.
    company: Option<(u64, u64)>,
    /// Whether its words read as base62 and as shortcodes, and whether shortcodes lead.
    codes: [bool; 3],
}

/// The verdicts of one moment, on every group that the text has had so far.
#[derive(Debug)]
pub(super) struct Verdicts {
    groups: Vec<Verdict>,
    setting: Setting,
}

impl Verdicts {
    pub fn new(evidence: &Evidence, claims: &Claims) -> Self {
        let alone = Setting { latest_unix_ms: evidence.latest_unix_ms, ..Setting::default() };
        let setting = Setting { siblings: siblings(evidence, claims, &alone), ..alone };
        let groups = evidence.groups.iter().enumerate();
        let mut groups: Vec<_> =
            groups.map(|(index, group)| verdict(group, index == STRAYS, claims, &setting)).collect();
        doubt_small_groups_in_noise(&mut groups, &evidence.groups);
        Self { groups, setting }
    }

    /// Clears a number of the doubt that its looks or its key cast on it, or gives the reason that stands.
    #[inline]
    pub fn admit(&self, number: &Number, filing: &Filing) -> Result<(), Reason> {
        let verdict = &self.groups[usize::from(filing.group)];
        let is_in_company = || verdict.company.is_some_and(|(min, max)| (min..=max).contains(&number.id));
        match number.standing {
            Standing::Negative => Err(Reason::Negative),
            Standing::Disputed(reason) if !verdict.counts => Err(reason),
            Standing::Lookalike(reason) if !is_in_company() => Err(reason),
            _ => Ok(()),
        }
    }

    /// The layouts of a number that the text gives no platform.
    #[inline]
    pub fn rank(&self, number: &Number, filing: &Filing, claims: &Claims) -> Result<Ranking, Reason> {
        let verdict = &self.groups[usize::from(filing.tallied_in)];
        if filing.clues.twin == Some(Platform::Foreign) {
            return Err(Reason::Foreign);
        }
        if number.standing == Standing::Preferred {
            let mut ranking = Ranking::EMPTY;
            let preferred = claims.preferred.filter(|index| claims.list[*index].fits(number.id));
            ranking.push(preferred.ok_or(Reason::Short)?, Reason::Preferred);
            return Ok(ranking);
        }
        if let Pattern::Alike { ranking, rivals, .. } = &verdict.pattern
            && !verdict.is_mixed
            && filing.clues.twin.is_none_or(|twin| claims.list[usize::from(ranking.places[0].0)].is(twin))
            && let Some(ranking) = share(ranking, *rivals, number.id, claims)
        {
            return Ok(ranking);
        }
        self.rank_alone(number, filing, verdict, claims)
    }

    fn rank_alone(
        &self,
        number: &Number,
        filing: &Filing,
        verdict: &Verdict,
        claims: &Claims,
    ) -> Result<Ranking, Reason> {
        let (id, mut tally, mut setting) = (number.id, Tally::default(), self.setting);
        let is_scattered = matches!(verdict.pattern, Pattern::Scattered);
        if is_scattered && !verdict.is_mixed && filing.clues.twin.is_none() {
            return Err(Reason::Scattered);
        }
        tally.add(number, filing.clues, claims);
        let is_damaged = !matches!(number.written, Written::Digits | Written::Code);
        // Of two IDs, neither speaks for the other, unless that has lost its own low bits.
        if let Some((leader, say)) = verdict.leader.filter(|_| is_damaged || !matches!(verdict.pattern, Pattern::Few)) {
            setting.siblings[leader] = setting.siblings[leader].max(say);
            setting.is_outvoted = claims.list[leader].fits(id);
        }
        let mut weights = weights(&tally, claims, &setting);
        let insists = number.standing == Standing::Alone && id >> 63 == 0 && verdict.is_small;
        match weights.first() {
            None if is_scattered => return Err(Reason::Scattered),
            None if insists => {}
            None if number.standing == Standing::Named && is_due(id, claims) && verdict.is_small => {}
            None => return Err(Reason::NoLayout),
            Some((_, best)) if best.is_settled => weights.truncate(1),
            Some((index, best)) => {
                let is_striking = best.score >= STRIKING && (verdict.is_small || number.standing == Standing::Named);
                let is_shown = best.is_corroborated || !tally.is_disorderly();
                let is_crowded = claims.list[*index].preset.is_some_and(|preset| is_crowded_in(preset, id));
                match verdict.pattern {
                    Pattern::Scattered if !is_striking => return Err(Reason::Scattered),
                    Pattern::Alike { is_orderly: false, .. } if !is_shown && !is_crowded => {
                        return Err(Reason::NoLayout);
                    }
                    Pattern::Alike { .. } => {}
                    _ if is_shown || insists => {}
                    _ if number.mention.is_some_and(|mention| mention.platform == Platform::Foreign) => {
                        return Err(Reason::Foreign);
                    }
                    _ if id < LEAST_USUAL_ID => return Err(Reason::Short),
                    _ if number.standing == Standing::Unsure => return Err(Reason::NoLayout),
                    _ => {}
                }
            }
        }
        let mut ranking = Ranking::EMPTY;
        for (index, weight) in &weights {
            let bits = number.written.surviving_bits(id);
            let habit = claims.list[*index].preset.zip(bits).map(|(preset, bits)| platforms::habit(preset, bits).1);
            ranking.push(*index, weight.reason.or(habit).unwrap_or(Reason::Possible));
        }
        if !weights.first().is_some_and(|(_, best)| best.is_settled) {
            add_future(&mut ranking, id, claims);
        }
        if ranking.len == 0 { Err(Reason::NoLayout) } else { Ok(ranking) }
    }

    /// The values of a word in base62 and as a shortcode, as far as its group bears them out, and which leads.
    pub fn read_code(&self, code: &Code, filing: &Filing) -> (Option<u64>, Option<u64>, bool) {
        let [is_base62, is_shortcode, shortcodes_lead] = self.groups[usize::from(filing.group)].codes;
        let base62 = Some(code.base62).filter(|id| *id != 0 && is_base62);
        (base62, Some(code.shortcode).filter(|id| *id != 0 && is_shortcode), shortcodes_lead)
    }
}

/// The claims that fit any of the tally's numbers, best first.
fn weights(tally: &Tally, claims: &Claims, setting: &Setting) -> Vec<(usize, Weight)> {
    let mut weights: Vec<(usize, Weight)> = Vec::with_capacity(MAX_CLAIMS);
    for index in (0..claims.list.len()).filter(|index| tally.support[*index].fits > 0) {
        let weight = weigh(tally, index, claims, setting);
        weights.insert(weights.partition_point(|(_, other)| other.score >= weight.score), (index, weight));
    }
    weights
}

/// The claims that can explain a group, best first. None can if its numbers are like random ones.
fn explanations(tally: &Tally, claims: &Claims, setting: &Setting) -> Vec<(usize, Weight)> {
    let mut weights = weights(tally, claims, setting);
    if tally.is_disorderly() {
        let is_crowded = tally.share(tally.crowded) >= 0.95 && !is_a_clock(tally, claims.now_unix_ms);
        weights.retain(|(index, weight)| {
            let preset = claims.list[*index].preset.filter(|preset| *preset != Preset::Tsid);
            weight.is_corroborated || (is_crowded && preset.is_some_and(has_random_low_bits))
        });
    }
    weights
}

/// Whether the numbers are nanoseconds or .NET ticks, which lie among Instagram's IDs of 2014 to 2018.
fn is_a_clock(tally: &Tally, now_unix_ms: u64) -> bool {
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
    if scattered > MOST_IN_MIXED_LIST.into() && scattered * 4 >= all {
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
    let Some((leader, best)) = weights.first() else { return Verdict { pattern: Pattern::Scattered, ..verdict } };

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

/// A group's ranking as it holds for one of its numbers. None if the best layout cannot have made that.
#[inline]
fn share(group: &Ranking, rivals: u8, id: u64, claims: &Claims) -> Option<Ranking> {
    let mut ranking = Ranking::EMPTY;
    for (place, (index, reason)) in group.iter().enumerate() {
        if place >= rivals.into() && ranking.len >= 2 {
            break;
        } else if claims.list[index].fits(id) {
            ranking.push(index, reason);
        } else if place == 0 {
            return None;
        }
    }
    Some(ranking)
}

/// Whether some layout will have made the number within a year.
fn is_due(id: u64, claims: &Claims) -> bool {
    claims.list.iter().any(|claim| (claim.future_id..claim.far_future_id).contains(&id))
}

/// Adds the dates of the coming year, soonest first. A number alone never settles its layout, so later ones are added
/// until it has two.
fn add_future(ranking: &mut Ranking, id: u64, claims: &Claims) {
    let mut taken = 0_u32;
    loop {
        let future =
            claims.list.iter().enumerate().filter(|(index, claim)| id >= claim.future_id && taken >> index & 1 == 0);
        match future.min_by_key(|(_, claim)| claim.unix_ms(id)) {
            Some((index, claim)) if id < claim.far_future_id || ranking.len < 2 => {
                ranking.push(index, Reason::Future);
                taken |= 1 << index;
            }
            _ => return,
        }
    }
}
