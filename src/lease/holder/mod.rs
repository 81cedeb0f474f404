//! One isolate's or one client's side: serves calls from its leases, and takes in what the registry grants.

mod asking;
mod counting;
mod demand;
mod leases;
mod taking;

use std::collections::VecDeque;
use std::ops::Range;

use asking::{RENEW_PERCENT, Wish};
use counting::Floor;
use demand::Demand;
use leases::{FEW_TICKS, Leases, Reach};

use super::deadlines::{BATCH_MS, MAX_LEAD_MS, QUICK_MS};
use super::queue::{Failure, Progress, Queue, Setbacks, Ticket, Waiter};
use super::time::Pace;
use super::{Ask, Grant, Lease};
use crate::layout::{Packing, Tick};
use crate::run::Run;
use crate::{Layout, error};

/// What a call waits for. No number in it is above [`MAX_COUNT`](super::MAX_COUNT).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Call {
    /// At least one ID.
    Ids(u64),
    /// Room for [`Holder::take`] to give 100,000 IDs during the next 30 s, and `reserved` more within the lead.
    Room { reserved: u64 },
}

impl Call {
    fn reserving(self) -> u64 {
        if let Self::Room { reserved } = self { reserved } else { 0 }
    }
}

/// What a holder has, and how it has fared.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[allow(missing_docs)]
pub struct HolderStats {
    pub leases: Vec<Lease>,
    /// How many IDs they have left, from the present on.
    pub in_hand: u64,
    /// How far the latest ID is ahead of the registry's time.
    pub lead_ms: u64,
    pub setbacks: Setbacks,
}

/// Mints IDs from memory, under leases. It is driven as `queue.rs` describes.
#[derive(Debug)]
pub struct Holder {
    /// Each call waits with the greatest ID that had been handed out when it began.
    queue: Queue<(Call, u64), [Wish; 2]>,
    /// Calls that have what they came for, and the steady time at which the lead lets each go. Soonest first.
    slowed: VecDeque<(u64, Ticket, Option<Run>)>,
    layout: Option<Layout>,
    /// The default layout's, until the layout is known.
    packing: Packing,
    leases: Leases,
    pace: Pace,
    /// The greatest ID handed out.
    last_id: u64,
    /// The host's clock when a single ID was last minted at once, and that ID.
    minted: (u64, u64),
    demand: Demand,
    /// Wishes that the registry has answered, and the positions at which each answer stands.
    answers: Vec<(Wish, Range<Tick>)>,
    renew_percent: u64,
}

impl Holder {
    /// A holder with no leases, whose IDs will all be above `floor`. It takes its layout from the first grant unless given
    /// one. `seed` must be random.
    pub fn new(layout: Option<Layout>, floor: u64, seed: u64) -> Self {
        let mut queue = Queue::new(seed);
        Self {
            renew_percent: RENEW_PERCENT.start + queue.fetching.random.below(RENEW_PERCENT.end - RENEW_PERCENT.start),
            queue,
            slowed: VecDeque::new(),
            packing: layout.clone().unwrap_or_default().packing(),
            layout,
            leases: Leases::default(),
            pace: Pace::UNKNOWN,
            last_id: floor,
            minted: (0, 0),
            demand: Demand::default(),
            answers: Vec::new(),
        }
    }

    /// The first step of a call for IDs. If it gives none the call must [`join`](Self::join): to wait, or so that a poll
    /// fetches a lease.
    #[inline]
    pub fn mint_now(&mut self, count: u64, host_unix_ms: u64) -> Option<Run> {
        let now_ms = self.arrive(count, host_unix_ms);
        if self.has_to_ask(now_ms) {
            return None;
        }
        let ceiling = self.ceiling(now_ms);
        let reach = Reach { usual: ceiling, large: self.large_reach(now_ms).min(ceiling), batch: ceiling };
        self.leases.mint(count, self.floor(now_ms), reach).inspect(|run| self.last_id = run.last_id())
    }

