//! The deployment's variables, checked as a whole. Every error names the variable.

use edgeflake::lease::{MAX_LEAD_MS, Pool, Settings};
use edgeflake::machine::{Tick, quoted};
use edgeflake::{Error, FieldKind, Id, Layout, error, iso8601};
use wasm_bindgen::JsValue;
use worker::Env;

use crate::access::{Origins, Tokens};

const MAX_BATCH: u64 = 100_000;
/// Leases last up to 30 s and calls wait 3 s, so a longer tick could not be served.
const MAX_TICK_MS: u64 = 1000;
const DEFAULT_REGISTRY: &str = "registry";

#[derive(PartialEq)]
pub struct Config {
    pub settings: Settings,
    pub max_batch: u64,
    pub registry_name: String,
    pub tokens: Tokens,
    pub require_token: bool,
    pub origins: Origins,
}

/// The binding or variable `name`, unless it is absent.
pub fn binding(env: &Env, name: &str) -> Option<JsValue> {
    js_sys::Reflect::get(env, &name.into()).ok().filter(|value| !value.is_null_or_undefined())
}

fn invalid(name: &str, cause: impl std::fmt::Display) -> Error {
    error!(ConfigInvalid, "{name}: {cause}")
}

struct Variables<'a>(&'a Env);

impl Variables<'_> {
    /// A variable's text, unless it is blank. `wrangler.toml` may also give a number or a boolean.
    fn text(&self, name: &str) -> Result<Option<String>, Error> {
        let Some(value) = binding(self.0, name) else { return Ok(None) };
        let primitive = || js_sys::JSON::stringify(&value).ok().filter(|_| !value.is_object())?.as_string();
        let text = value.as_string().or_else(primitive).ok_or_else(|| invalid(name, "must be a string"))?;
        Ok(Some(text.trim_ascii().to_owned()).filter(|text| !text.is_empty()))
    }

    fn parsed<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.text(name)?.map(|text| parse(&text).map_err(|cause| invalid(name, cause))).transpose()
    }

    fn pool(&self, layout: &Layout) -> Result<Pool, Error> {
        let pair_is_set = self.text("DATACENTER_ID")?.or(self.text("MACHINE_ID")?).is_some();
        if pair_is_set && self.text("NODE_ID")?.is_some() {
            return Err(invalid("NODE_ID", "it stands in place of DATACENTER_ID and MACHINE_ID; set one form only"));
        } else if let Some(pool) = self.parsed("NODE_ID", |text| Pool::parse(text, layout.max_node()))? {
            return Ok(pool);
        }
        let identity: Vec<_> = layout.fields().iter().filter(|field| field.kind() == FieldKind::Identity).collect();
        let [high, low] = identity[..] else {
            let cause = format_args!(
                "DATACENTER_ID and MACHINE_ID need a LAYOUT with two identity fields; for {layout} set only NODE_ID, within 0 to {}",
                layout.max_node()
            );
            return Err(invalid("NODE_ID", cause));
        };
        let required = |name, max| {
            self.parsed(name, |text| Pool::parse(text, max))?.ok_or_else(|| {
                invalid(
                    name,
                    format_args!("is not set; give the values this deployment owns (7, 0-15, 1,4-6) within 0 to {max}"),
                )
            })
        };
        let (datacenters, machines) = (required("DATACENTER_ID", high.max())?, required("MACHINE_ID", low.max())?);
        datacenters.join(&machines, low.bits()).map_err(|cause| invalid("DATACENTER_ID and MACHINE_ID", cause))
    }
}

impl Config {
    pub fn read(env: &Env) -> Result<Self, Error> {
        let variables = Variables(env);
        let layout = variables.parsed("LAYOUT", layout)?.unwrap_or_default();
        let pool = variables.pool(&layout)?;
        let max_lead_ms = variables.parsed("MAX_LEAD_MS", |text| number(text, 0, MAX_LEAD_MS))?.unwrap_or(1000);
        let max_batch = variables.parsed("MAX_BATCH", |text| number(text, 1, MAX_BATCH))?.unwrap_or(10_000);
        let after = variables.parsed("AFTER", |text| after(text, &layout))?;
        let registry_name = variables.text("REGISTRY_NAME")?.unwrap_or_else(|| DEFAULT_REGISTRY.into());
        if registry_name != DEFAULT_REGISTRY && after.is_none() {
            return Err(invalid(
                "REGISTRY_NAME",
                "a new registry knows none of the old one's leases; set AFTER past them",
            ));
        }
        let tokens = variables.parsed("API_TOKEN", Tokens::parse)?.unwrap_or_default();
        let require_token = variables.parsed("REQUIRE_TOKEN", boolean)?.unwrap_or(false);
        if require_token && tokens.is_empty() {
            return Err(invalid("REQUIRE_TOKEN", "is true, but the secret API_TOKEN is not set"));
        }
        let origins = variables.parsed("CORS_ORIGINS", Origins::parse)?.unwrap_or(Origins::ANY);
        let settings = Settings { layout, pool, max_lead_ms, first_tick: after.map_or(0, |tick| tick + 1) };
        Ok(Self { settings, max_batch, registry_name, tokens, require_token, origins })
    }
}

fn layout(text: &str) -> Result<Layout, Error> {
    let layout: Layout = text.parse()?;
    layout.check_mintable()?;
    match layout.tick_ms() {
        0..=MAX_TICK_MS => Ok(layout),
        ms => Err(error!(InvalidLayout, "its tick is {ms} ms, and leases need one of at most 1 s")),
    }
}

/// A whole number within limits.
pub fn number(text: &str, min: u64, max: u64) -> Result<u64, Error> {
    let value = Id::from_digits(text.as_bytes()).map(Id::get).filter(|value| (min..=max).contains(value));
    value.ok_or_else(|| error!(InvalidArgument, "must be a whole number from {min} to {max}, not {}", quoted(text)))
}

fn boolean(text: &str) -> Result<bool, Error> {
    let value = text.to_ascii_lowercase().parse();
    value.map_err(|_| error!(InvalidArgument, "must be true or false, not {}", quoted(text)))
}

fn after(text: &str, layout: &Layout) -> Result<Tick, Error> {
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
        Err(error!(InvalidArgument, "{given} is past the end of the LAYOUT"))
    }
}
