//! A call from beginning to end, driven as the hosts drive it, and the checks on it.

use edgeflake::Error;
use edgeflake::lease::{Call, Ticket};
use edgeflake::machine::Run;

use crate::isolate::{Caller, Errand, Isolate, START_UNIX_MS};
use crate::network::Asked;
use crate::world::{Event, World};

/// A call that has slept for longer has hung: 3 s for the registry, then its IDs' wait to come within the lead.
pub const HANG_MS: u64 = 40_000;
/// Only a clock that jumped or stood still takes IDs this far ahead.
const FAR_AHEAD_MS: u64 = 120_000;

impl World<'_> {
    /// At once if it can, else by polling.
    pub(crate) fn begin(&mut self, index: usize, errand: Errand, probe: bool) -> Result<(), String> {
        let Isolate { holder, clock, paused_until_ms, returned_id, is_cold, .. } = &mut self.isolates[index];
        if *paused_until_ms > self.now_ms {
            return Ok(());
        }
        let (reading, cold) = (clock.read(self.now_ms), std::mem::take(is_cold));
        let caller =
            Caller { errand, floor: *returned_id, began_ms: self.now_ms, slept_ms: 0, waited: false, cold, probe };
        let (call, at_once) = match errand {
            Errand::Ids(1) => match holder.next_now(reading) {
                Some(id) => {
                    self.count(&caller, false);
                    return self.audit.taken(id, caller.floor).map(|id| self.given(index, &caller, id));
                }
                None => (Call::Ids(1), None),
            },
            Errand::Ids(count) => (Call::Ids(count), holder.mint_now(count, reading).map(Some)),
            Errand::Ready { .. } => (Call::Room { reserved: 0 }, holder.is_ready(reading).then_some(None)),
            Errand::Reserve { rows } => (Call::Room { reserved: rows }, None),
        };
        match at_once {
            Some(run) => self.finish(index, &caller, Ok(run)),
            None => {
                let ticket = holder.join(call, reading);
                self.poll(index, caller, ticket, None)
            }
        }
    }

    pub(crate) fn poll(
        &mut self,
        index: usize,
        mut caller: Caller,
        ticket: Ticket,
        woke_ms: Option<u64>,
    ) -> Result<(), String> {
        let Isolate { holder, clock, outcomes, life, .. } = &mut self.isolates[index];
        let (progress, place) = (holder.poll(woke_ms, clock.read(self.now_ms)), (index, *life));
        outcomes.extend(progress.served.into_iter().map(|(ticket, run)| (ticket, Ok(run))));
        for (tickets, error) in progress.refused {
            outcomes.extend(tickets.into_iter().map(|ticket| (ticket, Err(error.clone()))));
        }
        let outcome = outcomes.remove(&ticket);
        caller.waited |= outcome.is_none() && holder.is_waiting(ticket);
        if let Some(ask) = progress.ask {
            self.send(place, Asked::Lease(ask));
        }
        match (outcome, progress.wake) {
            (Some(outcome), _) => self.finish(index, &caller, outcome),
            (None, Some(wake)) if wake.in_ms > 0 && caller.slept_ms + wake.in_ms <= HANG_MS => {
                caller.slept_ms += wake.in_ms;
                self.after(wake.in_ms, Event::Wake(place, caller, ticket, wake.at_ms));
                Ok(())
            }
            (None, wake) => {
                Err(format!("a hang: {:?} slept {} ms, and is told {wake:?}", caller.errand, caller.slept_ms))
            }
        }
    }

    fn finish(&mut self, index: usize, caller: &Caller, outcome: Result<Option<Run>, Error>) -> Result<(), String> {
        self.count(caller, outcome.is_err());
        match (caller.errand, outcome) {
            (_, Err(error)) if caller.probe => return Err(format!("no recovery after the faults had ended: {error}")),
            (_, Err(_)) => {}
            (Errand::Ids(count), Ok(run)) => {
                let last_id = self.audit.issued(run.ok_or("a call for IDs got none")?, count, caller.floor)?;
                self.given(index, caller, last_id);
            }
            (Errand::Ready { rows } | Errand::Reserve { rows }, Ok(_)) => {
                let upload_ms = self.random.u64(..=self.scenario.upload_ms);
                self.after(upload_ms, Event::Insert((index, self.isolates[index].life), rows));
            }
        }
        Ok(())
    }

    fn given(&mut self, index: usize, caller: &Caller, last_id: u64) {
        self.returned(index, last_id);
        if caller.began_ms >= self.scenario.warm_up_ms {
            let unix_ms = self.scenario.layout.decode(last_id.into()).unix_ms();
            self.report.errors_ms.push(unix_ms.abs_diff(START_UNIX_MS + self.now_ms));
        }
    }

    /// A `take()` for each row, while the clock stands still.
    pub(crate) fn insert(&mut self, index: usize, rows: u64) -> Result<(), String> {
        let Isolate { holder, clock, returned_id, .. } = &mut self.isolates[index];
        let (reading, mut last_id) = (clock.read(self.now_ms), *returned_id);
        self.report.inserts += 1;
        for _ in 0..rows {
            let Ok(id) = holder.take(reading) else {
                self.report.inserts_failed += 1;
                break;
            };
            last_id = self.audit.taken(id, last_id)?;
        }
        self.report.inserts_past_lead += u64::from(holder.stats(reading).lead_ms > self.scenario.max_lead_ms);
        self.returned(index, last_id);
        Ok(())
    }

    fn returned(&mut self, index: usize, last_id: u64) {
        let Isolate { holder, clock, returned_id, .. } = &mut self.isolates[index];
        *returned_id = last_id.max(*returned_id);
        self.report.served_far_ahead += u64::from(holder.stats(clock.read(self.now_ms)).lead_ms > FAR_AHEAD_MS);
    }

    fn count(&mut self, caller: &Caller, is_refused: bool) {
        let (report, refused, waited) = (&mut self.report, u64::from(is_refused), u64::from(caller.waited));
        let is_single = matches!(caller.errand, Errand::Ids(1) | Errand::Ready { .. });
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
        }
    }
}
