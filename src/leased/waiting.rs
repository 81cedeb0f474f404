//! The futures of the calls that wait on a holder or a counter. `lease/queue.rs` decides.
//!
//! Each call polls on a timer of its own, and waits for no fetch but one that it began: in a Worker, a future of another
//! request may never be woken.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use futures_util::future::{Either, select};

use super::Supplier;
use crate::lease::{Ask, Counter, Failure, Grant, Holder, Progress, RangeAsk, Taken, Ticket};
use crate::run::Run;
use crate::{Clock, Error, SystemClock};

/// A holder or a counter.
pub trait Machine: Send + 'static {
    type Values: Send;
    type Ask;
    type Answer;

    fn ask_id(ask: &Self::Ask) -> u64;
    fn poll(&mut self, woke_ms: Option<u64>, unix_ms: u64) -> Progress<Self::Values, Self::Ask>;
    fn answer(&mut self, ask_id: u64, outcome: Result<Self::Answer, Failure>, unix_ms: u64);
}

macro_rules! machine {
    ($machine:ty, $values:ty, $ask:ty, $answer:ty) => {
        impl Machine for $machine {
            type Values = $values;
            type Ask = $ask;
            type Answer = $answer;

            fn ask_id(ask: &$ask) -> u64 {
                ask.id
            }

            fn poll(&mut self, woke_ms: Option<u64>, unix_ms: u64) -> Progress<$values, $ask> {
                self.poll(woke_ms, unix_ms)
            }

            fn answer(&mut self, ask_id: u64, outcome: Result<$answer, Failure>, unix_ms: u64) {
                self.answer(ask_id, outcome, unix_ms);
            }
        }
    };
}

machine!(Holder, Option<Run>, Ask, Grant);
machine!(Counter, u64, RangeAsk, Taken);

struct State<M: Machine> {
    machine: M,
    /// The calls that someone still waits for, and the outcomes that they have yet to fetch.
    calls: BTreeMap<Ticket, Option<Result<M::Values, Error>>>,
}

/// A machine that any number of tasks call.
pub struct Shared<M: Machine>(Mutex<State<M>>);

/// Forgets a call whose future is dropped.
struct Joined<'a, M: Machine>(&'a Shared<M>, Ticket);

impl<M: Machine> Drop for Joined<'_, M> {
    fn drop(&mut self) {
        self.0.lock().calls.remove(&self.1);
    }
}

impl<M: Machine> Shared<M> {
    pub fn new(machine: M) -> Arc<Self> {
        Arc::new(Self(Mutex::new(State { machine, calls: BTreeMap::new() })))
    }

    #[inline]
    fn lock(&self) -> MutexGuard<'_, State<M>> {
        self.0.lock().expect("a call that was cut off may have left the leases half counted")
    }

    /// Gives `work` the machine and the time.
    #[inline]
    pub fn with<T>(&self, work: impl FnOnce(&mut M, u64) -> T) -> T {
        let unix_ms = SystemClock::new().unix_ms();
        work(&mut self.lock().machine, unix_ms)
    }

    /// Queues a call with `join`, and polls until it has its outcome.
    pub async fn wait<F: Future<Output = Result<M::Answer, Failure>> + Send + 'static>(
        self: &Arc<Self>,
        supplier: &impl Supplier,
        join: impl FnOnce(&mut M, u64) -> Ticket,
        fetch: impl Fn(M::Ask) -> F,
    ) -> Result<M::Values, Error> {
        let joined = {
            let (unix_ms, mut state) = (SystemClock::new().unix_ms(), self.lock());
            let ticket = join(&mut state.machine, unix_ms);
            state.calls.insert(ticket, None);
            Joined(self, ticket)
        };
        let (mut woke_ms, mut own_fetch) = (None, None);
        loop {
            let (outcome, Progress { ask, wake, .. }) = self.poll(joined.1, woke_ms.take());
            if let Some(ask) = ask {
                let (shared, ask_id, fetched) = (Arc::clone(self), M::ask_id(&ask), fetch(ask));
                own_fetch = Some(supplier.spawn(Box::pin(async move {
                    let outcome = fetched.await;
                    shared.with(|machine, unix_ms| machine.answer(ask_id, outcome, unix_ms));
                })));
            }
            if let Some(outcome) = outcome {
                return outcome;
            }
            let wake = wake.expect("a machine sets a timer while any call waits");
            let timer = pin!(supplier.sleep(Duration::from_millis(wake.in_ms)));
            match own_fetch.take() {
                None => timer.await,
                Some(fetch) => match select(fetch, timer).await {
                    Either::Left(_) => continue,
                    Either::Right(((), fetch)) => own_fetch = Some(fetch),
                },
            }
            woke_ms = Some(wake.at_ms);
        }
    }

    /// Moves every call on, and gives the outcome of one.
    #[allow(clippy::type_complexity)]
    fn poll(
        &self,
        own: Ticket,
        woke_ms: Option<u64>,
    ) -> (Option<Result<M::Values, Error>>, Progress<M::Values, M::Ask>) {
        let (unix_ms, mut state) = (SystemClock::new().unix_ms(), self.lock());
        let mut progress = state.machine.poll(woke_ms, unix_ms);
        let mut settle = |ticket, outcome| _ = state.calls.entry(ticket).and_modify(|slot| *slot = Some(outcome));
        progress.served.drain(..).for_each(|(ticket, values)| settle(ticket, Ok(values)));
        for (tickets, error) in progress.refused.drain(..) {
            tickets.into_iter().for_each(|ticket| settle(ticket, Err(error.clone())));
        }
        (state.calls.get_mut(&own).and_then(Option::take), progress)
    }
}
