//! The way from an ask to its answer: the fetch, the network, and a cache that should not be there.

use std::rc::Rc;

use edgeflake::lease::deadlines::OBJECT_MS;
use edgeflake::lease::{Ask, Failure, Grant, RangeAsk, Taken};
use edgeflake::service::calls::{Objects, call, lease};
use edgeflake::service::database;
use edgeflake::service::endpoint::Deployment;
use edgeflake::service::messages::{Class, Counted, Fault, Message, Order};

use crate::endpoint::post;
use crate::queues::{Letter, ReplyTo};
use crate::task::{Io, Reply, Task, json};
use crate::world::{Event, Place, World};

pub const SEQUENCE: &str = "invoices";

#[derive(Clone)]
pub(crate) enum Asked {
    Lease(Ask),
    Range(RangeAsk),
}

pub(crate) enum Answered {
    Lease(Result<Grant, Failure>),
    Range(Result<Taken, Failure>),
}

pub(crate) struct Sent {
    place: Place,
    asked: Asked,
    route: Route,
    /// How often the database had been restored.
    pub restores: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// An isolate calls the objects itself.
    Objects,
    Endpoint,
    Released,
    Database,
}

async fn fetch(io: Rc<Io>, deployment: Rc<Deployment>, route: Route, asked: Asked) -> Answered {
    let (io, config) = (&*io, &deployment.config);
    match (asked, route) {
        (Asked::Lease(ask), Route::Objects) => Answered::Lease(lease(&io, config, ask, OBJECT_MS).await),
        (Asked::Lease(ask), Route::Endpoint) => Answered::Lease(post(io, &deployment, "/v1/leases", json(&ask)).await),
        (Asked::Lease(ask), Route::Released) => {
            let message = Message { ask: Some(ask), ..Message::to(&config.registry_name, config) };
            Answered::Lease(call(&io, config, (Class::Registry, &message.name), &message, OBJECT_MS).await)
        }
        (Asked::Lease(ask), Route::Database) => {
            Answered::Lease(database::lease(io, &config.settings, ask, (&io).random()).await)
        }
        (Asked::Range(ask), Route::Database) => {
            Answered::Range(database::take(io, (SEQUENCE, Some(1)), ask, (&io).random()).await)
        }
        (Asked::Range(ask), Route::Endpoint) => {
            Answered::Range(post(io, &deployment, &ask.path(SEQUENCE, Some(1)), Vec::new()).await)
        }
        (Asked::Range(ask), _) => {
            let order = Order { start: Some(1.into()), at_least: None, take: Some(ask.count) };
            let counted = call(&io, config, (Class::Sequence, SEQUENCE), &order, OBJECT_MS).await;
            Answered::Range(counted.map(|counted: Counted| counted.taken(ask.count, Some(ask.id))))
        }
    }
}

impl World<'_> {
    pub(crate) fn send(&mut self, place: Place, asked: Asked) {
        let isolate = &self.isolates[place.0];
        let route = match (isolate.version.is_released, isolate.is_client) {
            _ if self.scenario.has_database => Route::Database,
            (true, _) => Route::Released,
            (_, true) => Route::Endpoint,
            _ => Route::Objects,
        };
        let sent = Sent { place, asked, route, restores: self.restores() };
        let deployment = self.objects.deployment(isolate.version);
        if self.mishap(0.02) {
            return self.replay(&sent);
        }
        let io = Io::new(self.random.fork());
        let future = Box::pin(fetch(Rc::clone(&io), deployment, route, sent.asked.clone()));
        self.poll_task(&Rc::new(Task { sent, io, future: Some(future as _).into() }));
    }

    pub(crate) fn answered(&mut self, sent: &Sent, answered: Answered) {
        if sent.restores != self.restores() {
            return;
        } else if let (Route::Database, Answered::Lease(Ok(grant))) = (sent.route, &answered) {
            self.note_grant(grant);
        }
        if self.mishap(0.05) {
            self.replay(sent);
        }
        match &answered {
            Answered::Lease(Ok(grant)) => self.cached.0 = Some(grant.clone()),
            Answered::Range(Ok(taken)) => self.cached.1 = Some(*taken),
            _ => {}
        }
        self.hand_back(sent, answered);
    }

    fn restores(&self) -> u64 {
        self.database.as_ref().map_or(0, |database| database.restores)
    }

    /// A cache answers with what it has seen before, whatever the request says.
    fn replay(&mut self, sent: &Sent) {
        match (&sent.asked, self.cached.clone()) {
            (Asked::Lease(_), (Some(grant), _)) => self.hand_back(sent, Answered::Lease(Ok(grant))),
            (Asked::Range(_), (_, Some(taken))) => self.hand_back(sent, Answered::Range(Ok(taken))),
            _ => {}
        }
    }

    fn hand_back(&mut self, sent: &Sent, answered: Answered) {
        let (Asked::Lease(Ask { id, .. }) | Asked::Range(RangeAsk { id, .. })) = sent.asked;
        let ms = if sent.route == Route::Endpoint { self.one_way_ms() } else { 0 };
        self.after(ms, Event::Reply(sent.place, id, answered));
    }

    pub(crate) fn post(&mut self, letter: Letter) {
        let ms = self.one_way_ms();
        self.after(ms, Event::Delivered(letter));
    }

    /// Sends an object's reply, `in_ms` from now. One that is lost is missed when the sender's time is up.
    pub(crate) fn reply(&mut self, in_ms: u64, reply_to: ReplyTo, reply: Reply) {
        let is_lost = self.chance(self.scenario.lost);
        let (ms, reply) = if is_lost { (OBJECT_MS, Err(Fault::Late)) } else { (in_ms + self.one_way_ms(), reply) };
        match reply_to {
            ReplyTo::Task(waiter) => self.after(ms, Event::Resume(waiter, reply)),
            ReplyTo::Object(parking) => self.after(ms, Event::Unpark(parking, reply)),
        }
    }

    pub(crate) fn one_way_ms(&mut self) -> u64 {
        let late_ms = if self.mishap(0.02) { self.random.u64(..40_000) } else { 0 };
        self.random.u64(self.scenario.round_trip_ms.clone()).div_ceil(2) + late_ms
    }
}
