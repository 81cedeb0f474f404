//! The event loop: callers, the network between holders and the registry, and the checks on each call.

use std::collections::BTreeMap;

use edgeflake::error;
use edgeflake::lease::{Ask, Call, Failure, Grant, PROTOCOL, Poll};
use edgeflake::machine::Run;
use fastrand::Rng;

use crate::audit::Audit;
use crate::isolate::{HostClock, Isolate, START_UNIX_MS};
use crate::report::Second;
use crate::server::Server;
use crate::{Report, Scenario};

/// A call that has slept for longer has hung: 3 s for the registry, then its IDs' wait to come within the lead.
const HANG_MS: u64 = 40_000;
/// Cloudflare refuses requests to an object whose queue is too long. How long is not published.
const OVERLOADED_MS: u64 = 10_000;
/// After the last fault: the longest pause, outage or late reply, and a standing lease.
const RECOVERY_MS: u64 = 120_000;

/// An isolate's index, and the life that something began in.
type Place = (usize, u64);

struct Caller {
    place: Place,
    count: u64,
    floor: u64,
    began_ms: u64,
    slept_ms: u64,
    /// It comes after the faults have ended, and must get its ID.
    probe: bool,
}

enum Event {
    Arrival { batch: bool },
    Wake(Caller, Call),
    Queued(Place, Ask),
    Served(Place, Ask, u64),
    Reply(Place, u64, Result<Grant, Failure>),
    Fault,
    Restart,
    Heal,
    Probe(usize),
}

pub struct World<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) now_ms: u64,
    pub(crate) random: Rng,
    pub(crate) isolates: Vec<Isolate>,
    pub(crate) server: Server,
    events: BTreeMap<(u64, u64), Event>,
    scheduled: u64,
    /// When the next single and the next batch call arrive, exactly.
    arrivals_ms: [f64; 2],
    last_grant: Option<Grant>,
    audit: Audit,
    report: Report,
}

