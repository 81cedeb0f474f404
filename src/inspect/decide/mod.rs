//! The third stage: a verdict for each group, and from it the layouts of each number, or the reason that it has none.

mod group;
mod ranking;
mod weight;

use group::{Outcome, Verdict};
use ranking::Ranking;
use weight::{Context, Grounds, LEAST_USUAL_ID, Weight, lead_with_evidence, weights};

use super::candidate::{Code, Number, Standing};
use super::claims::Claims;
use super::evidence::{Evidence, Filing, Tally, is_crowded_in};
use super::platforms::{self, Platform};
use super::reason::Reason;

/// The score at which a number stands out from the random ones around it: a platform's habit, or a recent date.
const STRIKING: f32 = 10.0;

/// The verdicts of one moment, on every group that the text has had so far.
#[derive(Debug)]
pub(super) struct Verdicts {
    groups: Vec<Verdict>,
    context: Context,
}

impl Verdicts {
    pub fn new(evidence: &Evidence, claims: &Claims, guesses_anyway: bool) -> Self {
        let (groups, context) = group::judge_all(evidence, claims, guesses_anyway);
        Self { groups, context }
    }

    /// Clears a number of the doubt that its looks or its key cast on it, or gives the reason that stands.
    #[inline]
    pub fn admit(&self, number: &Number, filing: &Filing) -> Result<(), Reason> {
        let verdict = &self.groups[usize::from(filing.group)];
        let is_among_ids = || verdict.range_of_ids.as_ref().is_some_and(|range| range.contains(&number.id));
        // Where a group is too small to show its sequences, a word for an amount gives way to the number's own.
        let has_sequence = |reason: Reason| match verdict.outcome {
            Outcome::TooFew => reason == Reason::NamedOtherwise && platforms::has_habit(number.id),
            _ => verdict.has_sequences,
        };
        match number.standing {
            Standing::Disputed(reason) if !has_sequence(reason) => Err(reason),
            Standing::Lookalike(reason) if !is_among_ids() => Err(reason),
            _ => Ok(()),
        }
    }

    /// The layouts of a number that the text gives no platform. Those of its group's that cannot have made it are among them.
    #[inline]
    pub fn rank(&self, number: &Number, filing: &Filing, claims: &Claims) -> Result<Ranking, Reason> {
        let (verdict, twin) = (&self.groups[usize::from(filing.tallied_in)], filing.clues.twin);
        if twin == Some(Platform::Foreign) {
            return Err(Reason::Foreign);
        }
        if number.standing == Standing::Preferred {
            let preferred = claims.preferred.filter(|index| claims.list[*index].fits(number.id));
            return Ok(Ranking::EMPTY.with(preferred.ok_or(Reason::Short)?, Reason::Preferred));
        }
        let follows_leader = || {
            let leader = verdict.leader.map(|(index, _)| &claims.list[index]);
            leader.is_some_and(|leader| leader.could_have(number.id) && twin.is_none_or(|twin| leader.is(twin)))
        };
        match verdict.outcome {
            Outcome::Read(ranking) if !verdict.is_mixed && follows_leader() => Ok(ranking),
            Outcome::PassedOver(reason) if !verdict.is_mixed && twin.is_none() => Err(reason),
            _ => self.rank_alone(number, filing, verdict, claims),
        }
    }

    fn rank_alone(
        &self,
        number: &Number,
        filing: &Filing,
        group: &Verdict,
        claims: &Claims,
    ) -> Result<Ranking, Reason> {
        let (id, mut tally, mut context) = (number.id, Tally::default(), self.context);
        tally.add(number, filing.clues, claims);
        let is_damaged = number.written.is_damaged();
        // Of two IDs, neither speaks for the other, unless that has lost its own low bits.
        if let Some((leader, score)) = group.leader.filter(|_| is_damaged || !matches!(group.outcome, Outcome::TooFew))
        {
            context.sibling_scores[leader] = context.sibling_scores[leader].max(score);
            context.is_outvoted = claims.list[leader].fits(id);
        }
        let mut weights = weights(&tally, claims, &context);
        let is_offered = number.standing == Standing::Alone && id >> 63 == 0 && group.is_handful && group.is_paste;
        let Some(&best) = weights.first() else {
            let is_due = claims.list.iter().any(|claim| (claim.future_id..claim.far_future_id).contains(&id));
            return match group.outcome {
                Outcome::PassedOver(reason) => Err(reason),
                _ if is_offered
                    || number.standing == Standing::Named && is_due && group.is_handful && group.is_paste =>
                {
                    Ok(Ranking::EMPTY.with_future(id, claims))
                }
                _ => Err(Reason::NoLayout),
            };
        };
        let is_plausible = best.grounds >= Grounds::Text || !tally.is_disorderly();
        let is_crowded = claims.list[best.claim].preset.is_some_and(|preset| is_crowded_in(preset, id));
        let is_striking = best.score >= STRIKING && (group.is_handful || number.standing == Standing::Named);
        let is_in_mixed_ids = group.is_mixed && matches!(group.outcome, Outcome::Read(_)) && !group.has_random_low_bits;
        match group.outcome {
            _ if best.grounds == Grounds::Proof => {}
            Outcome::PassedOver(reason) if !is_striking => return Err(reason),
            _ if !group.is_paste && !is_in_mixed_ids && !lead_with_evidence(&mut weights) => {
                return Err(Reason::NoEvidence);
            }
            Outcome::Read(_) if group.has_random_low_bits && !is_plausible && !is_crowded => {
                return Err(Reason::NoLayout);
            }
            Outcome::TooFew if !is_plausible && !is_offered => doubt_on_its_own(number)?,
            _ => {}
        }
        let by_low_bits = |weight: &Weight| {
            let known = claims.list[weight.claim].preset.zip(number.written.surviving(id));
            known.map_or(Reason::Possible, |(preset, left)| platforms::habit(preset, left.id).1)
        };
        Ok(Ranking::of(&weights[0], weights[1..].iter(), by_low_bits).with_future(id, claims))
    }

    /// Whether enough of a group's words have a date, for one that does to be no chance.
    pub fn has_dated_words(&self, filing: &Filing) -> bool {
        self.groups[usize::from(filing.group)].has_dated_words
    }

    /// The values of a word in base62 and as a shortcode, as far as its group bears them out, and which leads.
    pub fn read_code(&self, code: &Code, filing: &Filing) -> (Option<u64>, Option<u64>, bool) {
        let group = &self.groups[usize::from(filing.group)];
        let base62 = Some(code.base62).filter(|id| *id != 0 && group.has_dated_words);
        (base62, Some(code.shortcode).filter(|id| *id != 0 && group.has_shortcodes), group.shortcodes_lead)
    }
}

/// What rules out a number that has only a possible date, and no group.
fn doubt_on_its_own(number: &Number) -> Result<(), Reason> {
    match () {
        () if number.mention.is_some_and(|mention| mention.platform == Platform::Foreign) => Err(Reason::Foreign),
        () if number.id < LEAST_USUAL_ID => Err(Reason::Short),
        () if number.standing == Standing::Unsure => Err(Reason::NoLayout),
        () => Ok(()),
    }
}
