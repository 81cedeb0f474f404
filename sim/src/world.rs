//! The event loop: when callers come, and what happens next.

use std::collections::BTreeMap;

use edgeflake::lease::deadlines::LONG_MS;
use edgeflake::lease::{Ask, Grant, Lease, PROTOCOL, Taken, Ticket};
use edgeflake::service::database::Statement;
use fastrand::Rng;

use crate::audit::Audit;
use crate::database::Database;
use crate::isolate::{Caller, Errand, HostClock, Isolate};
use crate::network::{Answered, Asked};
use crate::objects::Objects;
use crate::operator::Operator;
use crate::queues::{Letter, Parking};
use crate::report::Second;
use crate::scenario::Ailment;
use crate::task::{Reply, Waiter};
use crate::{Report, Scenario};

/// After the last fault: the longest pause, outage or late reply, and a long lease.
const RECOVERY_MS: u64 = 120_000 + LONG_MS;

/// An isolate's index, and the life that something began in.
pub(crate) type Place = (usize, u64);

/// Callers that come at random.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Singles,
    Batches,
    Imports,
    Counts,
    /// Each is the only call that its holder ever gets.
    Newcomers,
}

pub(crate) enum Event {
    Arrival(Stream),
    /// A call to an isolate, and the gap until its next.
    Steady(usize, u64),
    Wake(Place, Caller, Ticket, u64),
    /// A caller's rows have come, and it takes an ID for each.
    Insert(Place, u64),
    /// The timer of a call for a value, and how long that has slept.
    WakeValue(Place, Ticket, u64, u64),
    /// A message has reached its object.
    Delivered(Letter),
    /// The object of this name is free for its next message.
    Turn(String),
    /// Statements have reached the database.
    Query(Vec<Statement>, Waiter),
    Unpark(Parking, Reply),
    Resume(Waiter, Reply),
    Reply(Place, u64, Answered),
    Fault,
    Outage(u64),
    Affliction(Ailment),
    /// A deploy replaces this isolate, and the new one is called at once.
    Start(usize),
    /// The objects' clock goes on from where it stopped.
    Thaw,
    Heal,
    /// An ask that belongs to no holder.
    Nudge,
    /// A call after the faults, and whether it must be served.
    Probe(usize, bool),
}

pub struct World<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) now_ms: u64,
    pub(crate) random: Rng,
    pub(crate) isolates: Vec<Isolate>,
    pub(crate) objects: Objects<'a>,
    /// Where there is one, the objects lend it only their clock, their outages and their versions.
    pub(crate) database: Option<Database>,
    pub(crate) operator: Operator,
    pub(crate) audit: Audit,
    pub(crate) report: Report,
    events: BTreeMap<(u64, u64), Box<Event>>,
    scheduled: u64,
    /// When the next caller of each stream arrives, exactly.
    arrivals_ms: [f64; 5],
    /// What a cache on the way has seen last.
    pub(crate) cached: (Option<Grant>, Option<Taken>),
}