impl<'a> World<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let mut random = Rng::with_seed(scenario.seed);
        let seconds = vec![Second::default(); scenario.duration_ms.div_ceil(1000) as usize];
        Self {
            isolates: (0..scenario.isolates).map(|_| Isolate::new(scenario, 0, &mut random)).collect(),
            server: Server::new(scenario, HostClock::new(scenario, &mut random)),
            audit: Audit::new(&scenario.layout),
            report: Report { seconds, warm_up_seconds: (scenario.warm_up_ms / 1000) as usize, ..Report::default() },
            scenario,
            now_ms: 0,
            random,
            events: BTreeMap::new(),
            scheduled: 0,
            arrivals_ms: [0.0; 2],
            last_grant: None,
        }
    }

    pub fn run(mut self) -> Result<Report, String> {
        let scenario = self.scenario;
        self.next_arrival(false);
        self.next_arrival(true);
        for _ in 0..(scenario.faults_per_second * scenario.duration_ms as f64 / 1000.0).ceil() as u64 {
            let at_ms = self.random.u64(..scenario.duration_ms);
            self.after(at_ms, Event::Fault);
        }
        if let Some(every_ms) = scenario.restart_every_ms {
            (1..=scenario.duration_ms / every_ms).for_each(|nth| self.after(nth * every_ms, Event::Restart));
        }
        if scenario.is_chaos() {
            self.after(scenario.duration_ms, Event::Heal);
        }
        while let Some(((at_ms, _), event)) = self.events.pop_first() {
            self.now_ms = at_ms;
            self.handle(event)?;
        }
        self.audit.finish().map(|()| self.report)
    }

    fn after(&mut self, ms: u64, event: Event) {
        self.scheduled += 1;
        self.events.insert((self.now_ms + ms, self.scheduled), event);
    }

    fn next_arrival(&mut self, batch: bool) {
        let per_second = if batch { self.scenario.batches_per_second } else { self.scenario.singles_per_second };
        let at_ms = &mut self.arrivals_ms[usize::from(batch)];
        *at_ms -= (1.0 - self.random.f64()).ln() * 1000.0 / per_second;
        if let at_ms = *at_ms as u64
            && at_ms < self.scenario.duration_ms
        {
            self.after(at_ms - self.now_ms, Event::Arrival { batch });
        }
    }

    /// Whether something with this chance happens, which it never does once the callers have stopped.
    fn chance(&mut self, share: f64) -> bool {
        self.now_ms < self.scenario.duration_ms && self.random.f64() < share
    }

    fn mishap(&mut self, share: f64) -> bool {
        self.scenario.is_chaos() && self.chance(share)
    }

    fn one_way_ms(&mut self) -> u64 {
        let late_ms = if self.mishap(0.02) { self.random.u64(..40_000) } else { 0 };
        self.random.u64(self.scenario.round_trip_ms.clone()).div_ceil(2) + late_ms
    }

    fn handle(&mut self, event: Event) -> Result<(), String> {
        if let Event::Wake(Caller { place, .. }, _) | Event::Reply(place, ..) = &event {
            let isolate = &self.isolates[place.0];
            if isolate.life != place.1 {
                return Ok(());
            } else if isolate.paused_until_ms > self.now_ms {
                self.after(isolate.paused_until_ms - self.now_ms, event);
                return Ok(());
            }
        }
        match event {
            Event::Arrival { batch } => {
                self.next_arrival(batch);
                let count = if batch { self.random.u64(self.scenario.batch_size.clone()) } else { 1 };
                let index = self.random.usize(..self.isolates.len());
                self.begin(index, count, false)?;
            }
            Event::Wake(caller, call) if !self.mishap(0.002) => self.poll(caller, call, true)?,
            Event::Wake(..) => {}
            Event::Queued(place, ask) => self.queue(place, ask),
            Event::Served(place, ask, life) => self.serve(place, &ask, life),
            Event::Reply((index, _), ask_id, reply) => {
                let Isolate { holder, clock, .. } = &mut self.isolates[index];
                match reply {
                    Ok(grant) => holder.granted(ask_id, grant, clock.read(self.now_ms)),
                    Err(failure) => holder.failed(ask_id, failure, clock.read(self.now_ms)),
                }
            }
            Event::Fault => self.strike(),
            Event::Restart => self.server.restart(self.now_ms + 200),
            Event::Heal => {
                self.heal();
                let calm_ms = RECOVERY_MS + self.server.ms_until_clear(self.now_ms);
                // The registry learns that its clock stepped back only when asked, and holders may by then be up to a
                // lease ahead of it. Probes follow a lease apart, so that any pool has room.
                self.after(calm_ms, Event::Queued((0, u64::MAX), Ask { protocol: PROTOCOL, ..Ask::default() }));
                for index in 0..self.isolates.len() {
                    self.after(calm_ms + (index as u64 + 1) * 35_000, Event::Probe(index));
                }
            }
            Event::Probe(index) => self.begin(index, 1, true)?,
        }
        Ok(())
    }

    /// As the Worker does it: at once if it can, else by polling.
    fn begin(&mut self, index: usize, count: u64, probe: bool) -> Result<(), String> {
        let anonymous = !self.mishap(0.5);
        let Isolate { holder, clock, life, paused_until_ms, returned_id } = &mut self.isolates[index];
        let caller =
            Caller { place: (index, *life), count, floor: *returned_id, began_ms: self.now_ms, slept_ms: 0, probe };
        let reading = clock.read(self.now_ms);
        if *paused_until_ms > self.now_ms {
            Ok(())
        } else if !holder.may_want_lease(reading)
            && let Some(run) = holder.mint_now(count, anonymous, reading)
        {
            self.finish(&caller, Ok(run), false)
        } else {
            let call = holder.begin(count, anonymous, reading);
            self.poll(caller, call, false)
        }
    }

    fn poll(&mut self, mut caller: Caller, mut call: Call, slept: bool) -> Result<(), String> {
        let Isolate { holder, clock, .. } = &mut self.isolates[caller.place.0];
        let reading = clock.read(self.now_ms);
        let state = holder.poll(&mut call, slept, reading);
        if let Some(ask) = holder.ask(reading) {
            let ms = self.one_way_ms();
            self.after(ms, Event::Queued(caller.place, ask));
        }
        match state {
            Poll::Ready(run) => self.finish(&caller, Ok(run), call.waited()),
            Poll::Failed(error) => self.finish(&caller, Err(error), call.waited()),
            Poll::Sleep(ms) if ms == 0 || caller.slept_ms + ms > HANG_MS => Err(format!(
                "a hang: a call for {} IDs slept {} ms, and is to sleep {ms} more",
                caller.count, caller.slept_ms
            )),
            Poll::Sleep(ms) => {
                caller.slept_ms += ms;
                self.after(ms, Event::Wake(caller, call));
                Ok(())
            }
        }
    }

    fn finish(&mut self, caller: &Caller, outcome: Result<Run, edgeflake::Error>, waited: bool) -> Result<(), String> {
        let refused = u64::from(outcome.is_err());
        let last_id = match outcome {
            Ok(run) => Some(self.audit.issued(run, caller.count, caller.floor)?),
            Err(error) if caller.probe => {
                return Err(format!("no recovery after the faults had ended: {error}"));
            }
            Err(_) => None,
        };
        let returned_id = &mut self.isolates[caller.place.0].returned_id;
        *returned_id = last_id.unwrap_or(0).max(*returned_id);

        let report = &mut self.report;
        if let Some(second) = report.seconds.get_mut(caller.began_ms as usize / 1000).filter(|_| caller.count == 1) {
            *second = Second {
                singles: second.singles + 1,
                waited: second.waited + u64::from(waited),
                refused: second.refused + refused,
                ..*second
            };
        }
        if caller.began_ms >= self.scenario.warm_up_ms {
            if caller.count == 1 {
                report.singles += 1;
                report.singles_refused += refused;
                report.singles_waited += u64::from(waited);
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

    fn queue(&mut self, place: Place, ask: Ask) {
        let ahead_ms = self.server.busy_until_ms.saturating_sub(self.now_ms);
        if self.now_ms < self.server.down_until_ms {
            self.reply(place, ask.id, Err(Failure::Transient(error!(Unavailable, "the registry is down"))));
        } else if ahead_ms > OVERLOADED_MS {
            self.reply(place, ask.id, Err(Failure::Refused(error!(Unavailable, "overloaded").retry_after(1000))));
        } else if let Some(grant) = self.last_grant.clone().filter(|_| self.mishap(0.02)) {
            // A cache answers in the registry's place, with what it has seen before.
            self.reply(place, ask.id, Ok(grant));
        } else {
            self.server.busy_until_ms = self.now_ms + ahead_ms + 1;
            self.after(ahead_ms + 1, Event::Served(place, ask, self.server.life));
        }
    }

    fn serve(&mut self, place: Place, ask: &Ask, life: u64) {
        if life != self.server.life {
            return self.reply(place, ask.id, Err(Failure::Transient(error!(Unavailable, "the registry restarted"))));
        }
        let reply = self.server.grant(ask, self.now_ms).map_err(Failure::Refused).map(|(grant, writes)| {
            grant.leases().for_each(|lease| self.audit.leased(lease));
            if let Some(second) = self.report.seconds.get_mut(self.now_ms as usize / 1000) {
                second.writes += writes;
            }
            self.last_grant = self.scenario.is_chaos().then(|| grant.clone());
            grant
        });
        if let Ok(grant) = &reply
            && self.mishap(0.05)
        {
            self.reply(place, ask.id, Ok(grant.clone()));
        }
        self.reply(place, ask.id, reply);
    }

    fn reply(&mut self, place: Place, ask_id: u64, reply: Result<Grant, Failure>) {
        if !self.chance(self.scenario.lost) {
            let ms = self.one_way_ms();
            self.after(ms, Event::Reply(place, ask_id, reply));
        }
    }
}
