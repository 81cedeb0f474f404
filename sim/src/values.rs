//! A call for a sequence's value from beginning to end, and the checks on it.

use edgeflake::lease::Ticket;

use crate::calls::HANG_MS;
use crate::isolate::Isolate;
use crate::network::Asked;
use crate::world::{Event, World};

impl World<'_> {
    pub(crate) fn begin_value(&mut self, index: usize) -> Result<(), String> {
        let Isolate { counter, clock, unsettled, .. } = &mut self.isolates[index];
        let reading = clock.read(self.now_ms);
        if let Some(value) = counter.take_now(reading) {
            return self.valued(index, value);
        }
        let ticket = counter.join(reading);
        unsettled.insert(ticket);
        self.poll_value(index, ticket, 0, None)
    }

    pub(crate) fn poll_value(
        &mut self,
        index: usize,
        ticket: Ticket,
        slept_ms: u64,
        woke_ms: Option<u64>,
    ) -> Result<(), String> {
        let Isolate { counter, clock, unsettled, life, .. } = &mut self.isolates[index];
        let (progress, place) = (counter.poll(woke_ms, clock.read(self.now_ms)), (index, *life));
        let refused = progress.refused.iter().flat_map(|(tickets, _)| tickets);
        refused.chain(progress.served.iter().map(|(ticket, _)| ticket)).for_each(|ticket| _ = unsettled.remove(ticket));
        match progress.wake.filter(|wake| slept_ms + wake.in_ms <= HANG_MS) {
            _ if !unsettled.contains(&ticket) => {}
            Some(wake) => self.after(wake.in_ms, Event::WakeValue(place, ticket, slept_ms + wake.in_ms, wake.at_ms)),
            None => return Err(format!("a hang: a call for a value slept {slept_ms} ms")),
        }
        if let Some(ask) = progress.ask {
            self.send(place, Asked::Range(ask));
        }
        progress.served.into_iter().try_for_each(|(_, value)| self.valued(index, value))
    }

    fn valued(&mut self, index: usize, value: u64) -> Result<(), String> {
        self.report.values += 1;
        self.audit.counted(value, std::mem::replace(&mut self.isolates[index].returned_value, value))
    }
}
