//! One isolate's or one client's side: serves calls from its leases, and says when to fetch more.

use std::collections::VecDeque;

use super::demand::Demand;
use super::fetching::Pending;
use super::hand::{Hand, Need, Usage, Wants};
use super::queue::{Failure, PATIENCE_MS, Progress, Queue, Ticket};
use super::{Ask, Grant, Lease, MAX_COUNT, PROTOCOL, QUICK_MS, SHORT_MS, span};
use crate::layout::Tick;
use crate::run::Run;
use crate::{Error, Layout, error};

/// The longest that a call takes in all: the wait for the registry, its batch's place in line, and the batch's own ticks.
const LONGEST_CALL_MS: u64 = 2 * PATIENCE_MS + SHORT_MS;
/// A batch of more than this many ticks' worth pays for its own round trip, and is no sign of steady demand.
const STEADY_TICKS: u64 = 4;
/// Waiting calls are joined into one ask up to this much of a node's time, or this many IDs until the layout is known.
const JOINED_MS: u64 = 250;
const FIRST_JOINED_IDS: u64 = 10_000;
/// How long to go without asking in the background after a grant that left a standing or a busy lease still wanted.
const NO_STANDING_MS: u64 = 1000;
const NO_BUSY_MS: u64 = 125;
/// The outage that a long lease outlasts, with a little to spare, and the longest pause between calls that it allows for.
const OUTAGE_MS: u64 = 245_000;
const MAX_GAP_MS: u64 = 240_000;
/// A long lease is renewed at the latest with this much left, plus a random part of the spread, so that holders that
/// started together do not come back together. That is every 216 to 300 s, or at most 400 times a day.
const RENEW_LONG_MS: u64 = 300_000;
const RENEW_SPREAD_MS: u64 = 84_000;
/// While it is [`Overrun`], IDs move on by one tick in this many.
const OVERRUN_SLOWDOWN: u64 = 8;

/// Mints IDs from memory, under leases. It is driven as `queue.rs` describes.
#[derive(Debug)]
pub struct Holder {
    queue: Queue,
    /// `None` until the layout is known.
    hand: Option<Hand>,
    demand: Demand,
    /// The greatest ID handed out.
    last_id: u64,
    /// Calls that have their IDs, and wait only for them to come within the lead. Lowest first.
    minted: VecDeque<Minted>,
    /// Calls that were waiting only to be [ready](Self::is_ready).
    readied: Vec<Ticket>,
    stays_ready: bool,
    renew_long_ms: u64,
    background_from_ms: u64,
    /// When the ask that last told the time was sent.
    time_asked_ms: u64,
    overrun: Option<Overrun>,
    /// Whether the latest call came without a token, and so who pays for a fetch in the background.
    latest_anonymous: bool,
}

#[derive(Debug)]
struct Minted {
    ticket: Ticket,
    began_ms: u64,
    run: Run,
}

/// The host's clock jumped ahead within a long lease, and IDs followed it before the registry's time showed that. They
/// must go on rising, and waiting for the true time could take minutes, so they creep on until it has caught up.
#[derive(Debug)]
struct Overrun {
    reached: Tick,
    noticed: Tick,
}

impl Holder {
    /// A holder with no leases, whose IDs will all be above `floor`. It takes its layout from the first grant unless given
    /// one. `seed` must be random.
    pub fn new(layout: Option<Layout>, floor: u64, seed: u64) -> Self {
        let mut queue = Queue::new(seed);
        Self {
            renew_long_ms: RENEW_LONG_MS + queue.fetching.random.below(RENEW_SPREAD_MS),
            queue,
            hand: layout.map(Hand::new),
            demand: Demand::default(),
            last_id: floor,
            minted: VecDeque::new(),
            readied: Vec::new(),
            stays_ready: false,
            background_from_ms: 0,
            time_asked_ms: 0,
            overrun: None,
            latest_anonymous: false,
        }
    }

    /// A whole call for 1 to [`MAX_COUNT`] IDs, unless it must [`join`](Self::join): to wait, or so that a poll fetches a
    /// lease.
    #[inline]
    pub fn mint_now(&mut self, count: u64, anonymous: bool, host_unix_ms: u64) -> Option<Run> {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        if self.may_want_lease(now_ms) {
            return None;
        }
        self.mint(self.need(count, self.last_id)?, anonymous, now_ms)
    }

    /// One ID from the leases in hand, for a caller that can neither wait nor fetch.
    pub fn mint_in_hand(&mut self, host_unix_ms: u64) -> Option<Run> {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        let mut need = self.need(1, self.last_id)?;
        if self.stays_ready {
            need.latest = need.latest.max(need.earliest + self.hand.as_ref()?.ready_ticks());
        }
        self.mint(need, false, now_ms)
    }

