//! The `Registry` Durable Object, which divides the pool into leases.

mod store;

use edgeflake::lease::{Ask, Failure, Grant, Registry};
use edgeflake::{Clock, Error, SystemClock, error, iso8601};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use worker::worker_sys::DurableObjectState;
use worker::{Env, SqlStorage, State};

use crate::config::Config;
use crate::{log, object};
use store::Store;

/// A host clock this far behind the registry's time is logged.
const BEHIND_MS: u64 = 1000;

#[derive(Serialize, Deserialize)]
struct Message {
    /// The name that the caller reached it by.
    name: String,
    /// Without one, the answer is the registry's statistics.
    ask: Option<Ask>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome {
    Grant(Grant),
    Stats(Value),
}

/// Sends an ask for a [`Grant`], or none for statistics.
pub async fn call<T: DeserializeOwned>(
    env: &Env,
    config: &Config,
    ask: Option<&Ask>,
    limit_ms: u64,
) -> Result<T, Failure> {
    let message = Message { name: config.registry_name.clone(), ask: ask.cloned() };
    object::call(env, ("REGISTRY", &config.registry_name), &message, limit_ms).await
}

struct Open {
    name: String,
    registry: Registry,
    store: Store,
}

#[wasm_bindgen]
pub struct RegistryObject {
    sql: SqlStorage,
    env: Env,
    open: Option<Open>,
    grants: u64,
    refusals: u64,
}

#[wasm_bindgen]
impl RegistryObject {
    #[wasm_bindgen(constructor)]
    pub fn new(state: DurableObjectState, env: Env) -> Self {
        Self { sql: State::from(state).storage().sql(), env, open: None, grants: 0, refusals: 0 }
    }

    /// Not async, so nothing can come between deciding on a lease and writing it. The runtime then holds the reply back
    /// until the write is on disk.
    pub fn answer(&mut self, message: &str) -> String {
        object::answer(message, |message| {
            self.decide(message).inspect_err(|error| {
                self.refusals += 1;
                log::warn("registry_refused", error.code().as_str(), || json!({ "detail": error.message() }));
            })
        })
    }
}

impl RegistryObject {
    fn decide(&mut self, Message { name, ask }: Message) -> Result<Outcome, Error> {
        let open = match &mut self.open {
            Some(open) => open,
            closed => {
                let config = Config::read(&self.env)?;
                let (store, registry) = Store::open(self.sql.clone(), config.settings)?;
                closed.insert(Open { name: config.registry_name, registry, store })
            }
        };
        if name != open.name {
            return Err(error!(Unavailable, "REGISTRY_NAME has changed, and this registry is retired; retry"));
        }
        let host_unix_ms = SystemClock::new().unix_ms();
        let behind_ms = open.registry.clock().unix_ms.saturating_sub(host_unix_ms);
        if behind_ms > BEHIND_MS {
            log::warn("clock", "BEHIND", || json!({ "hostBehindMs": behind_ms }));
        }
        let Some(ask) = ask else {
            let mut stats = stats(&open.registry, host_unix_ms);
            (stats["grants"], stats["refusals"]) = (self.grants.into(), self.refusals.into());
            stats["storageBytes"] = self.sql.database_size().into();
            return Ok(Outcome::Stats(stats));
        };
        let grant = open.registry.grant(&ask, host_unix_ms)?;
        // After a failed write, only storage knows what has been leased.
        open.store.save(&open.registry, &grant).inspect_err(|_| self.open = None)?;
        self.grants += 1;
        Ok(Outcome::Grant(grant))
    }
}

fn stats(registry: &Registry, host_unix_ms: u64) -> Value {
    let (settings, now_unix_ms) = (registry.settings(), registry.clock().advance(host_unix_ms));
    let packing = settings.layout.packing();
    let (now, half) = (packing.tick_near(now_unix_ms), packing.sequence_count() / 2);
    let runs = || registry.ledgers().values().flat_map(|ledger| ledger.segments());
    let live = || runs().filter(|(_, free)| *free > now);
    let standing: u64 = live().map(|(run, _)| run.end.min(half).saturating_sub(run.start)).sum();
    let nodes = settings.pool.nodes();
    let top = packing.sequence_count() - 1..packing.sequence_count();
    let first_free = nodes.iter().map(|node| registry.ledger(*node).free_from(&top)).min().unwrap_or(0);
    json!({
        "time": iso8601::format(now_unix_ms),
        "hostBehindMs": now_unix_ms - host_unix_ms,
        "layout": settings.layout.to_string(),
        "layoutEnds": iso8601::format(settings.layout.end_unix_ms()),
        "pool": settings.pool.to_string(),
        "poolSize": nodes.len(),
        "liveLeases": live().count(),
        "standingPercent": (100 * standing).div_ceil(half.saturating_mul(nodes.len() as u64)),
        "batchBacklogMs": packing.unix_ms_of(first_free).saturating_sub(now_unix_ms),
        "leasedUntil": runs().map(|(_, free)| free).max().map(|tick| iso8601::format(packing.unix_ms_of(tick))),
    })
}
