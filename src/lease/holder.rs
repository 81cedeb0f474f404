//! One isolate's or one client's side: serves calls from its leases, and says when to fetch more.
//!
//! A host drives each call like this, and owns every timer and fetch:
//!
//! ```text
//! call = holder.begin(count)
//! loop:
//!     state = holder.poll(call)
//!     if ask = holder.ask(): send it in the background, then holder.granted(…) or holder.failed(…)
//!     return on Ready or Failed; sleep on Sleep
//! ```
//!
//! Calls poll rather than wait on each other, since in a Worker one request's future dies with that request.

use std::collections::BTreeMap;

use super::demand::Demand;
use super::fetching::{Fetching, Pending};
use super::hand::{Hand, Need};
use super::time::HolderClock;
use super::{Ask, Grant, Lease, MAX_COUNT, PROTOCOL, QUICK_MS, STANDING_MS, span};
use crate::layout::Tick;
use crate::run::Run;
use crate::{Error, Layout, error};

/// The longest that a call waits for the registry.
const PATIENCE_MS: u64 = 3000;
/// The longest that a call takes in all: that, then its batch's place in the queue, then the batch's own ticks.
const LONGEST_CALL_MS: u64 = 2 * PATIENCE_MS + STANDING_MS;
/// The longest sleep between two polls of a waiting call.
const MAX_POLL_MS: u64 = 50;
/// A batch of more than this many ticks' worth pays for its own round trip, and is no sign of steady demand.
const STEADY_TICKS: u64 = 4;
/// Waiting calls are joined into one ask up to this much of a node's time.
const JOINED_MS: u64 = 250;
/// How long to go without asking in the background after the registry had no room for a standing or a busy lease.
/// The first also spaces out asks that are only for the time.
const NO_STANDING_MS: u64 = 1000;
const NO_BUSY_MS: u64 = 125;

/// Mints IDs from memory, under leases.
#[derive(Debug)]
pub struct Holder {
    /// `None` until the layout is known.
    hand: Option<Hand>,
    clock: HolderClock,
    demand: Demand,
    fetching: Fetching,
    /// The greatest ID handed out.
    last_id: u64,
    /// Calls that no lease in hand could serve, oldest first. A call may die unannounced, so entries expire.
    waiting: BTreeMap<u64, Waiter>,
    next_ticket: u64,
    background_from_ms: u64,
    /// When the ask that last told the time was sent.
    time_asked_ms: u64,
    /// IDs seem to be far ahead, which a new reading of the registry's time may show to be wrong.
    doubts_time: bool,
    /// Whether the latest call came without a token, and so who pays for a fetch in the background.
    latest_anonymous: bool,
    last_failure: Option<Error>,
}

#[derive(Debug)]
struct Waiter {
    count: u64,
    floor: u64,
    anonymous: bool,
    deadline_ms: u64,
    outcome: Option<Result<Run, Error>>,
}

/// One request for IDs, from [`Holder::begin`] until a poll ends it.
#[derive(Debug)]
pub struct Call {
    count: u64,
    /// The greatest ID handed out before the call began.
    floor: u64,
    anonymous: bool,
    began_ms: u64,
    wake_ms: u64,
    ticket: Option<u64>,
    /// IDs that are the call's, and wait only to come within the lead.
    minted: Option<Run>,
}

impl Call {
    /// Whether it has had to wait for the registry.
    pub fn waited(&self) -> bool {
        self.ticket.is_some()
    }
}

/// The state of a [`Call`].
#[derive(Debug)]
pub enum Poll {
    /// All of its IDs.
    Ready(Run),
    /// None of them.
    Failed(Error),
    /// Poll again after this many milliseconds, or when a fetch ends.
    Sleep(u64),
}

/// Why a fetch brought no grant.
#[derive(Debug)]
pub enum Failure {
    /// The registry was not reached. Calls go on waiting, and the holder asks again.
    Transient(Error),
    /// Asking again at once would not help. The calls that the ask was for fail with this error.
    Refused(Error),
}

impl Holder {
    /// A holder with no leases. It takes its layout from the first grant unless given one. `seed` must be random.
    pub fn new(layout: Option<Layout>, seed: u64) -> Self {
        Self {
            hand: layout.map(Hand::new),
            clock: HolderClock::default(),
            demand: Demand::default(),
            fetching: Fetching::new(seed),
            last_id: 0,
            waiting: BTreeMap::new(),
            next_ticket: 0,
            background_from_ms: 0,
            time_asked_ms: 0,
            doubts_time: false,
            latest_anonymous: false,
            last_failure: None,
        }
    }

