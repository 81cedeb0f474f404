//! When a holder asks.
//!
//! It has three wishes, each a width for a span: a standing lease, room for what is reserved, and room for its load. It
//! asks for one unless an earlier answer still stands for it, and for the calls that no lease in hand suits.

use std::ops::Range;

use super::{Call, Holder};
use crate::layout::Tick;
use crate::lease::deadlines::{LONG_MS, MAX_BACKOFF_MS, SHORT_MS, TURN_MS};
use crate::lease::{Ask, Grant, Lease, MAX_COUNT, PROTOCOL};

/// An answer stands until this much of its lease has gone. Each holder draws its own share, so that those that started
/// together do not come back together. That is at most 370 renewals a day, each with over 5 minutes to spare.
pub(super) const RENEW_PERCENT: Range<u64> = 39..49;
/// Waiting calls share an ask up to a turn's worth of a node, or this many IDs until the layout is known.
const FIRST_JOINED_IDS: u64 = 10_000;

/// A width of 0 is no wish.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wish {
    width: u64,
    span_ms: u64,
}

impl Holder {
    /// The standing lease and the burst to ask for now, while calls wait to reserve `reserving` IDs.
    #[inline]
    fn wishes(&self, reserving: u64, now_ms: u64) -> [Wish; 2] {
        // Twice the rate, so that a lease is widened once half of it is in use.
        let per_tick = self.packing.ms_in(2 * self.demand.per_minute(now_ms)).div_ceil(60_000);
        let load = Wish { width: per_tick.next_power_of_two().min(self.packing.sequence_count()), span_ms: TURN_MS };
        let reserved = Wish { width: self.reserved_width(reserving, now_ms), span_ms: SHORT_MS + self.pace.lead_ms };
        let width = load.width.clamp(self.least_width(), self.packing.widest_standing());
        let standing = Wish { width, span_ms: LONG_MS };

        let is_open = |wish: &Wish, tick| {
            let covers = |answered: &Wish| answered.width >= wish.width && answered.span_ms >= wish.span_ms;
            !self.answers.iter().any(|(answered, ticks)| covers(answered) && ticks.contains(&tick))
        };
        // Only a call can renew a lease, so the standing one must do until the next is likely to come.
        let position = self.position(now_ms);
        let standing =
            Some(standing).filter(|wish| is_open(wish, position + self.packing.ticks_in(self.demand.gap_ms)));
        let burst = [reserved, load].into_iter().find(|wish| wish.width > width && is_open(wish, position));
        [standing.unwrap_or_default(), burst.unwrap_or_default()]
    }

    #[inline]
    pub(super) fn has_wishes(&self, now_ms: u64) -> bool {
        self.wishes(0, now_ms).iter().any(|wish| wish.width > 0)
    }

    /// Whether another ask could bring a lease that `ready` or `reserve` can count on.
    pub(super) fn has_lasting_wishes(&self, reserving: u64, now_ms: u64) -> bool {
        self.wishes(reserving, now_ms).iter().any(|wish| wish.span_ms >= SHORT_MS)
    }

    /// Takes in the answer to its wishes. One that brought less than was wished, or nothing, stands for a while too.
    pub(super) fn answered(&mut self, wishes: [Wish; 2], grant: &Grant, position: Tick) {
        self.answers.retain(|(_, ticks)| ticks.contains(&position));
        for (wish, lease) in wishes.into_iter().zip([&grant.standing, &grant.busy]).filter(|(wish, _)| wish.width > 0) {
            let left = lease.as_ref().map_or(0, |lease| lease.ticks.end.saturating_sub(position));
            let ticks = (left * self.renew_percent / 100).max(self.packing.span(MAX_BACKOFF_MS.min(wish.span_ms / 4)));
            let width = wish.width.max(lease.as_ref().map_or(0, Lease::width));
            self.answers.push((Wish { width, ..wish }, position..position + ticks));
        }
    }

    pub(super) fn ask(&mut self, now_ms: u64) -> Option<Ask> {
        let turn_ids = self.packing.sequence_count().saturating_mul(self.packing.span(TURN_MS));
        let limit = self.layout.as_ref().map_or(FIRST_JOINED_IDS, |_| turn_ids.min(MAX_COUNT));
        let (mut count, mut reserving, mut covers_below) = (0, 0, 0);
        for waiter in &self.queue.waiting {
            match waiter.call.0 {
                Call::Ids(more) if count > 0 && count + more > limit => break,
                Call::Ids(more) => count += more,
                Call::Room { reserved } => {
                    reserving += reserved;
                    if !self.has_room(reserved, now_ms) {
                        self.answers.clear();
                    }
                }
            }
            covers_below = waiter.ticket + 1;
        }
        let [standing, burst] = self.wishes(reserving, now_ms);
        if count + standing.width + burst.width == 0 {
            return None;
        }
        let follows = self.leases.to_follow(standing.width).filter(|_| standing.width > 0).cloned();
        // Load may be over in a second, so beside a long lease, one that is widened for it is short until it is renewed.
        let has_long = self.leases.width_at(self.floor(now_ms + LONG_MS / 2).tick) > 0;
        let is_widened = has_long && follows.is_none() && standing.width > self.least_width();
        Some(Ask {
            protocol: PROTOCOL,
            id: self.queue.fetching.sent([standing, burst], covers_below, now_ms),
            count,
            standing: standing.width,
            span_ms: if is_widened { SHORT_MS + self.pace.lead_ms } else { standing.span_ms },
            follows,
            takes: self.demand.takes,
            busy: burst.width,
            busy_ms: burst.span_ms,
            from_tick: self.layout.as_ref().map_or(0, |_| self.packing.tick_of(self.last_id) + 1),
            from_node: self.layout.as_ref().map(|_| self.packing.node_of(self.last_id)),
        })
    }
}