    /// The same for one ID. What was decided for the last holds for the rest of its tick, while the clock reads the same.
    #[inline]
    pub fn next_now(&mut self, host_unix_ms: u64) -> Option<u64> {
        if self.minted == (host_unix_ms, self.last_id)
            && let Some(id) = self.leases.mint_after(self.last_id)
        {
            self.arrive(1, host_unix_ms);
            self.last_id = id;
        } else {
            self.mint_now(1, host_unix_ms)?;
        }
        self.minted = (host_unix_ms, self.last_id);
        Some(self.last_id)
    }

    /// Queues a call.
    pub fn join(&mut self, call: Call, host_unix_ms: u64) -> Ticket {
        if let Call::Room { .. } = call {
            self.demand.takes = true;
            self.arrive(0, host_unix_ms);
        }
        self.queue.join((call, self.last_id), host_unix_ms)
    }

    /// Moves every call on. `woke_ms` is the `at_ms` of a timer that has fired. Only a call for IDs gets a run.
    pub fn poll(&mut self, woke_ms: Option<u64>, host_unix_ms: u64) -> Progress<Option<Run>, Ask> {
        let now_ms = self.queue.advance(woke_ms, host_unix_ms);
        let calls = self.queue.waiting.len();
        self.serve(None, now_ms);
        let has_served = self.queue.waiting.len() < calls;
        let due = self.slowed.partition_point(|(due_ms, ..)| *due_ms <= now_ms);
        let served: Vec<_> = self.slowed.drain(..due).map(|(_, ticket, run)| (ticket, run)).collect();
        self.last_id = served.iter().filter_map(|(_, run)| run.as_ref()).map(Run::last_id).fold(self.last_id, u64::max);
        self.queue.expire("lease came from the registry");
        let in_use = has_served || self.queue.has_calls();
        let ask = if in_use && self.queue.fetching.may_ask(now_ms) { self.ask(now_ms) } else { None };
        self.queue.progress(served, ask, self.slowed.front().map(|(due_ms, ..)| due_ms - now_ms))
    }

    /// Serves each waiting call that the leases in hand suit, oldest first. Its IDs are no older than the call itself, or
    /// than a burst just `fetched` for it: that gives the ticket which its calls are below, and its first tick.
    fn serve(&mut self, fetched: Option<(Ticket, Tick)>, now_ms: u64) {
        let Some(latest_unix_ms) = self.latest_unix_ms() else { return };
        self.pace.reached(latest_unix_ms, now_ms);
        let usual = self.ceiling(now_ms) + self.packing.span(QUICK_MS);
        let (reach, mut index) = (Reach { usual, large: self.large_reach(now_ms), batch: Tick::MAX }, 0);
        while let Some(&Waiter { ticket, call: (call, id), began_ms, .. }) = self.queue.waiting.get(index) {
            let served = match call {
                Call::Ids(count) => {
                    let first = fetched.filter(|(below, _)| ticket < *below).map_or(Tick::MAX, |(_, first)| first);
                    let run = self.leases.mint(count, Floor { id, tick: self.floor(began_ms).tick.min(first) }, reach);
                    run.map(|run| (self.unix_ms_of(run.last_id()), Some(run)))
                }
                Call::Room { reserved } => {
                    self.suits_room(reserved, now_ms).then(|| (self.reserve(reserved, now_ms), None))
                }
            };
            match (served, call) {
                (Some((unix_ms, run)), _) => {
                    let due_ms = now_ms + self.pace.wait_ms(unix_ms, now_ms).min(BATCH_MS);
                    let place = self.slowed.partition_point(|other| other.0 <= due_ms);
                    self.slowed.insert(place, (due_ms, ticket, run));
                    self.queue.waiting.remove(index);
                }
                // No later call can do with less.
                (None, Call::Ids(1)) => break,
                (None, Call::Room { reserved }) if reserved > self.packing.most_reserved() => {
                    let most = self.packing.most_reserved();
                    let error = error!(InvalidArgument, "this layout can reserve {most} IDs at once, not {reserved}");
                    self.queue.refuse(index..index + 1, error.limited_to(most));
                }
                (None, _) => index += 1,
            }
        }
    }

