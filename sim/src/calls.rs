//! A call for IDs from beginning to end, driven as the hosts drive it, and the checks on it.

use edgeflake::Error;
use edgeflake::lease::Ticket;
use edgeflake::machine::Run;

use crate::isolate::{Caller, Isolate, START_UNIX_MS};
use crate::world::{Event, World};

/// A call that has slept for longer has hung: 3 s for the registry, then its IDs' wait to come within the lead.
const HANG_MS: u64 = 40_000;

impl World<'_> {
    /// At once if it can, else by polling. A count of 0 is `ready()`, and then `take()`.
    pub(crate) fn begin(&mut self, index: usize, count: u64, probe: bool) -> Result<(), String> {
        let anonymous = !self.mishap(0.5);
        let Isolate { holder, clock, paused_until_ms, returned_id, is_cold, .. } = &mut self.isolates[index];
        if *paused_until_ms > self.now_ms {
            return Ok(());
        }
        let (reading, cold) = (clock.read(self.now_ms), std::mem::take(is_cold));
        let caller =
            Caller { count, floor: *returned_id, began_ms: self.now_ms, slept_ms: 0, waited: false, cold, probe };
        let at_once = if count == 0 {
            holder.is_ready(reading).then_some(None)
        } else {
            holder.mint_now(count, anonymous, reading).map(Some)
        };
        match at_once {
            Some(run) => self.finish(index, &caller, Ok(run)),
            None => {
                let ticket = holder.join(count, anonymous, reading);
                self.poll(index, caller, ticket, 0)
            }
        }
    }

    pub(crate) fn poll(
        &mut self,
        index: usize,
        mut caller: Caller,
        ticket: Ticket,
        woke_ms: u64,
    ) -> Result<(), String> {
        let Isolate { holder, clock, outcomes, life, version, .. } = &mut self.isolates[index];
        let (progress, place, version) = (holder.poll(woke_ms, clock.read(self.now_ms)), (index, *life), *version);
        outcomes.extend(progress.served.into_iter().map(|(ticket, run)| (ticket, Ok(run))));
        for (tickets, error) in progress.refused {
            outcomes.extend(tickets.into_iter().map(|ticket| (ticket, Err(error.clone()))));
        }
        let outcome = outcomes.remove(&ticket);
        caller.waited |= outcome.is_none() && holder.is_waiting(ticket);
        if let Some(ask) = progress.ask {
            let ms = self.one_way_ms();
            self.after(ms, Event::Queued(place, version, ask));
        }
        match (outcome, progress.wake) {
            (Some(outcome), _) => self.finish(index, &caller, outcome),
            (None, Some(wake)) if wake.in_ms > 0 && caller.slept_ms + wake.in_ms <= HANG_MS => {
                caller.slept_ms += wake.in_ms;
                self.after(wake.in_ms, Event::Wake(place, caller, ticket, wake.at_ms));
                Ok(())
            }
            (None, wake) => Err(format!(
                "a hang: a call for {} IDs slept {} ms, and is told {wake:?}",
                caller.count, caller.slept_ms
            )),
        }
    }

    fn finish(&mut self, index: usize, caller: &Caller, outcome: Result<Option<Run>, Error>) -> Result<(), String> {
        let Isolate { holder, clock, returned_id, .. } = &mut self.isolates[index];
        let outcome = outcome.map(|run| run.or_else(|| holder.mint_in_hand(clock.read(self.now_ms))));
        let refused = u64::from(outcome.is_err());
        let last_id = match outcome {
            Ok(run) => run.map(|run| self.audit.issued(run, caller.count.max(1), caller.floor)).transpose()?,
            Err(error) if caller.probe => return Err(format!("no recovery after the faults had ended: {error}")),
            Err(_) => None,
        };
        *returned_id = last_id.unwrap_or(0).max(*returned_id);

        let (report, is_single, waited) = (&mut self.report, caller.count <= 1, u64::from(caller.waited));
        if is_single {
            report.cold_singles += u64::from(caller.cold);
            report.cold_refused += u64::from(caller.cold) * refused;
            if let Some(second) = report.seconds.get_mut(caller.began_ms as usize / 1000) {
                second.singles += 1;
                second.waited += waited;
                second.refused += refused;
            }
        }
        if caller.began_ms >= self.scenario.warm_up_ms {
            if is_single {
                report.singles += 1;
                report.singles_refused += refused;
                report.singles_waited += waited;
                report.warm_singles_waited += waited * u64::from(!caller.cold);
            } else {
                report.batches += 1;
                report.batches_refused += refused;
            }
            report.longest_call_ms = report.longest_call_ms.max(caller.slept_ms);
            let error_ms =
                |id: u64| self.scenario.layout.decode(id.into()).unix_ms().abs_diff(START_UNIX_MS + self.now_ms);
            report.errors_ms.extend(last_id.map(error_ms));
        }
        Ok(())
    }
}
