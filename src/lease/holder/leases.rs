//! The leases that a holder has, and which of them serves a call.

use std::cmp::Reverse;

use super::counting::{Counted, Fit, Floor};
use crate::layout::{Packing, Tick};
use crate::lease::{Grant, Lease};
use crate::run::Run;

/// A call is large if it takes more than this many ticks of a standing lease, or of a burst.
pub(super) const FEW_TICKS: u64 = 4;
const FEW_BURST_TICKS: u64 = 64;

/// The latest tick in which a call's IDs may end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    pub usual: Tick,
    /// In a lease for which the call is large.
    pub large: Tick,
    /// In a burst that was given for a batch.
    pub batch: Tick,
}

impl Reach {
    pub const ANY: Self = Self { usual: Tick::MAX, large: Tick::MAX, batch: Tick::MAX };
}

/// The field of the grant that a lease came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Standing,
    Batch,
    Busy,
}

#[derive(Debug, Default)]
pub(super) struct Leases(Vec<(Field, Counted)>);

impl Leases {
    /// Adds a grant's leases, and drops the earlier ones that end by `position`.
    pub fn accept(&mut self, grant: Grant, packing: Packing, position: Tick) {
        self.0.retain(|(_, counted)| counted.lease.ticks.end > position);
        for (field, lease) in
            [(Field::Standing, grant.standing), (Field::Batch, grant.batch), (Field::Busy, grant.busy)]
        {
            self.0.extend(lease.map(|lease| (field, Counted::new(lease, packing))));
        }
    }

    /// Mints from the lease that ends the call on the lowest ID, which leaves later calls the most room.
    #[inline]
    pub fn mint(&mut self, count: u64, floor: Floor, reach: Reach) -> Option<Run> {
        let mut best: Option<(&mut Counted, Fit)> = None;
        for (field, counted) in &mut self.0 {
            let Some(fit) = counted.fit(count, floor) else { continue };
            let latest = match field {
                Field::Batch => reach.batch,
                Field::Standing if count > FEW_TICKS * counted.lease.width() => reach.large,
                Field::Busy if count > FEW_BURST_TICKS * counted.lease.width() => reach.large,
                _ => reach.usual,
            };
            if fit.last_tick <= latest && best.as_ref().is_none_or(|(_, best)| fit.last_id < best.last_id) {
                best = Some((counted, fit));
            }
        }
        best.map(|(counted, fit)| counted.mint(fit, count))
    }

    #[inline]
    pub fn mint_after(&mut self, id: u64) -> Option<u64> {
        self.0.iter_mut().find_map(|(_, counted)| counted.mint_after(id))
    }

    /// How many IDs they have left from `floor` on.
    #[inline]
    pub fn room(&self, floor: Floor) -> u64 {
        self.0.iter().map(|(_, counted)| counted.room(floor)).sum()
    }

    /// How many IDs they have in `tick`.
    #[inline]
    pub fn width_at(&self, tick: Tick) -> u64 {
        self.iter().filter(|lease| lease.ticks.contains(&tick)).map(Lease::width).sum()
    }

    /// The standing lease to renew in place: the narrowest that has `width`, and of those the latest.
    pub fn to_follow(&self, width: u64) -> Option<&Lease> {
        let standing = self.0.iter().filter(|(field, _)| *field == Field::Standing).map(|(_, counted)| &counted.lease);
        standing.filter(|lease| lease.width() >= width).min_by_key(|lease| (lease.width(), Reverse(lease.ticks.end)))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Lease> {
        self.0.iter().map(|(_, counted)| &counted.lease)
    }
}
