//! The third stage: a verdict for each group, and from it the layouts of each number, or the reason that it has none.

mod group;
mod ranking;
mod weight;

use group::{Pattern, Verdict};
use ranking::Ranking;
use weight::{Setting, weights};

use super::candidate::{Code, Number, Standing};
use super::claims::Claims;
use super::damage::Written;
use super::evidence::{Evidence, Filing, Tally, is_crowded_in};
use super::platforms::{self, Platform};
use super::reason::Reason;

/// The score at which a number stands out from the random ones around it: a platform's habit, or a recent date.
const STRIKING: f32 = 10.0;
/// A smaller number dates from the first month of every layout that has 22 low bits.
const LEAST_USUAL_ID: u64 = platforms::MONTH_MS << 22;

/// The verdicts of one moment, on every group that the text has had so far.
#[derive(Debug)]
pub(super) struct Verdicts {
    groups: Vec<Verdict>,
    setting: Setting,
}

impl Verdicts {
    pub fn new(evidence: &Evidence, claims: &Claims) -> Self {
        let (groups, setting) = group::judge_all(evidence, claims);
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
            && filing.clues.twin.is_none_or(|twin| claims.list[ranking.leader()].is(twin))
            && let Some(ranking) = ranking.for_member(*rivals, number.id, claims)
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
            ranking.add_future(id, claims);
        }
        if ranking.is_empty() { Err(Reason::NoLayout) } else { Ok(ranking) }
    }

    /// The values of a word in base62 and as a shortcode, as far as its group bears them out, and which leads.
    pub fn read_code(&self, code: &Code, filing: &Filing) -> (Option<u64>, Option<u64>, bool) {
        let [is_base62, is_shortcode, shortcodes_lead] = self.groups[usize::from(filing.group)].codes;
        let base62 = Some(code.base62).filter(|id| *id != 0 && is_base62);
        (base62, Some(code.shortcode).filter(|id| *id != 0 && is_shortcode), shortcodes_lead)
    }
}

/// Whether some layout will have made the number within a year.
fn is_due(id: u64, claims: &Claims) -> bool {
    claims.list.iter().any(|claim| (claim.future_id..claim.far_future_id).contains(&id))
}
