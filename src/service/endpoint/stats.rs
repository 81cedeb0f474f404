//! The registry's part of `/v1/stats`, from the home and from a sample of the nodes.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::iso8601;
use crate::layout::Tick;
use crate::lease::deadlines::{BEHIND_MS, PATIENCE_MS};
use crate::lease::{Failure, Figures};
use crate::service::Config;
use crate::service::calls::{Objects, call};
use crate::service::messages::{Class, HOME, Message, Roll, node_name};

pub async fn gather(
    objects: &impl Objects,
    config: &Config,
    page: Option<u32>,
    unix_ms: u64,
) -> Result<Value, Failure> {
    let message = Message { page, ..Message::to(HOME, config) };
    let roll: Roll = call(objects, config, (Class::Registry, HOME), &message, PATIENCE_MS).await?;
    let layout = &config.settings.layout;
    let read = async |inherited: &Figures| {
        let message = Message::to(&node_name(inherited.node), config);
        let own: Figures = call(objects, config, (Class::Registry, &message.name), &message, PATIENCE_MS).await.ok()?;
        // An object that has yet to take up a new layout knows nothing of its leases.
        let is_alike = [&own, inherited].iter().all(|it| it.layout.parse().as_ref() == Ok(layout));
        is_alike.then(|| Figures {
            now_unix_ms: own.now_unix_ms.max(inherited.now_unix_ms),
            host_behind_ms: own.host_behind_ms.max(inherited.host_behind_ms),
            live_leases: own.live_leases.max(inherited.live_leases),
            long: own.long.max(inherited.long),
            standing: own.standing.max(inherited.standing),
            leased_until: own.leased_until.max(inherited.leased_until),
            safe_after: own.safe_after.max(inherited.safe_after),
            ..own
        })
    };
    let nodes: Vec<_> = join_all(roll.sample.iter().map(read)).await.into_iter().flatten().collect();
    let mut stats = summary(config, &roll, &nodes, unix_ms);
    // A node that was not read may be any way ahead, so no time can be vouched for.
    for (key, time) in times(config, &nodes) {
        if page.is_some() && nodes.len() == roll.sample.len() {
            stats["page"][key] = time.clone();
        }
        stats[key] = if nodes.len() as u64 == roll.nodes_used { time } else { Value::Null };
    }
    Ok(stats)
}

fn times(config: &Config, nodes: &[Figures]) -> [(&'static str, Value); 3] {
    let latest = |figure: fn(&Figures) -> Option<Tick>| {
        let tick = nodes.iter().filter_map(figure).max();
        json!(tick.map(|tick| iso8601::format(config.settings.layout.packing().unix_ms_of(tick))))
    };
    [
        ("hostBehindMs", nodes.iter().map(|it| it.host_behind_ms).max().unwrap_or(0).into()),
        ("leasedUntil", latest(|it| it.leased_until)),
        ("safeAfter", latest(|it| it.safe_after)),
    ]
}

fn summary(Config { settings, .. }: &Config, roll: &Roll, nodes: &[Figures], unix_ms: u64) -> Value {
    let (read, pool_size) = (nodes.len() as u64, settings.pool.size());
    let sum = |figure: fn(&Figures) -> u64| nodes.iter().map(figure).sum::<u64>();
    // Each node that was read stands for so many.
    let weight = roll.nodes_used as f64 / read.max(1) as f64;
    let in_pool = || nodes.iter().filter(|figures| settings.pool.contains(figures.node));
    let percent = |part: fn(&Figures) -> [u64; 2]| {
        let full_nodes: f64 = in_pool().map(part).map(|[used, room]| used as f64 / room.max(1) as f64).sum();
        ((100.0 * full_nodes * weight / pool_size as f64).ceil() as u64).min(100)
    };
    let is_all_in_use = (in_pool().count() as f64 * weight).round() as u64 >= pool_size;
    json!({
        "time": iso8601::format(nodes.iter().map(|it| it.now_unix_ms).max().unwrap_or(unix_ms)),
        "layout": settings.layout.to_string(),
        "layoutEnds": iso8601::format(settings.layout.end_unix_ms()),
        "pool": settings.pool.to_string(),
        "poolSize": pool_size,
        "nodesUsed": roll.nodes_used,
        "nodesRead": read,
        "sampled": read < roll.nodes_used,
        "nodesAhead": nodes.iter().filter(|it| it.host_behind_ms > BEHIND_MS).map(|it| it.node).collect::<Vec<_>>(),
        "liveLeases": sum(|it| it.live_leases),
        "longPercent": percent(|it| it.long),
        "standingPercent": percent(|it| it.standing),
        "batchBacklogMs": in_pool().map(|it| it.batch_backlog_ms).min().filter(|_| is_all_in_use).unwrap_or(0),
        "grants": sum(|it| it.grants),
        "refusals": sum(|it| it.refusals),
        "storageBytes": roll.storage_bytes + sum(|it| it.storage_bytes),
    })
}
