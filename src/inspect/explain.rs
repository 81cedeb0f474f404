//! The last stage: turns a decision into readings, and says what to know before trusting them.

use super::Options;
use super::candidate::{Candidate, Code, Number, Value};
use super::claims::Claims;
use super::damage::{Damage, Written};
use super::decide::Verdicts;
use super::evidence::Filing;
use super::finding::{Hit, Warning, WarningCode};
use super::format::{Format, Preset};
use super::platforms::{DAY_MS, YEAR_MS, is_future, year_unix_ms};
use super::reading::Reading;
use super::reason::Reason;
use super::wide::{self, TYPEID_SUFFIX_LEN};
use crate::{Id, iso8601};

pub(super) struct Explainer<'a> {
    pub options: &'a Options,
    pub claims: &'a Claims,
    /// Missing for a candidate that needed none.
    pub verdicts: Option<&'a Verdicts>,
    /// The layout that a person has picked for every ambiguous number, and the one for this number.
    pub pick: Option<&'a Format>,
    pub own_pick: Option<&'a Format>,
}

impl Explainer<'_> {
    /// Fills `hit`. It is left with no readings, warnings or reason for a word that is no ID.
    #[inline]
    pub fn explain(&self, candidate: Candidate, filing: &Filing, hit: &mut Hit) {
        hit.clear();
        (hit.role, hit.has_prefix) = (candidate.role, candidate.has_prefix);
        match candidate.value {
            Value::Number(number) => match self.read_number(&number, filing, hit) {
                Ok(()) => {
                    if hit.has_prefix {
                        let mentioned = hit.readings.iter_mut().filter(|reading| reading.reason == Reason::Mention);
                        mentioned.for_each(|reading| reading.reason = Reason::Typed);
                    }
                    self.apply_own_pick(hit);
                    self.warn_of_time(hit);
                    hit.warn_of_damage(number.id, number.written);
                }
                // Only decimal numbers are told of.
                Err(_) if number.written == Written::Code => {}
                Err(reason) => {
                    (hit.passed, hit.is_guess) =
                        (Some(reason), matches!(reason, Reason::NoEvidence | Reason::Scattered));
                }
            },
            Value::Code(code) => {
                self.read_code(&code, filing, &mut hit.readings);
                hit.is_guess = true;
                self.apply_own_pick(hit);
            }
            Value::Wide(_, Some(_)) if self.verdicts.is_some_and(|verdicts| !verdicts.has_dated_words(filing)) => {}
            Value::Wide(reading, _) => {
                hit.readings.push(*reading);
                self.warn_of_time(hit);
            }
            Value::Unreadable(code, message) => hit.warnings.push(Warning { code, message: message.into() }),
            Value::Passed(reason) => hit.passed = Some(reason),
        }
    }

    #[inline]
    fn read_number(&self, number: &Number, filing: &Filing, hit: &mut Hit) -> Result<(), Reason> {
        self.verdicts.map_or(Ok(()), |verdicts| verdicts.admit(number, filing))?;
        let mut reading = match (&self.options.format, number.source) {
            (Some(format), _) => Reading::snowflake(format.clone(), number.id, Reason::Asked),
            (None, Some(source)) => {
                let mut reading = Reading::snowflake(source.platform.into(), number.id, source.reason);
                reading.unix_ms = reading.unix_ms.filter(|_| !source.is_counted);
                reading
            }
            (None, None) => return self.guess(number, filing, hit),
        };
        if reading.unix_ms.is_some_and(|unix_ms| is_future(unix_ms as u64, self.options.now_unix_ms)) {
            reading.reason = Reason::Doubtful;
        }
        hit.readings.push(reading);
        Ok(())
    }

    #[inline(never)]
    fn guess(&self, number: &Number, filing: &Filing, hit: &mut Hit) -> Result<(), Reason> {
        let ranking = self.verdicts.ok_or(Reason::NoLayout)?.rank(number, filing, self.claims)?;
        let readings = &mut hit.readings;
        for (index, reason) in ranking.iter() {
            let claim = &self.claims.list[index];
            // A group's rival layout need not fit each of its numbers.
            if readings.is_empty() || reason == Reason::Future || claim.fits(number.id) {
                readings.push(Reading::dated(claim.format.clone(), number.id, claim.unix_ms(number.id), reason));
            }
        }
        hit.is_guess = !ranking.is_settled;
        if let Some(pick) = self.pick.filter(|_| hit.is_guess) {
            let picked = match readings.iter().position(|reading| reading.format == *pick) {
                Some(index) => readings.remove(index),
                None => Reading::snowflake(pick.clone(), number.id, Reason::Asked),
            };
            readings.insert(0, picked);
        }
        Ok(())
    }

    #[inline]
    fn apply_own_pick(&self, hit: &mut Hit) {
        if let Some(at) = self.own_pick.and_then(|pick| hit.readings.iter().position(|it| it.format == *pick)) {
            hit.readings[..=at].rotate_right(1);
            hit.picked_from = at;
        }
    }

    #[inline(never)]
    fn read_code(&self, code: &Code, filing: &Filing, readings: &mut Vec<Reading>) {
        let Some(verdicts) = self.verdicts else { return };
        let (base62, shortcode, shortcodes_lead) = verdicts.read_code(code, filing);
        let preferred = self.claims.preferred.map(|index| &self.claims.list[index]);
        readings.extend(base62.map(|id| {
            let own = preferred.filter(|claim| claim.fits(id)).map(|claim| claim.format.clone());
            Reading::snowflake(own.unwrap_or(Preset::Default.into()), id, Reason::Base62)
        }));
        readings.extend(shortcode.map(|id| Reading::snowflake(Preset::Instagram.into(), id, Reason::Shortcode)));
        if self.pick.map_or(shortcodes_lead, |pick| pick.preset() == Some(Preset::Instagram)) {
            readings.reverse();
        }
    }

    #[inline(always)]
    fn warn_of_time(&self, hit: &mut Hit) {
        let [best, others @ ..] = &hit.readings[..] else { return };
        let Some(unix_ms) = best.unix_ms else {
            return hit.warnings.push(Warning { code: WarningCode::NoTime, message: best.why_timeless().into() });
        };
        // Whoever gives a format may be trying it on IDs that are yet to be made.
        let slack_ms = if self.options.format.is_some() { YEAR_MS } else { DAY_MS };
        let is_late = unix_ms > 0 && unix_ms as u64 > self.options.now_unix_ms.saturating_add(slack_ms);
        let is_early = best.format.wide().is_some_and(|format| unix_ms < year_unix_ms(wide::first_year(format)) as i64);
        // A guess is marked as one already, and its reason says that it lies in the future.
        if (is_late || is_early) && others.is_empty() {
            let when = if is_late { "is in the future" } else { "is older than the format" };
            let message = format!("Its date {when}. The ID may be made up, random, or of another format.");
            hit.warnings.push(Warning { code: WarningCode::Implausible, message });
        }
    }
}