    /// Whether [`mint_in_hand`](Self::mint_in_hand) can give 100 IDs at any moment of the next 10 s, and no lease is due.
    /// If not, a call for 0 IDs waits until it can.
    pub fn is_ready(&mut self, host_unix_ms: u64) -> bool {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        self.stays_ready = true;
        !self.may_want_lease(now_ms) && self.hand_is_ready()
    }

    /// Queues a call for up to [`MAX_COUNT`] IDs.
    pub fn join(&mut self, count: u64, anonymous: bool, host_unix_ms: u64) -> Ticket {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        self.record(count, anonymous, now_ms);
        self.queue.join(count, self.last_id, anonymous, host_unix_ms)
    }

    /// Moves every call on. `woke_ms` is the `at_ms` of a timer that has fired, or 0. A call for 0 IDs gets no run.
    pub fn poll(&mut self, woke_ms: u64, host_unix_ms: u64) -> Progress<Option<Run>, Ask> {
        let now_ms = self.queue.advance(woke_ms, host_unix_ms);
        self.serve(None);
        let mut served: Vec<_> = self.readied.drain(..).map(|ticket| (ticket, None)).collect();
        served.reserve(self.minted.len());
        while self.minted.front().is_some_and(|first| self.ms_beyond_lead(first.run.last_id()) == 0)
            && let Some(Minted { ticket, run, .. }) = self.minted.pop_front()
        {
            self.last_id = self.last_id.max(run.last_id());
            served.push((ticket, Some(run)));
        }
        if let Some(early_ms) = self.queue.waiting.front().and_then(|oldest| self.ms_too_early(oldest.floor)) {
            self.queue.last_failure = Some(jumped(early_ms));
        }
        self.queue.expire("lease came from the registry");
        let in_use = !(served.is_empty() && self.queue.waiting.is_empty());
        let ask = if in_use { self.ask(now_ms) } else { None };
        let due_in_ms = self.minted.front().map(|first| self.ms_beyond_lead(first.run.last_id()));
        self.queue.progress(served, ask, due_in_ms)
    }

    /// Mints for each waiting call that the leases in hand suit, oldest first. `answered` is an ask just granted.
    fn serve(&mut self, answered: Option<Pending>) {
        let Some(need) = self.need(0, 0) else { return };
        // Where one call does not fit, no later call as large will.
        let (mut index, mut least_unserved, is_ready) = (0, u64::MAX, self.stays_ready && self.hand_is_ready());
        while let Some(waiter) = self.queue.waiting.get(index).filter(|_| least_unserved > 1 || is_ready) {
            let (ticket, count, floor, began_ms) = (waiter.ticket, waiter.count, waiter.floor, waiter.began_ms);
            let asked_in = answered.filter(|ask| ticket < ask.covers_below).map(|ask| ask.id);
            let hand = self.hand.as_mut().filter(|_| (1..least_unserved).contains(&count));
            // IDs a little past the lead are quicker to wait out than to fetch.
            let run = hand.and_then(|hand| {
                let latest = need.latest + span(&hand.packing, QUICK_MS);
                hand.take(Need { count, floor, asked_in, latest, ..need })
            });
            if let Some(run) = run {
                let place = self.minted.partition_point(|other| other.run.last_id() < run.last_id());
                self.minted.insert(place, Minted { ticket, began_ms, run });
            } else if count == 0 && is_ready {
                self.readied.push(ticket);
            } else {
                least_unserved = if count > 0 { least_unserved.min(count) } else { least_unserved };
                index += 1;
                continue;
            }
            self.queue.waiting.remove(index);
        }
    }

    /// Cheap enough for every call.
    #[inline]
    fn may_want_lease(&self, now_ms: u64) -> bool {
        self.queue.fetching.may_ask(now_ms)
            && (!self.queue.waiting.is_empty() || now_ms >= self.background_from_ms && self.wants(now_ms).any())
    }