    /// Takes in what the ask `ask_id` has brought, however late. The next poll gives the calls that it has served.
    pub fn answer(&mut self, ask_id: u64, outcome: Result<Grant, Failure>, host_unix_ms: u64) {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        let Some(ask) = self.queue.fetching.answered(ask_id) else { return };
        let (layout, grant) = match outcome.and_then(|grant| Ok((grant.check(ask_id, self.layout.as_ref())?, grant))) {
            Ok(checked) => checked,
            Err(failure) => return self.queue.failed(ask.covers_below, failure, now_ms),
        };
        (self.packing, self.layout) = (layout.packing(), Some(layout));
        self.pace.lead_ms = grant.max_lead_ms.min(MAX_LEAD_MS);
        self.pace.synchronize(grant.now_unix_ms, ask.sent_ms, now_ms);

        let position = self.position(now_ms);
        self.answered(ask.asked, &grant, position);
        self.demand.gap_ms = 0;
        let fetched = grant.batch.as_ref().map(|burst| (ask.covers_below, burst.ticks.start));
        self.leases.accept(grant, self.packing, position);
        // Served here and in order, so that no later call can take the IDs that were fetched for them.
        self.serve(fetched, now_ms);
        let unserved = self.queue.waiting.front().filter(|oldest| oldest.ticket < ask.covers_below);
        if unserved.is_some_and(|oldest| !self.has_lasting_wishes(oldest.call.0.reserving(), now_ms)) {
            let lead_ms = self.lead_ms(now_ms);
            let error = error!(Unavailable, "the pool had no room for it, with this holder's IDs {lead_ms} ms ahead");
            self.queue.failed(0, Failure::Transient(error), now_ms);
        } else {
            self.queue.succeeded();
        }
    }

    /// Whether a call is still without its IDs, for diagnostics.
    pub fn is_waiting(&self, ticket: Ticket) -> bool {
        self.queue.waiting.binary_search_by_key(&ticket, |waiter| waiter.ticket).is_ok()
    }

    /// Its figures when the host's clock reads `host_unix_ms`.
    pub fn stats(&mut self, host_unix_ms: u64) -> HolderStats {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        HolderStats {
            leases: self.leases.iter().cloned().collect(),
            in_hand: self.leases.room(self.floor(now_ms)),
            lead_ms: self.lead_ms(now_ms),
            setbacks: self.queue.setbacks,
        }
    }

    /// Takes in a call, and gives the steady time. One that is large for a whole node is no sign of steady load.
    #[inline]
    fn arrive(&mut self, count: u64, host_unix_ms: u64) -> u64 {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        self.demand.record(if count <= FEW_TICKS * self.packing.sequence_count() { count } else { 0 }, now_ms);
        now_ms
    }

    #[inline]
    fn has_to_ask(&self, now_ms: u64) -> bool {
        self.queue.fetching.may_ask(now_ms) && (self.queue.has_calls() || self.has_wishes(now_ms))
    }

    /// A call that is large for a lease would use up the lead that `take` needs, so it fetches a burst while it can.
    #[inline]
    fn large_reach(&self, now_ms: u64) -> Tick {
        let soon = self.floor(now_ms + QUICK_MS).tick;
        if self.queue.fetching.is_failing(now_ms) { soon.max(self.ceiling(now_ms)) } else { soon }
    }

    /// That of a call made at this steady time.
    #[inline]
    fn floor(&self, steady_ms: u64) -> Floor {
        Floor { id: self.last_id, tick: self.packing.tick_near(self.pace.unix_ms(steady_ms)) }
    }

    /// The tick of the next ID: the present one, or that of the latest ID if that is ahead.
    #[inline]
    fn position(&self, now_ms: u64) -> Tick {
        self.floor(now_ms).tick.max(self.packing.tick_of(self.last_id))
    }

    #[inline]
    fn ceiling(&self, now_ms: u64) -> Tick {
        self.packing.tick_near(self.pace.ceiling_unix_ms(now_ms))
    }

    fn lead_ms(&self, now_ms: u64) -> u64 {
        self.latest_unix_ms().unwrap_or(0).saturating_sub(self.pace.unix_ms(now_ms))
    }

    /// The time of the latest ID, unless there is no lease, and so perhaps no layout to read it by.
    fn latest_unix_ms(&self) -> Option<u64> {
        self.leases.iter().next().map(|_| self.unix_ms_of(self.last_id))
    }

    fn unix_ms_of(&self, id: u64) -> u64 {
        self.packing.unix_ms_of(self.packing.tick_of(id))
    }
}