impl Hit {
    /// One reading again, from its canonical text and the `damage` of the hit that it was in.
    pub fn of(id: &str, format: Format, damage: u8) -> Option<Self> {
        let reading = match format.wide() {
            Some(wide) => Reading::wide(
                wide,
                id.rsplit('_').next().filter(|it| it.len() == TYPEID_SUFFIX_LEN).unwrap_or(id).as_bytes(),
            )?,
            None => Reading::snowflake(format, Id::from_digits(id.as_bytes())?.get(), Reason::Asked),
        };
        let (id, mut hit) = (reading.low, Self { readings: vec![reading], ..Self::default() });
        hit.warn_of_damage(id, Written::from_byte(damage));
        Some(hit)
    }

    #[inline]
    fn warn_of_damage(&mut self, id: u64, written: Written) {
        if let Some(damage) = Damage::of(id, written) {
            describe_damage(&damage, self);
            self.damage = if self.has(damage.code) { written.to_byte() } else { 0 };
        }
    }
}

/// Marks the bits that are lost, and says what is left of the best reading.
#[cold]
fn describe_damage(damage: &Damage, hit: &mut Hit) {
    let lost_bits = (u64::BITS - (damage.min ^ damage.max).leading_zeros()) as u8;
    hit.readings.iter_mut().for_each(|reading| reading.lost_bits = lost_bits);
    let Some(best) = hit.readings.first().filter(|best| best.unix_ms.is_some()) else { return };
    let Some(layout) = best.format.layout() else { return };
    let names = |intact: bool| {
        let parts = best.fields().filter(|part| part.is_intact() == intact && (intact || part.name() != "time"));
        parts.map(|part| part.name()).collect::<Vec<_>>().join(", ")
    };
    let (intact, lost) = (names(true), names(false));
    let under = layout.preset_name().unwrap_or("this layout");
    let mut message = if intact.is_empty() {
        let times = [damage.min, damage.max].map(|id| layout.decode(Id::new(id)).unix_ms());
        hit.unix_ms_range = Some(times);
        let [from, to] = times.map(iso8601::format);
        format!("{} Read as {under}, its time lies between {from} and {to}.", damage.cause)
    } else {
        format!("{} Read as {under}, these fields survive: {intact}.", damage.cause)
    };
    if !lost.is_empty() {
        message += &format!(" Not to be trusted: {lost}.");
    }
    message += " Fetch the ID again, as text.";
    hit.warnings.push(Warning { code: damage.code, message });
}
