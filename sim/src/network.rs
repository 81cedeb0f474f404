//! The way from an ask to its answer: the network, the queue before the objects, and a cache that should not be there.

use edgeflake::error;
use edgeflake::lease::{Ask, Failure, Grant, RangeAsk, Taken};
use edgeflake::service::endpoint::Deployment;
use edgeflake::service::messages::{Class, Counted, Message, Order};
use edgeflake::service::store::HOME;

use crate::endpoint::Exchange;
use crate::objects::Version;
use crate::world::{Event, Place, World};

/// Cloudflare refuses requests to an object whose queue is too long. How long is not published.
const OVERLOADED_MS: u64 = 10_000;
const SEQUENCE: &str = "invoices";

pub(crate) enum Asked {
    Lease(Ask),
    Range(RangeAsk),
}

pub(crate) enum Answered {
    Lease(Result<Grant, Failure>),
    Range(Result<Taken, Failure>),
}

pub(crate) struct Sent {
    pub place: Place,
    /// The version that a client calls. An isolate calls the objects itself.
    pub endpoint: Option<Version>,
    pub asked: Asked,
}

impl World<'_> {
    pub(crate) fn send(&mut self, place: Place, asked: Asked) {
        let (ms, isolate) = (self.one_way_ms(), &self.isolates[place.0]);
        self.after(ms, Event::Queued(Sent { place, endpoint: isolate.is_client.then_some(isolate.version), asked }));
    }

    pub(crate) fn queue(&mut self, sent: Sent) {
        let ahead_ms = self.server.busy_until_ms.saturating_sub(self.now_ms);
        if self.now_ms < self.server.down_until_ms {
            self.fail(&sent, Failure::Transient(error!(Unavailable, "the registry is down")));
        } else if ahead_ms > OVERLOADED_MS {
            self.fail(&sent, Failure::Refused(error!(Unavailable, "overloaded").retry_after(1000)));
        } else if self.mishap(0.02) {
            self.replay(&sent);
        } else {
            self.server.busy_until_ms = self.now_ms + ahead_ms + 1;
            self.after(ahead_ms + 1, Event::Served(sent, self.server.life));
        }
    }

    pub(crate) fn serve(&mut self, sent: &Sent, life: u64) {
        if life != self.server.life {
            return self.fail(sent, Failure::Transient(error!(Unavailable, "the registry restarted")));
        }
        let answered = self.answer(sent);
        let writes = std::mem::take(&mut self.server.objects.rows_written);
        if let Some(second) = self.report.seconds.get_mut(self.now_ms as usize / 1000) {
            second.writes += writes;
        }
        match &answered {
            Answered::Lease(Ok(grant)) => {
                grant.leases().for_each(|lease| self.audit.leased(lease));
                self.operator.saw(grant);
                self.cached.0 = Some(grant.clone());
            }
            Answered::Range(Ok(taken)) => self.cached.1 = Some(*taken),
            _ => {}
        }
        if self.mishap(0.05) {
            self.replay(sent);
        }
        self.reply(sent, answered);
    }

    fn answer(&mut self, sent: &Sent) -> Answered {
        let (time, config) = ((self.now_ms, self.server.clock.read(self.now_ms)), &self.server.config);
        let objects = &mut self.server.objects;
        let Some(version) = sent.endpoint else {
            return match &sent.asked {
                Asked::Lease(ask) => {
                    let reply = objects.send((Class::Registry, HOME), &Message::to_home(Some(ask.clone())), time);
                    Answered::Lease(Class::Registry.outcome(config, reply))
                }
                Asked::Range(ask) => {
                    let order = Order { start: Some(1.into()), at_least: None, take: Some(ask.count) };
                    let reply = objects.send((Class::Sequence, SEQUENCE), &order, time);
                    Answered::Range(
                        Class::Sequence
                            .outcome(config, reply)
                            .map(|counted: Counted| counted.taken(ask.count, Some(ask.id))),
                    )
                }
            };
        };
        let deployment = version.read(self.scenario, Deployment::read);
        let exchange = Exchange { objects: objects.into(), deployment, body: Vec::new(), time };
        match &sent.asked {
            Asked::Lease(ask) => {
                let body = serde_json::to_vec(ask).expect("an ask is plain data");
                Answered::Lease(Exchange { body, ..exchange }.post("/v1/leases"))
            }
            Asked::Range(ask) => Answered::Range(exchange.post(&ask.path(SEQUENCE, Some(1)))),
        }
    }

    /// A cache answers with what it has seen before, whatever the request says.
    fn replay(&mut self, sent: &Sent) {
        match (&sent.asked, self.cached.clone()) {
            (Asked::Lease(_), (Some(grant), _)) => self.reply(sent, Answered::Lease(Ok(grant))),
            (Asked::Range(_), (_, Some(taken))) => self.reply(sent, Answered::Range(Ok(taken))),
            _ => {}
        }
    }

    fn fail(&mut self, sent: &Sent, failure: Failure) {
        let is_lease = matches!(sent.asked, Asked::Lease(_));
        self.reply(sent, if is_lease { Answered::Lease(Err(failure)) } else { Answered::Range(Err(failure)) });
    }

    fn reply(&mut self, sent: &Sent, answered: Answered) {
        let (Asked::Lease(Ask { id, .. }) | Asked::Range(RangeAsk { id, .. })) = sent.asked;
        if !self.chance(self.scenario.lost) {
            let ms = self.one_way_ms();
            self.after(ms, Event::Reply(sent.place, id, answered));
        }
    }

    fn one_way_ms(&mut self) -> u64 {
        let late_ms = if self.mishap(0.02) { self.random.u64(..40_000) } else { 0 };
        self.random.u64(self.scenario.round_trip_ms.clone()).div_ceil(2) + late_ms
    }
}
