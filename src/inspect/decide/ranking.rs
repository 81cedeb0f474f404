//! The layouts that a number may have, in their order.

use crate::inspect::claims::{Claims, MAX_CLAIMS};
use crate::inspect::reason::Reason;

/// Indexes of claims, best first, each with its reason.
#[derive(Clone, Copy, Debug)]
pub(in crate::inspect) struct Ranking {
    len: u8,
    places: [(u8, Reason); MAX_CLAIMS],
}

impl Ranking {
    pub const EMPTY: Self = Self { len: 0, places: [(0, Reason::Possible); MAX_CLAIMS] };

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Reason)> {
        self.places[..usize::from(self.len)].iter().map(|(index, reason)| (usize::from(*index), *reason))
    }

    #[inline]
    pub fn push(&mut self, index: usize, reason: Reason) {
        self.places[usize::from(self.len)] = (index as u8, reason);
        self.len += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn leader(&self) -> usize {
        self.places[0].0.into()
    }

    /// A group's ranking as it holds for one of its numbers. None if the best layout cannot have made that.
    #[inline]
    pub fn for_member(&self, rivals: u8, id: u64, claims: &Claims) -> Option<Self> {
        let mut ranking = Self::EMPTY;
        for (place, (index, reason)) in self.iter().enumerate() {
            if place >= usize::from(rivals) && ranking.len >= 2 {
                break;
            } else if claims.list[index].fits(id) {
                ranking.push(index, reason);
            } else if place == 0 {
                return None;
            }
        }
        Some(ranking)
    }

    /// Adds the dates of the coming year, soonest first. A number alone never settles its layout, so later ones are
    /// added until it has two.
    pub fn add_future(&mut self, id: u64, claims: &Claims) {
        let mut taken = 0_u32;
        loop {
            let future = claims
                .list
                .iter()
                .enumerate()
                .filter(|(index, claim)| id >= claim.future_id && taken >> index & 1 == 0);
            match future.min_by_key(|(_, claim)| claim.unix_ms(id)) {
                Some((index, claim)) if id < claim.far_future_id || self.len < 2 => {
                    self.push(index, Reason::Future);
                    taken |= 1 << index;
                }
                _ => return,
            }
        }
    }
}
