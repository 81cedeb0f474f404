//! The registry's machine: its clock, its queue and its outages.

use edgeflake::service::Config;

use crate::isolate::HostClock;
use crate::objects::Objects;

pub struct Server<'a> {
    pub clock: HostClock,
    pub objects: Objects<'a>,
    /// What isolates have made of the variables. No difference between versions matters to them.
    pub config: Config,
    /// Counts restarts. Requests queued before one are dropped.
    pub life: u64,
    pub down_until_ms: u64,
    /// When the queue, served at 1,000 requests a second, will be empty.
    pub busy_until_ms: u64,
}

impl<'a> Server<'a> {
    pub fn new(clock: HostClock, config: Config, objects: Objects<'a>) -> Self {
        Self { clock, objects, config, life: 0, down_until_ms: 0, busy_until_ms: 0 }
    }

    /// Loses all but storage.
    pub fn restart(&mut self, until_ms: u64) {
        self.objects.restart();
        self.down_until_ms = self.down_until_ms.max(until_ms);
        (self.life, self.busy_until_ms) = (self.life + 1, 0);
    }
}
