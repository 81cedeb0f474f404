//! A [`Connection`] whose statements JavaScript runs between two steps. An executor would not do: in a Worker, a future that it
//! held would die with its request, and one that was stopped at the CPU limit would leave it broken.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use edgeflake::service::database::{Connection, Dialect, Reply, Statement};

#[derive(Clone)]
pub struct Relay {
    dialect: Dialect,
    statements: Rc<Cell<Vec<Statement>>>,
    replies: Rc<Cell<Option<Vec<Reply>>>>,
}

impl Relay {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, statements: Rc::default(), replies: Rc::default() }
    }

    pub fn start<T, Work: Future<Output = T> + 'static>(self, work: impl FnOnce(Self) -> Work) -> Relayed<T> {
        Relayed { future: Box::pin(work(self.clone())), relay: self, outcome: None }
    }
}

impl Connection for Relay {
    fn dialect(&self) -> Dialect {
        self.dialect
    }

    async fn run(&self, statements: Vec<Statement>) -> Vec<Reply> {
        self.statements.set(statements);
        self.replies.set(None);
        poll_fn(|_| self.replies.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

/// Work that waits for nothing but its relay.
pub struct Relayed<T> {
    relay: Relay,
    future: Pin<Box<dyn Future<Output = T>>>,
    pub outcome: Option<T>,
}

impl<T> Relayed<T> {
    /// Runs it up to its next statements, or to its outcome.
    pub fn step(&mut self, replies: Vec<Reply>) -> Vec<Statement> {
        self.relay.replies.set(Some(replies));
        if let Poll::Ready(outcome) = self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            self.outcome = Some(outcome);
        }
        self.relay.statements.take()
    }
}