impl<'a> World<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let mut random = Rng::with_seed(scenario.seed);
        let seconds = vec![Second::default(); scenario.duration_ms.div_ceil(1000) as usize];
        let operator = Operator::new(scenario, &mut random);
        let version = operator.history[0];
        let count = scenario.isolates + scenario.steady_gaps_ms.len();
        Self {
            isolates: (0..count).map(|_| Isolate::new(scenario, version, 0, &mut random)).collect(),
            objects: Objects::new(scenario, version, random.fork()),
            database: scenario.has_database.then(Database::new),
            operator,
            audit: Audit::new(&scenario.layout),
            report: Report { seconds, warm_up_seconds: (scenario.warm_up_ms / 1000) as usize, ..Report::default() },
            scenario,
            now_ms: 0,
            random,
            events: BTreeMap::new(),
            scheduled: 0,
            arrivals_ms: [0.0; 5],
            cached: (None, None),
        }
    }

    pub fn run(mut self) -> Result<Report, String> {
        let scenario = self.scenario;
        for stream in [Stream::Singles, Stream::Batches, Stream::Imports, Stream::Counts, Stream::Newcomers] {
            self.next_arrival(stream);
        }
        for (nth, &gap_ms) in scenario.steady_gaps_ms.iter().enumerate() {
            let at_ms = self.random.u64(..gap_ms.min(20_000));
            self.after(at_ms, Event::Steady(scenario.isolates + nth, gap_ms));
        }
        for _ in 0..(scenario.faults_per_second * scenario.duration_ms as f64 / 1000.0).ceil() as u64 {
            let at_ms = self.random.u64(..scenario.duration_ms);
            self.after(at_ms, Event::Fault);
        }
        for outage in &scenario.outages_ms {
            self.after(outage.start, Event::Outage(outage.end));
        }
        for starts_ms in &scenario.deploys_ms {
            for index in 0..scenario.isolates {
                let at_ms = self.random.u64(starts_ms.clone());
                self.after(at_ms, Event::Start(index));
            }
        }
        if let Some((at_ms, ailment)) = scenario.affliction {
            self.after(at_ms, Event::Affliction(ailment));
        }
        if scenario.registry_clock_stops_ms > 0 {
            self.objects.clock.frozen_at_ms = Some(0);
            self.after(scenario.registry_clock_stops_ms, Event::Thaw);
        }
        if scenario.is_chaos() {
            self.after(scenario.duration_ms, Event::Heal);
        }
        while let Some(((at_ms, _), event)) = self.events.pop_first() {
            self.now_ms = at_ms;
            self.handle(*event)?;
        }
        self.audit.finish().map(|()| self.report)
    }

    pub(crate) fn after(&mut self, ms: u64, event: Event) {
        self.scheduled += 1;
        self.events.insert((self.now_ms + ms, self.scheduled), Box::new(event));
    }

    fn next_arrival(&mut self, stream: Stream) {
        let per_second = match stream {
            Stream::Singles => self.scenario.singles_per_second,
            Stream::Batches => self.scenario.batches_per_second,
            Stream::Imports => self.scenario.imports_per_second,
            Stream::Counts => self.scenario.counts_per_second,
            Stream::Newcomers => self.scenario.newcomers_per_second,
        };
        let at_ms = &mut self.arrivals_ms[stream as usize];
        *at_ms -= (1.0 - self.random.f64()).ln() * 1000.0 / per_second;
        if let at_ms = *at_ms as u64
            && at_ms < self.scenario.duration_ms
        {
            self.after(at_ms - self.now_ms, Event::Arrival(stream));
        }
    }

    /// Whether something with this chance happens, which it never does once the callers have stopped.
    pub(crate) fn chance(&mut self, share: f64) -> bool {
        self.now_ms < self.scenario.duration_ms && self.random.f64() < share
    }

    pub(crate) fn mishap(&mut self, share: f64) -> bool {
        self.scenario.is_chaos() && self.chance(share)
    }

    fn handle(&mut self, event: Event) -> Result<(), String> {
        if let Event::Wake(place, ..)
        | Event::WakeValue(place, ..)
        | Event::Insert(place, _)
        | Event::Reply(place, ..) = &event
        {
            let isolate = &self.isolates[place.0];
            if isolate.life != place.1 {
                return Ok(());
            } else if isolate.paused_until_ms > self.now_ms {
                self.after(isolate.paused_until_ms - self.now_ms, event);
                return Ok(());
            }
        }
        match event {
            Event::Arrival(stream) => {
                self.next_arrival(stream);
                self.arrive(stream)?;
            }
            Event::Steady(index, gap_ms) if self.now_ms < self.scenario.duration_ms => {
                self.after(gap_ms, Event::Steady(index, gap_ms));
                let errand = self.single();
                self.begin(index, errand, false)?;
            }
            Event::Wake(place, caller, ticket, at_ms) if !self.mishap(0.002) => {
                self.poll(place.0, caller, ticket, Some(at_ms))?
            }
            Event::Steady(..) | Event::Wake(..) => {}
            Event::Insert((index, _), rows) => self.insert(index, rows)?,
            Event::WakeValue((index, _), ticket, slept_ms, at_ms) => {
                self.poll_value(index, ticket, slept_ms, Some(at_ms))?
            }
            Event::Delivered(letter) => self.deliver(letter),
            Event::Turn(name) => self.turn(name),
            Event::Query(statements, waiter) => self.query(&statements, waiter),
            Event::Unpark(parking, reply) => self.unpark(parking, &reply),
            Event::Resume(waiter, reply) => self.resume(waiter, reply),
            Event::Reply((index, _), ask_id, answered) => {
                let Isolate { holder, counter, clock, .. } = &mut self.isolates[index];
                match answered {
                    Answered::Lease(outcome) => holder.answer(ask_id, outcome, clock.read(self.now_ms)),
                    Answered::Range(outcome) => counter.answer(ask_id, outcome, clock.read(self.now_ms)),
                }
            }
            Event::Fault => self.strike(),
            Event::Outage(until_ms) => self.restart_all(until_ms),
            Event::Affliction(ailment) => self.afflict(ailment),
            Event::Start(index) => {
                self.evict(index);
                let errand = self.single();
                self.begin(index, errand, false)?;
            }
            Event::Thaw => self.objects.clock = HostClock { skew_ms: -(self.now_ms as i64), frozen_at_ms: None },
            Event::Heal => {
                self.heal();
                let calm_ms = RECOVERY_MS + self.settle();
                // A node learns that its clock stepped back only when asked, and holders may by then be up to a
                // lease ahead of it. Probes follow further apart than a batch lasts, so that any pool has room.
                self.after(calm_ms, Event::Nudge);
                for index in 0..self.isolates.len() {
                    let at_ms = calm_ms + (index as u64 + 1) * 35_000;
                    // A holder whose clock was set back may still be waiting out a lost fetch. What is then left of a call's
                    // time can be too little for two slow round trips.
                    if self.scenario.has_database {
                        self.after(at_ms - 10_000, Event::Probe(index, false));
                    }
                    self.after(at_ms, Event::Probe(index, true));
                }
            }
            Event::Nudge => {
                for node in self.objects.deployed.pool.0..=self.objects.deployed.pool.1 {
                    let follows = Some(Lease { node, sequences: 0..1, ticks: 0..1 });
                    self.send((0, u64::MAX), Asked::Lease(Ask { protocol: PROTOCOL, follows, ..Ask::default() }));
                }
            }
            Event::Probe(index, is_due) => self.begin(index, Errand::Ids(1), is_due)?,
        }
        Ok(())
    }

    fn arrive(&mut self, stream: Stream) -> Result<(), String> {
        let errand = match stream {
            Stream::Counts => {
                let (index, calls) =
                    (self.random.usize(..self.scenario.isolates), [1, 1, 3, 20][self.random.usize(..4)]);
                return (0..calls).try_for_each(|_| self.begin_value(index));
            }
            Stream::Singles | Stream::Newcomers => self.single(),
            Stream::Batches => Errand::Ids(self.random.u64(self.scenario.batch_size.clone())),
            Stream::Imports if self.random.bool() => Errand::Reserve { rows: self.scenario.import_rows },
            Stream::Imports => Errand::Ready { rows: self.scenario.import_rows },
        };
        let index = if let Stream::Newcomers = stream {
            self.isolates.push(Isolate::new(self.scenario, self.objects.deployed, 0, &mut self.random));
            self.isolates.len() - 1
        } else {
            self.random.usize(..self.scenario.isolates)
        };
        self.begin(index, errand, false)
    }

    fn single(&mut self) -> Errand {
        let rows = self.scenario.rows.filter(|_| !self.mishap(0.9));
        rows.map_or(Errand::Ids(1), |rows| Errand::Ready { rows })
    }
}
