//! How long leases last, and how long calls and fetches wait.

/// The longest lease: a standing one in the long part of a node.
pub const LONG_MS: u64 = 600_000;
/// Any other lease ends within this and the lead. `AFTER` counts on it.
pub const SHORT_MS: u64 = 60_000;
/// The longest burst for a batch, and the span of a standing lease whose ask names none.
pub const BATCH_MS: u64 = 30_000;
/// The span of a burst for sustained load.
pub const TURN_MS: u64 = 500;
/// How far past the lead a burst may start.
pub const BACKLOG_MS: u64 = 2000;
/// The greatest lead that can be configured.
pub const MAX_LEAD_MS: u64 = 60_000;
/// The lead where none is configured.
pub const DEFAULT_LEAD_MS: u64 = 1000;
/// A host clock this far behind its node's time is reported.
pub const BEHIND_MS: u64 = 1000;

/// How long a call waits for a fetch.
pub const PATIENCE_MS: u64 = 3000;
/// How long what `ready` promises holds.
pub const READY_MS: u64 = 30_000;
/// A wait this short costs less than a fetch.
pub const QUICK_MS: u64 = 64;
/// The longest sleep between two polls while calls wait.
pub const MAX_POLL_MS: u64 = 50;
/// Of a longer time between two polls, the rest was a stall of this process, and no sign of an outage.
pub const MAX_AWAY_MS: u64 = 250;

/// A call trusts a fetch that it did not begin for this long, which leaves it time for another.
pub const TRUST_MS: u64 = 2500;
/// How long an ask waits for a node before it goes to another as well: for the first, the second, and each after those.
pub const HEDGE_MS: [u64; 3] = [700, 400, 200];
/// Calls give up on an object sooner, but a reply as late as this is still worth having.
pub const OBJECT_MS: u64 = 20_000;
/// An endpoint answers within 3 s. An open connection keeps a process alive, so it is given little longer.
pub const ENDPOINT_MS: u64 = 5000;
/// How long a call that has its answer lingers for a fetch that would die with its request.
pub const LINGER_MS: u64 = 1000;
/// The pause after a failed fetch, which doubles up to the next.
pub const FIRST_BACKOFF_MS: u64 = 50;
/// The longest pause before asking again.
pub const MAX_BACKOFF_MS: u64 = 1000;
