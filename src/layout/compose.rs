use super::{Layout, Tick};
use crate::{Error, Id, error, iso8601};

impl Layout {
    /// The ID with these parts: the inverse of [`decode`](Self::decode). A rollback field is left at 0.
    ///
    /// It promises nothing about uniqueness. For IDs that differ, use a [`Generator`](crate::Generator) or a
    /// [`Backfill`](crate::Backfill).
    ///
    /// ```
    /// let discord: edgeflake::Layout = "discord".parse()?;
    /// assert_eq!(discord.compose(1462015105796, 32, 7)?.get(), 175928847299117063);
    /// # Ok::<(), edgeflake::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) for a part that does not fit. For a time before the
    /// epoch, the message shows a layout that would hold it.
    pub fn compose(&self, unix_ms: u64, node: u64, sequence: u64) -> Result<Id, Error> {
        check("sequence", sequence, self.packing.sequence_count() - 1)?;
        Ok(Id::new(self.packing.pack(self.tick_holding(unix_ms)?, self.node_bits(node)?, sequence)))
    }

    /// `node`'s bits, in place.
    pub(crate) fn node_bits(&self, node: u64) -> Result<u64, Error> {
        check("node", node, self.max_node())?;
        Ok(self.packing.node_bits(node))
    }

    /// The tick of a time that a caller has chosen.
    pub(crate) fn tick_holding(&self, unix_ms: u64) -> Result<Tick, Error> {
        if (self.epoch_unix_ms()..self.end_unix_ms()).contains(&unix_ms) {
            return Ok(self.packing.tick_near(unix_ms));
        }
        // The start of the time's year, unless the time field is too short to reach it from there.
        let new_year_unix_ms = iso8601::new_year(unix_ms);
        let reaches = unix_ms - new_year_unix_ms < self.end_unix_ms() - self.epoch_unix_ms();
        let other = self.text_with_epoch(if reaches { new_year_unix_ms } else { unix_ms });
        let side = if unix_ms < self.epoch_unix_ms() { "before the layout's epoch" } else { "after the layout's end" };
        let time = iso8601::format(unix_ms);
        Err(error!(InvalidArgument, "{time} is {side}; for a table that has no IDs yet, use a layout like {other}"))
    }
}

fn check(name: &str, value: u64, max: u64) -> Result<(), Error> {
    if value <= max { Ok(()) } else { Err(error!(InvalidArgument, "{name} must be from 0 to {max}, not {value}")) }
}