    fn ask(&mut self, now_ms: u64) -> Option<Ask> {
        if !self.may_want_lease(now_ms) {
            return None;
        }
        let joined = |hand: &Hand| hand.packing.sequence_count().saturating_mul(span(&hand.packing, JOINED_MS));
        let limit = self.hand.as_ref().map_or(FIRST_JOINED_IDS, joined).min(MAX_COUNT);
        let (mut count, mut floor, mut covers_below, mut anonymous) = (0, None, 0, true);
        // Until a call's floor is near the lead, the registry would give it nothing that it could use.
        for waiter in self.queue.waiting.iter().take_while(|waiter| self.ms_too_early(waiter.floor).is_none()) {
            if count > 0 && count + waiter.count > limit {
                break;
            }
            (count, floor, covers_below) = (count + waiter.count, Some(waiter.floor), waiter.ticket + 1);
            anonymous &= waiter.anonymous;
        }
        // Either clock may have moved since the last grant, so no call is refused as early on an older reading.
        let doubts_time = self.queue.waiting.back().is_some_and(|newest| {
            self.time_asked_ms <= newest.began_ms
                && self.ms_too_early(newest.floor).is_some_and(|ms| ms > PATIENCE_MS / 2)
        });
        let wants = self.wants(now_ms);
        if count == 0 {
            anonymous = self.latest_anonymous;
            if now_ms < self.background_from_ms || !(wants.any() || doubts_time) {
                return None;
            }
        }
        if anonymous && !self.queue.fetching.anonymous_may_ask(now_ms) {
            return None;
        }
        let from_tick = self.hand.as_ref().map_or(0, |hand| hand.packing.tick_of(floor.unwrap_or(self.last_id)) + 1);
        let (Wants { standing, span_ms, busy, .. }, follows) = (wants, wants.follows.cloned());
        let pending = Pending { id: 0, sent_ms: now_ms, covers_below, count, standing, busy };
        let id = self.queue.fetching.sent(pending, anonymous);
        Some(Ask { protocol: PROTOCOL, id, count, standing, busy, from_tick, span_ms, follows, anonymous })
    }

    /// Takes in the answer to the ask `ask_id`, however late. The next poll gives the calls that it has served.
    pub fn granted(&mut self, ask_id: u64, grant: Grant, host_unix_ms: u64) {
        let layout = match self.check(ask_id, &grant) {
            Ok(layout) => layout,
            Err(failure) => return self.failed(ask_id, failure, host_unix_ms),
        };
        let now_ms = self.queue.clock.observe(host_unix_ms);
        let Some(ask) = self.queue.fetching.answered(ask_id) else { return };
        let hand = self.hand.get_or_insert_with(|| Hand::new(layout));
        let (reference_unix_ms, lacks_busy) = (grant.now_unix_ms, ask.busy > 0 && grant.busy.is_none());
        let lacks_standing = ask.standing > 0 && grant.standing.is_none();
        if let Err(error) = hand.accept(grant, ask.standing, hand.packing.tick_near(reference_unix_ms)) {
            return self.queue.failed(0, Failure::Transient(error), now_ms);
        }
        let reached = hand.packing.tick_of(self.last_id);
        if ask.sent_ms >= self.time_asked_ms {
            self.queue.clock.synchronize(ask.sent_ms, reference_unix_ms);
            self.time_asked_ms = ask.sent_ms;
        }
        let is_ahead = self.ms_too_early(self.last_id).is_some_and(|ms| ms > PATIENCE_MS / 2);
        let now = self.need(0, 0).map_or(0, |need| need.now);
        if is_ahead {
            self.overrun = Some(Overrun { reached, noticed: now });
        } else if let Some(Overrun { noticed, .. }) = &mut self.overrun {
            // Time may have been set back again, and the creep must not stand still until it returns.
            *noticed = now.min(*noticed);
        }
        self.background_from_ms = match () {
            _ if lacks_standing || self.is_overrun() => now_ms + NO_STANDING_MS,
            _ if lacks_busy => now_ms + NO_BUSY_MS,
            _ => 0,
        };
        self.queue.succeeded();
        // Served here and in order, so that no later call can take the IDs that were fetched for them.
        self.minted.reserve(self.queue.waiting.len());
        self.serve(Some(ask));
        while let Some(index) = self.minted.iter().rposition(|call| self.would_hang(call, now_ms))
            && let Some(Minted { ticket, run, .. }) = self.minted.remove(index)
        {
            self.queue.refused.push((vec![ticket], jumped(self.ms_beyond_lead(run.last_id()))));
        }
    }

    fn would_hang(&self, call: &Minted, now_ms: u64) -> bool {
        let early_ms = self.ms_beyond_lead(call.run.last_id());
        early_ms > 0 && now_ms + early_ms > call.began_ms + LONGEST_CALL_MS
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
        let now_ms = self.queue.clock.observe(host_unix_ms);
        if let Some(ask) = self.queue.fetching.answered(ask_id) {
            self.queue.failed(ask.covers_below, failure, now_ms);
        }
    }

