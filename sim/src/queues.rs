//! The queue before each object, and what becomes of it in a restart.

use edgeflake::lease::Grant;
use edgeflake::service::messages::{Class, Fault};
use serde::Deserialize;

use crate::task::{Reply, Waiter, json};
use crate::world::{Event, World};

/// An object serves 300 messages a second that write, or 1,000 that do not.
const WRITE_US: u64 = 3334;
const READ_US: u64 = 1000;
/// Cloudflare refuses messages to an object whose queue is too long. How long is not published, and this is 10 s of writes.
const MAX_QUEUE: usize = 3000;

/// A message to an object.
pub struct Letter {
    pub class: Class,
    pub name: String,
    pub body: Vec<u8>,
    pub reply_to: ReplyTo,
}

pub enum ReplyTo {
    Task(Waiter),
    Object(Parking),
}

/// An object, its life, and the object whose reply its parked messages wait for.
pub struct Parking(String, u64, String);

fn thrown(message: &str, overloaded: bool) -> Reply {
    Err(Fault::Thrown { message: message.into(), overloaded, lacks_class: false })
}

impl World<'_> {
    pub(crate) fn deliver(&mut self, letter: Letter) {
        let (all_down_until_ms, deployed) = (self.objects.down_until_ms, self.objects.deployed);
        let object = self.objects.get(&letter.name);
        if self.now_ms < object.down_until_ms.max(all_down_until_ms) {
            return self.reply(0, letter.reply_to, thrown("it is down", false));
        } else if object.queue.len() >= MAX_QUEUE {
            return self.reply(0, letter.reply_to, thrown("it is overloaded", true));
        }
        let is_stale = object.running.as_ref().is_some_and(|(_, version)| *version != deployed);
        if is_stale && self.now_ms >= object.keeps_version_until_ms {
            self.restart(&letter.name, 0);
        }
        self.enqueue(letter, None);
    }

    pub(crate) fn unpark(&mut self, Parking(name, life, other): Parking, reply: &Reply) {
        let object = Some(self.objects.get(&name)).filter(|object| object.life == life);
        for letter in object.and_then(|object| object.parked.remove(&other)).unwrap_or_default() {
            self.enqueue(letter, Some(reply.clone()));
        }
    }

    fn enqueue(&mut self, letter: Letter, heard: Option<Reply>) {
        let (name, object) = (letter.name.clone(), self.objects.get(&letter.name));
        object.queue.push_back((letter, heard));
        if object.turn_us.is_none() {
            object.turn_us = Some(self.now_ms * 1000);
            self.after(0, Event::Turn(name));
        }
    }

    pub(crate) fn turn(&mut self, name: String) {
        let object = self.objects.get(&name);
        let (Some(began_us), Some((letter, heard))) = (object.turn_us.take(), object.queue.pop_front()) else { return };
        let written_before = object.disk.rows_written();
        let step = self.objects.step(&letter, heard, self.now_ms);

        let object = self.objects.get(&name);
        let writes = object.disk.rows_written() - written_before;
        let busy_ms =
            *object.turn_us.insert(began_us + if writes > 0 { WRITE_US } else { READ_US }) / 1000 - self.now_ms;
        let (life, leaves_ms, is_reset) = (object.life, busy_ms + object.slow_ms, object.disk.fails());
        if let Some(second) = self.report.seconds.get_mut(self.now_ms as usize / 1000) {
            second.writes += writes;
        }
        match step {
            Ok(answer) => {
                self.note_leases(&answer);
                self.reply(
                    leaves_ms,
                    letter.reply_to,
                    if is_reset { thrown("it was reset", false) } else { Ok(answer) },
                );
            }
            Err(message) => {
                let parked = object.parked.entry(message.name.clone()).or_default();
                parked.push(letter);
                if parked.len() == 1 {
                    let reply_to = ReplyTo::Object(Parking(name.clone(), life, message.name.clone()));
                    self.post(Letter { class: Class::Registry, body: json(&message), name: message.name, reply_to });
                }
            }
        }
        self.after(busy_ms, Event::Turn(name));
    }

    /// Also those that never reach a holder.
    fn note_leases(&mut self, answer: &[u8]) {
        #[derive(Deserialize)]
        struct Granted {
            ok: Grant,
        }
        if let Ok(Granted { ok: grant }) = serde_json::from_slice(answer) {
            self.note_grant(&grant);
        }
    }

    pub(crate) fn note_grant(&mut self, grant: &Grant) {
        grant.leases().for_each(|lease| self.audit.leased(lease));
        self.operator.saw(grant);
    }

    /// The object loses all but its storage, and is down until `until_ms`.
    pub(crate) fn restart(&mut self, name: &str, until_ms: u64) {
        let object = self.objects.get(name);
        (object.running, object.life, object.down_until_ms) =
            (None, object.life + 1, object.down_until_ms.max(until_ms));
        let (queue, parked) = (std::mem::take(&mut object.queue), std::mem::take(&mut object.parked));
        for letter in queue.into_iter().map(|(letter, _)| letter).chain(parked.into_values().flatten()) {
            self.reply(0, letter.reply_to, thrown("it was reset", false));
        }
    }

    pub(crate) fn restart_all(&mut self, until_ms: u64) {
        self.objects.down_until_ms = self.objects.down_until_ms.max(until_ms);
        self.objects.by_name.keys().cloned().collect::<Vec<_>>().iter().for_each(|name| self.restart(name, 0));
    }
}
