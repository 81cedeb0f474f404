//! The layouts that a number may have, in their order.

use super::weight::{Grounds, Weight};
use crate::inspect::claims::{Claims, MAX_CLAIMS};
use crate::inspect::reason::Reason;

/// Indexes of claims, best first, each with its reason.
#[derive(Clone, Copy, Debug)]
pub(in crate::inspect) struct Ranking {
    /// The text proves the first, which is then the only one.
    pub is_settled: bool,
    len: u8,
    places: [(u8, Reason); MAX_CLAIMS],
}

impl Ranking {
    pub const EMPTY: Self = Self { is_settled: false, len: 0, places: [(0, Reason::Possible); MAX_CLAIMS] };

    /// `by_low_bits` gives the reason for a weight that has no other.
    pub(super) fn of<'a>(
        best: &'a Weight,
        others: impl Iterator<Item = &'a Weight>,
        by_low_bits: impl Fn(&Weight) -> Reason,
    ) -> Self {
        let is_settled = best.grounds == Grounds::Proof;
        let weights = [best].into_iter().chain(others.filter(|_| !is_settled));
        weights.fold(Self { is_settled, ..Self::EMPTY }, |ranking, weight| {
            ranking.with(weight.claim, weight.reason.unwrap_or_else(|| by_low_bits(weight)))
        })
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Reason)> {
        self.places[..usize::from(self.len)].iter().map(|(index, reason)| (usize::from(*index), *reason))
    }

    pub fn with(mut self, index: usize, reason: Reason) -> Self {
        self.places[usize::from(self.len)] = (index as u8, reason);
        self.len += 1;
        self
    }

    /// Adds the dates of the coming year, soonest first. A number alone never settles its layout, so later ones are
    /// added until it has two.
    pub fn with_future(mut self, id: u64, claims: &Claims) -> Self {
        while !self.is_settled {
            let is_new = |index: usize| self.iter().all(|(known, _)| known != index);
            let future =
                claims.list.iter().enumerate().filter(|(index, claim)| id >= claim.future_id && is_new(*index));
            match future.min_by_key(|(_, claim)| claim.unix_ms(id)) {
                Some((index, claim)) if id < claim.far_future_id || self.len < 2 => {
                    self = self.with(index, Reason::Future);
                }
                _ => break,
            }
        }
        self
    }
}
