use super::{Field, Layout};
use crate::Id;

/// An ID read under a [`Layout`]. Made by [`Layout::decode`].
#[derive(Clone, Copy, Debug)]
pub struct Decoded<'a> {
    pub(super) layout: &'a Layout,
    pub(super) id: Id,
}

impl<'a> Decoded<'a> {
    /// The ID itself.
    pub fn id(&self) -> Id {
        self.id
    }

    /// The start of the ID's tick, in milliseconds since 1970.
    #[inline]
    pub fn unix_ms(&self) -> u64 {
        let packing = &self.layout.packing;
        packing.unix_ms_of(packing.tick_of(self.id.get()))
    }

    /// All identity fields joined, high to low. 0 where the layout has none.
    #[inline]
    pub fn node(&self) -> u64 {
        self.layout.packing.node_of(self.id.get())
    }

    /// The sequence field. 0 where the layout has none.
    #[inline]
    pub fn sequence(&self) -> u64 {
        let packing = &self.layout.packing;
        self.id.get() >> packing.sequence_shift & (packing.sequence_count() - 1)
    }

    /// The value of the field with this name.
    pub fn field(&self, name: &str) -> Option<u64> {
        self.fields().find(|(field, _)| field.name() == name).map(|(_, value)| value)
    }

    /// Every field and its value, high bits first. `time` is in ticks since the epoch.
    #[inline]
    pub fn fields(&self) -> impl Iterator<Item = (&'a Field, u64)> + use<'a> {
        let id = self.id;
        self.layout.fields.iter().map(move |field| (field, field.read(id)))
    }
}