    /// A whole call, if it needs no waiting. `count` is from 1 to [`MAX_COUNT`], here and in [`begin`](Self::begin).
    #[inline]
    pub fn mint_now(&mut self, count: u64, anonymous: bool, host_unix_ms: u64) -> Option<Run> {
        let now_ms = self.clock.observe(host_unix_ms);
        let need = Need { wait_ticks: 0, ..self.need(count, self.last_id)? };
        let run = self.hand.as_mut()?.take(need)?;
        self.record(count, anonymous, now_ms);
        self.last_id = run.last_id();
        Some(run)
    }

    /// Starts a call for `count` IDs.
    pub fn begin(&mut self, count: u64, anonymous: bool, host_unix_ms: u64) -> Call {
        let now_ms = self.clock.observe(host_unix_ms);
        self.record(count, anonymous, now_ms);
        Call { count, floor: self.last_id, anonymous, began_ms: now_ms, wake_ms: now_ms, ticket: None, minted: None }
    }

    /// Moves a call on. `slept` says that the whole of its last [`Poll::Sleep`] has passed.
    pub fn poll(&mut self, call: &mut Call, slept: bool, host_unix_ms: u64) -> Poll {
        self.clock.observe(host_unix_ms);
        let now_ms = self.clock.reach(if slept { call.wake_ms } else { 0 });
        let minted = match call.minted.take() {
            Some(run) => Some(Ok(run)),
            None => self.find_ids(call, now_ms),
        };
        let sleep_ms = match minted {
            Some(Err(error)) => return Poll::Failed(error),
            Some(Ok(run)) => match self.ms_beyond_lead(run.last_id()) {
                0 => {
                    self.last_id = self.last_id.max(run.last_id());
                    return Poll::Ready(run);
                }
                early_ms if now_ms + early_ms > call.began_ms + LONGEST_CALL_MS => {
                    return Poll::Failed(self.unavailable(early_ms));
                }
                early_ms => {
                    call.minted = Some(run);
                    early_ms
                }
            },
            None => ((now_ms - call.began_ms) / 4).clamp(1, MAX_POLL_MS).min(call.began_ms + PATIENCE_MS - now_ms),
        };
        call.wake_ms = now_ms + sleep_ms;
        Poll::Sleep(sleep_ms)
    }

    /// The call's IDs or its error, or `None` while it waits.
    fn find_ids(&mut self, call: &mut Call, now_ms: u64) -> Option<Result<Run, Error>> {
        let deadline_ms = call.began_ms + PATIENCE_MS;
        let waiter = call.ticket.and_then(|ticket| self.waiting.get_mut(&ticket));
        let mut outcome = waiter.and_then(|waiter| waiter.outcome.take());
        if outcome.is_none() {
            outcome = self.need(call.count, call.floor).and_then(|need| self.hand.as_mut()?.take(need)).map(Ok);
        }
        let early_ms = self.ms_beyond_lead(call.floor);
        // Either clock may have moved since the last grant, so no call is refused as early on an older reading.
        let doubtful = now_ms + early_ms >= deadline_ms && early_ms > QUICK_MS && self.time_asked_ms <= call.began_ms;
        self.doubts_time |= doubtful;
        if outcome.is_none() && now_ms + if doubtful { 0 } else { early_ms } >= deadline_ms {
            outcome = Some(Err(self.unavailable(early_ms)));
        }
        match (&outcome, call.ticket) {
            (Some(_), Some(ticket)) => _ = self.waiting.remove(&ticket),
            // Until its floor is near the lead, the registry would give it nothing that it could use.
            (None, None) if early_ms <= QUICK_MS => {
                let (count, floor, anonymous) = (call.count, call.floor, call.anonymous);
                self.waiting.insert(self.next_ticket, Waiter { count, floor, anonymous, deadline_ms, outcome: None });
                call.ticket = Some(self.next_ticket);
                self.next_ticket += 1;
            }
            _ => {}
        }
        outcome
    }

