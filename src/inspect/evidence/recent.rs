//! Numbers seen lately, in bounded memory.

/// So many are kept in a list, which spares a short text the cost of a table.
const MAX_LISTED: usize = 64;
/// The table has 2 to this power of places. A number takes the place of another that has the same hash.
const TABLE_BITS: u32 = 14;

#[derive(Debug, Default)]
pub(super) struct Recent<T>(Vec<(u64, T)>);

#[inline]
fn place(number: u64) -> usize {
    (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - TABLE_BITS)) as usize
}

impl<T: Copy + Default> Recent<T> {
    #[inline]
    pub fn get(&self, number: u64) -> Option<T> {
        let places = if self.0.len() <= MAX_LISTED { &self.0[..] } else { &self.0[place(number)..][..1] };
        places.iter().rfind(|(held, _)| *held == number).map(|(_, value)| *value)
    }

    #[inline]
    pub fn put(&mut self, number: u64, value: T) {
        if self.0.len() < MAX_LISTED {
            return self.0.push((number, value));
        }
        if self.0.len() == MAX_LISTED {
            for listed in std::mem::replace(&mut self.0, vec![(0, T::default()); 1 << TABLE_BITS]) {
                self.0[place(listed.0)] = listed;
            }
        }
        self.0[place(number)] = (number, value);
    }
}
