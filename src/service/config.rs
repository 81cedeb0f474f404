//! What holders and objects need of a deployment's variables, checked as a whole.

use super::messages::HOME;
use super::variables::{POOL, Variables};
use super::{Entry, setup};
use crate::error::quoted;
use crate::layout::Tick;
use crate::lease::deadlines::{DEFAULT_LEAD_MS, MAX_LEAD_MS};
use crate::lease::{Pool, Settings};
use crate::{Error, FieldKind, Id, Layout, error, iso8601};

/// Calls wait 3 s, so a longer tick could not be served.
const MAX_TICK_MS: u64 = 1000;

#[derive(Clone, Debug)]
pub struct Config {
    pub settings: Settings,
    pub registry_name: String,
    /// Cloudflare's hint for where to create an object.
    pub location: Option<String>,
    /// What the names in its errors begin with.
    pub(super) prefix: &'static str,
    pub(super) entry: Entry,
}

impl Config {
    pub fn read(variables: &Variables, entry: Entry) -> Result<Self, Error> {
        let prefix = variables.prefix;
        // Before the others, since without a pool that has the prefix they may be the host app's own.
        if !POOL.iter().any(|name| variables.has(name)) {
            return Err(not_set(variables, "DATACENTER_ID", entry.prefix(), entry.otherwise()));
        }
        let layout = variables.parsed("LAYOUT", layout)?.unwrap_or_default();
        let pool = pool(variables, &layout)?;
        let max_lead_ms = variables.number("MAX_LEAD_MS", 0..=MAX_LEAD_MS)?.unwrap_or(DEFAULT_LEAD_MS);
        let after = variables.parsed("AFTER", |text| after(text, &layout))?;
        let registry_name = variables.text("REGISTRY_NAME")?.unwrap_or_else(|| HOME.into());
        if registry_name != HOME && after.is_none() {
            let cause = format_args!(
                "another name may bring another {prefix}LAYOUT, so it needs {prefix}AFTER; to keep the layout, any past time will do"
            );
            return Err(variables.invalid("REGISTRY_NAME", &cause));
        }
        let settings = Settings { layout, pool, max_lead_ms, first_tick: after.map_or(0, |tick| tick + 1) };
        Ok(Self { settings, registry_name, location: variables.parsed("REGISTRY_LOCATION", location)?, prefix, entry })
    }
}

fn pool(variables: &Variables, layout: &Layout) -> Result<Pool, Error> {
    let (prefix, max_node) = (variables.prefix, layout.max_node());
    let pair = format_args!("{prefix}DATACENTER_ID and {prefix}MACHINE_ID");
    if variables.has("NODE_ID") && (variables.has("DATACENTER_ID") || variables.has("MACHINE_ID")) {
        return Err(variables.invalid("NODE_ID", &format_args!("it stands in place of {pair}; set one form only")));
    } else if let Some(pool) = variables.parsed("NODE_ID", |text| Pool::parse(text, max_node))? {
        return Ok(pool);
    }
    let identity: Vec<_> = layout.fields().iter().filter(|field| field.kind() == FieldKind::Identity).collect();
    let [high, low] = identity[..] else {
        let cause = format_args!(
            "{pair} need a layout with two identity fields; for {layout} set only {prefix}NODE_ID, within 0 to {max_node}"
        );
        return Err(variables.invalid("NODE_ID", &cause));
    };
    let required = |name, max| {
        variables.parsed(name, |text| Pool::parse(text, max))?.ok_or_else(|| not_set(variables, name, prefix, ""))
    };
    let (datacenters, machines) = (required("DATACENTER_ID", high.max())?, required("MACHINE_ID", low.max())?);
    datacenters.join(&machines, low.bits()).map_err(|cause| variables.invalid("MACHINE_ID", &cause))
}

fn not_set(variables: &Variables, name: &str, advised_prefix: &str, otherwise: &str) -> Error {
    variables.invalid(name, &format_args!("is not set. {}{otherwise}", setup::pool_lines(advised_prefix)))
}

fn location(text: &str) -> Result<String, Error> {
    const HINTS: [&str; 11] = ["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se", "oc", "afr", "me"];
    let hint = HINTS.into_iter().find(|hint| hint.eq_ignore_ascii_case(text)).map(Into::into);
    hint.ok_or_else(|| error!(InvalidArgument, "must be one of {}, not {}", HINTS.join(", "), quoted(text)))
}

pub(super) fn layout(text: &str) -> Result<Layout, Error> {
    let layout: Layout = text.parse()?;
    layout.check_mintable()?;
    match layout.tick_ms() {
        0..=MAX_TICK_MS => Ok(layout),
        ms => Err(error!(InvalidLayout, "its tick is {ms} ms, and leases need one of at most 1 s")),
    }
}

pub(super) fn after(text: &str, layout: &Layout) -> Result<Tick, Error> {
    let (packing, given) = (layout.packing(), quoted(text));
    let tick = match (Id::from_digits(text.as_bytes()), iso8601::parse(text)) {
        // Read as an ID, it would lie just after the epoch and hold nothing back.
        (Some(_), _) if matches!((text.len(), text.starts_with("20")), (10 | 13, _) | (4 | 8 | 12 | 14, true)) => {
            return Err(error!(
                InvalidArgument,
                "{given} looks like a Unix time or a date; write it like 2026-01-31T12:00:00Z"
            ));
        }
        (Some(id), _) => packing.tick_of(id.get()),
        (_, Some(unix_ms)) => packing.tick_near(unix_ms),
        _ => return Err(error!(InvalidArgument, "must be an ID or a time like 2026-01-31T12:00:00Z, not {given}")),
    };
    if tick < packing.last_tick() {
        Ok(tick)
    } else {
        Err(error!(InvalidArgument, "{given} is past the end of the layout"))
    }
}