    /// Whether [`ask`](Self::ask) may have something to send. Cheap enough for every call.
    #[inline]
    pub fn may_want_lease(&mut self, host_unix_ms: u64) -> bool {
        let now_ms = self.clock.observe(host_unix_ms);
        self.fetching.may_ask(now_ms)
            && (!self.waiting.is_empty() || now_ms >= self.background_from_ms && self.wants(now_ms) != (0, 0))
    }

    /// The ask to send now, if any.
    pub fn ask(&mut self, host_unix_ms: u64) -> Option<Ask> {
        if !self.may_want_lease(host_unix_ms) {
            return None;
        }
        let now_ms = self.clock.observe(host_unix_ms);
        // An outcome outlives its deadline for a while, in case its call is only slow to wake.
        while let Some(oldest) =
            self.waiting.first_entry().filter(|entry| entry.get().deadline_ms + PATIENCE_MS < now_ms)
        {
            oldest.remove();
        }

        let joined = |hand: &Hand| hand.packing.sequence_count().saturating_mul(span(&hand.packing, JOINED_MS));
        let limit = self.hand.as_ref().map_or(10_000, joined).min(MAX_COUNT);
        let (mut count, mut floor, mut covers_below, mut anonymous) = (0, None, 0, true);
        for (ticket, waiter) in self.waiting.iter().filter(|(_, waiter)| waiter.is_waiting(now_ms)) {
            if count > 0 && count + waiter.count > limit {
                break;
            }
            (count, floor, covers_below) = (count + waiter.count, floor.max(Some(waiter.floor)), ticket + 1);
            anonymous &= waiter.anonymous;
        }
        let (standing, busy) = self.wants(now_ms);
        if count == 0 {
            anonymous = self.latest_anonymous;
            if now_ms < self.background_from_ms || (standing, busy) == (0, 0) {
                return None;
            }
        }
        if anonymous && !self.fetching.anonymous_may_ask(now_ms) {
            return None;
        }
        let from_tick = self.hand.as_ref().map_or(0, |hand| hand.packing.tick_of(floor.unwrap_or(self.last_id)) + 1);
        let id = self.fetching.sent(Pending { id: 0, sent_ms: now_ms, covers_below, standing, busy }, anonymous);
        Some(Ask { protocol: PROTOCOL, id, count, standing, busy, from_tick, anonymous })
    }

    /// Takes in the answer to the ask `ask_id`, however late, and serves the calls that wait.
    pub fn granted(&mut self, ask_id: u64, grant: Grant, host_unix_ms: u64) {
        let layout = match self.check(ask_id, &grant) {
            Ok(layout) => layout,
            Err(failure) => return self.failed(ask_id, failure, host_unix_ms),
        };
        let now_ms = self.clock.observe(host_unix_ms);
        let Some(ask) = self.fetching.answered(ask_id) else { return };
        self.background_from_ms = match (&grant.standing, &grant.busy) {
            _ if self.doubts_time => now_ms + NO_STANDING_MS,
            (None, _) if ask.standing > 0 => now_ms + NO_STANDING_MS,
            (_, None) if ask.busy > 0 => now_ms + NO_BUSY_MS,
            _ => 0,
        };
        let hand = self.hand.get_or_insert_with(|| Hand::new(layout));
        let (now, reference_unix_ms) = (hand.packing.tick_near(grant.now_unix_ms), grant.now_unix_ms);
        if let Err(error) = hand.accept(grant, ask.standing, now) {
            self.last_failure = Some(error);
            return self.fetching.back_off(now_ms, 0);
        }
        if ask.sent_ms >= self.time_asked_ms {
            self.clock.synchronize(ask.sent_ms, reference_unix_ms);
            (self.time_asked_ms, self.doubts_time) = (ask.sent_ms, false);
        }
        self.fetching.succeeded();
        self.last_failure = None;

        // Served here and in order, so that no later call can take the IDs that were fetched for them.
        let (Some(need), Some(hand)) = (self.need(0, 0), &mut self.hand) else { return };
        for (ticket, waiter) in self.waiting.iter_mut().filter(|(_, waiter)| waiter.is_waiting(now_ms)) {
            let asked_in = (*ticket < ask.covers_below).then_some(ask.id);
            waiter.outcome = hand.take(Need { count: waiter.count, floor: waiter.floor, asked_in, ..need }).map(Ok);
        }
    }