    /// Whether a call is still without its IDs, for diagnostics.
    pub fn is_waiting(&self, ticket: Ticket) -> bool {
        self.queue.waiting.binary_search_by_key(&ticket, |waiter| waiter.ticket).is_ok()
    }

    /// The leases in hand, for diagnostics.
    pub fn leases(&self) -> impl Iterator<Item = &Lease> {
        self.hand.iter().flat_map(Hand::leases)
    }

    /// How far the latest ID is ahead of the registry's time, or 0 before that time is known.
    pub fn lead_ms(&self) -> u64 {
        let latest = |hand: &Hand| hand.packing.unix_ms_of(hand.packing.tick_of(self.last_id));
        let hand = self.hand.as_ref().filter(|_| self.time_asked_ms > 0);
        hand.map_or(0, latest).saturating_sub(self.queue.clock.reference_unix_ms())
    }

    #[inline]
    fn mint(&mut self, need: Need, anonymous: bool, now_ms: u64) -> Option<Run> {
        let run = self.hand.as_mut()?.take(need)?;
        self.record(need.count, anonymous, now_ms);
        self.last_id = run.last_id();
        Some(run)
    }

    /// That of a call that will not wait.
    #[inline]
    fn need(&self, count: u64, floor: u64) -> Option<Need> {
        let hand = self.hand.as_ref()?;
        let now = hand.packing.tick_near(self.queue.clock.reference_unix_ms());
        let creep = |Overrun { reached, noticed }: &Overrun| reached + now.saturating_sub(*noticed) / OVERRUN_SLOWDOWN;
        let latest = self.overrun.as_ref().map_or(now, creep).max(now) + hand.lead_ticks;
        let earliest = now + hand.packing.ticks_in(self.queue.clock.likely_lag_ms()).min(hand.lead_ticks / 2);
        Some(Need { count, floor, now, earliest, latest, desperate: self.queue.fetching.is_failing(), asked_in: None })
    }

    fn is_overrun(&self) -> bool {
        self.need(0, 0).zip(self.hand.as_ref()).is_some_and(|(need, hand)| need.latest > need.now + hand.lead_ticks)
    }

    fn hand_is_ready(&self) -> bool {
        self.need(0, self.last_id).zip(self.hand.as_ref()).is_some_and(|(need, hand)| hand.is_ready(need))
    }

    #[inline]
    fn wants(&self, now_ms: u64) -> Wants<'_> {
        let Some(hand) = &self.hand else { return Wants::FIRST };
        let now = hand.packing.tick_near(self.queue.clock.reference_unix_ms());
        hand.wants(Usage {
            now,
            position: now.max(hand.packing.tick_of(self.last_id)),
            ids_per_second: self.demand.per_second(now_ms),
            // A lease is renewed only by a call, so what is left must last until the next one, and through an outage then.
            renew_long_ms: self.renew_long_ms.max(OUTAGE_MS + self.demand.gap_ms(now_ms).min(MAX_GAP_MS)),
            stays_ready: self.stays_ready,
        })
    }

    #[inline]
    fn record(&mut self, count: u64, anonymous: bool, now_ms: u64) {
        self.latest_anonymous = anonymous;
        if count <= self.hand.as_ref().map_or(FIRST_JOINED_IDS, |hand| hand.packing.sequence_count() * STEADY_TICKS) {
            self.demand.record(count, now_ms);
        }
    }

    /// How long until `id` may be handed out.
    fn ms_beyond_lead(&self, id: u64) -> u64 {
        let Some((need, hand)) = self.need(0, 0).zip(self.hand.as_ref()) else { return 0 };
        let tick = hand.packing.tick_of(id);
        if tick <= need.latest {
            return 0;
        }
        let due = tick - hand.lead_ticks;
        let crept = |Overrun { reached, noticed }: &Overrun| noticed + due.saturating_sub(*reached) * OVERRUN_SLOWDOWN;
        let due = self.overrun.as_ref().map_or(due, crept).min(due);
        hand.packing.unix_ms_of(due).saturating_sub(self.queue.clock.reference_unix_ms())
    }

    /// The same, if it is too long for a lease to be asked for above `id`.
    fn ms_too_early(&self, id: u64) -> Option<u64> {
        Some(self.ms_beyond_lead(id)).filter(|ms| *ms > QUICK_MS)
    }
}

fn jumped(early_ms: u64) -> Error {
    error!(Unavailable, "the clock jumped, and IDs ran {early_ms} ms past the lead; retry")
        .retry_after(early_ms.max(1000))
}
