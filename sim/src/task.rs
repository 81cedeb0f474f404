//! The futures of the code that ships, run in virtual time. What one waits for becomes an event, which resumes it.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use edgeflake::service::calls;
use edgeflake::service::database::{self, Connection, Dialect, Statement};
use edgeflake::service::messages::{Answer, Class, Fault};
use futures_channel::oneshot;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::database::fault;
use crate::network::{Answered, Sent};
use crate::queues::{Letter, ReplyTo};
use crate::world::{Event, World};

/// An object's answer, in JSON.
pub type Reply = Result<Vec<u8>, Fault>;

pub fn read<T: DeserializeOwned>(reply: Reply) -> Result<Answer<T>, Fault> {
    Ok(serde_json::from_slice(&reply?).expect("both sides have one form"))
}

pub fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("it is plain data")
}

enum Need {
    Send(Class, String, Vec<u8>),
    Query(Vec<Statement>),
    Sleep(u64),
}

/// The I/O of one fetch.
pub struct Io {
    needs: RefCell<Vec<(Need, oneshot::Sender<Reply>)>>,
    random: RefCell<fastrand::Rng>,
    pub now_ms: Cell<u64>,
}

impl Io {
    pub fn new(random: fastrand::Rng) -> Rc<Self> {
        Rc::new(Self { needs: RefCell::default(), random: random.into(), now_ms: Cell::new(0) })
    }

    async fn meet(&self, need: Need) -> Reply {
        let (sender, receiver) = oneshot::channel();
        self.needs.borrow_mut().push((need, sender));
        receiver.await.unwrap_or(Err(Fault::Late))
    }
}

impl calls::Objects for &Io {
    async fn send<T: DeserializeOwned>(
        &self,
        (class, name): (Class, &str),
        message: &impl Serialize,
    ) -> Result<Answer<T>, Fault> {
        read(self.meet(Need::Send(class, name.into(), json(message))).await)
    }

    async fn sleep(&self, ms: u64) {
        _ = self.meet(Need::Sleep(ms)).await;
    }

    fn random(&self) -> u64 {
        self.random.borrow_mut().u64(..)
    }
}

impl Connection for Io {
    fn dialect(&self) -> Dialect {
        Dialect::Sqlite
    }

    async fn run(&self, statements: Vec<Statement>) -> Vec<database::Reply> {
        let lost = statements.iter().map(|_| Err(fault("the connection was lost"))).collect();
        self.meet(Need::Query(statements))
            .await
            .map_or(lost, |replies| serde_json::from_slice(&replies).expect("it has one form"))
    }
}

/// A fetch that is under way.
pub struct Task {
    pub sent: Sent,
    pub io: Rc<Io>,
    pub future: RefCell<Option<Pin<Box<dyn Future<Output = Answered>>>>>,
}

/// A task, and the one of its needs that an event is to meet.
pub struct Waiter(Rc<Task>, oneshot::Sender<Reply>);

impl Waiter {
    pub fn restores(&self) -> u64 {
        self.0.sent.restores
    }
}

impl World<'_> {
    pub(crate) fn resume(&mut self, Waiter(task, sender): Waiter, reply: Reply) {
        if sender.send(reply).is_ok() {
            self.poll_task(&task);
        }
    }

    pub(crate) fn poll_task(&mut self, task: &Rc<Task>) {
        let Some(mut future) = task.future.take() else { return };
        task.io.now_ms.set(self.now_ms);
        match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answered) => self.answered(&task.sent, answered),
            Poll::Pending => _ = task.future.replace(Some(future)),
        }
        for (need, sender) in task.io.needs.take() {
            let waiter = Waiter(Rc::clone(task), sender);
            match need {
                Need::Sleep(ms) => self.after(ms, Event::Resume(waiter, Ok(Vec::new()))),
                Need::Query(statements) => {
                    let ms = self.one_way_ms();
                    self.after(ms, Event::Query(statements, waiter));
                }
                Need::Send(class, name, body) => {
                    self.post(Letter { class, name, body, reply_to: ReplyTo::Task(waiter) })
                }
            }
        }
    }
}