    fn check(&self, ask_id: u64, grant: &Grant) -> Result<Layout, Failure> {
        if grant.id != ask_id {
            return Err(Failure::Transient(error!(
                Unavailable,
                "the answer was to another request; is it being cached?"
            )));
        }
        let layout: Layout = grant.layout.parse().map_err(Failure::Refused)?;
        layout.check_mintable().map_err(Failure::Refused)?;
        match &self.hand {
            Some(hand) if hand.layout != layout => Err(Failure::Refused(error!(
                ConfigInvalid,
                "the registry's LAYOUT is {layout}, and this holder's is {}; they must be the same", hand.layout
            ))),
            _ => Ok(layout),
        }
    }

    /// Takes in that the ask `ask_id` will bring no grant.
    pub fn failed(&mut self, ask_id: u64, failure: Failure, host_unix_ms: u64) {
        let now_ms = self.clock.observe(host_unix_ms);
        let Some(ask) = self.fetching.answered(ask_id) else { return };
        let (Failure::Transient(error) | Failure::Refused(error)) = &failure;
        self.fetching.back_off(now_ms, error.retry_after_ms().unwrap_or(0));
        self.last_failure = Some(error.clone());
        if let Failure::Refused(error) = failure {
            for (_, waiter) in self.waiting.range_mut(..ask.covers_below) {
                waiter.outcome.get_or_insert_with(|| Err(error.clone()));
            }
        }
    }

    /// The leases in hand, for diagnostics.
    pub fn leases(&self) -> impl Iterator<Item = &Lease> {
        self.hand.iter().flat_map(Hand::leases)
    }

    /// How far the latest ID is ahead of the registry's time.
    pub fn lead_ms(&self) -> u64 {
        let latest = |hand: &Hand| hand.packing.unix_ms_of(hand.packing.tick_of(self.last_id));
        self.hand.as_ref().map_or(0, latest).saturating_sub(self.clock.reference_unix_ms())
    }

    /// The greatest ID handed out.
    pub fn last_id(&self) -> u64 {
        self.last_id
    }

    #[inline]
    fn need(&self, count: u64, floor: u64) -> Option<Need> {
        let hand = self.hand.as_ref()?;
        let (now, wait_ticks) = (self.now(hand), span(&hand.packing, QUICK_MS));
        Some(Need { count, floor, now, wait_ticks, desperate: self.fetching.is_failing(), asked_in: None })
    }

    #[inline]
    fn now(&self, hand: &Hand) -> Tick {
        hand.packing.tick_near(self.clock.reference_unix_ms())
    }

    #[inline]
    fn wants(&self, now_ms: u64) -> (u64, u64) {
        let Some(hand) = self.hand.as_ref().filter(|_| !self.doubts_time) else { return (1, 0) };
        hand.wants(self.now(hand).max(hand.packing.tick_of(self.last_id)), self.demand.per_second(now_ms))
    }

    #[inline]
    fn record(&mut self, count: u64, anonymous: bool, now_ms: u64) {
        self.latest_anonymous = anonymous;
        if count <= self.hand.as_ref().map_or(4096, |hand| hand.packing.sequence_count()) * STEADY_TICKS {
            self.demand.record(count, now_ms);
        }
    }

    /// How long until `id` may be handed out.
    fn ms_beyond_lead(&self, id: u64) -> u64 {
        let Some(hand) = self.hand.as_ref().filter(|_| id > 0) else { return 0 };
        let from_tick = hand.packing.tick_of(id).saturating_sub(hand.lead_ticks);
        hand.packing.unix_ms_of(from_tick).saturating_sub(self.clock.reference_unix_ms())
    }

    fn unavailable(&self, early_ms: u64) -> Error {
        let error = match &self.last_failure {
            _ if early_ms > QUICK_MS => {
                error!(Unavailable, "the clock jumped, and IDs ran {early_ms} ms past the lead; retry")
            }
            Some(cause) => error!(Unavailable, "no lease came from the registry within 3 s: {cause}"),
            None => error!(Unavailable, "no lease came from the registry within 3 s; retry"),
        };
        error.retry_after(early_ms.max(1000))
    }
}

impl Waiter {
    fn is_waiting(&self, now_ms: u64) -> bool {
        self.outcome.is_none() && now_ms < self.deadline_ms
    }
}
