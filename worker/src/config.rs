//! The deployment's variables, checked as a whole. Every error names the variable.

use edgeflake::lease::deadlines::{DEFAULT_LEAD_MS, MAX_LEAD_MS};
use edgeflake::lease::store::HOME;
use edgeflake::lease::{Pool, Settings};
use edgeflake::machine::{Tick, quoted};
use edgeflake::{Error, FieldKind, Id, Layout, error, iso8601};
use edgeflake_bridge::{Thrown, to_js};
use edgeflake_client_wasm::Holder;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::access::{Tokens, origins};

const MAX_BATCH: u64 = 100_000;
/// Calls wait 3 s, so a longer tick could not be served.
const MAX_TICK_MS: u64 = 1000;

#[wasm_bindgen]
pub struct Config {
    pub(crate) settings: Settings,
    pub(crate) summary: Summary,
    api_tokens: Tokens,
    client_tokens: Tokens,
}

/// As `Summary` in `deployment.ts`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    layout: String,
    max_batch: u64,
    pub registry_name: String,
    location: Option<String>,
    has_tokens: bool,
    require_token: bool,
    origins: Option<Vec<String>>,
}

fn invalid(name: &str, cause: impl std::fmt::Display) -> Error {
    error!(ConfigInvalid, "{name}: {cause}")
}

/// Names and their texts, of those that are set.
struct Variables(Vec<(String, String)>);

impl Variables {
    fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, text)| text.as_str())
    }

    fn parsed<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.text(name).map(|text| parse(text).map_err(|cause| invalid(name, cause))).transpose()
    }

    fn pool(&self, layout: &Layout) -> Result<Pool, Error> {
        let pair_is_set = self.text("DATACENTER_ID").or(self.text("MACHINE_ID")).is_some();
        if pair_is_set && self.text("NODE_ID").is_some() {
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

#[wasm_bindgen]
impl Config {
    #[wasm_bindgen(constructor)]
    pub fn new(variables: JsValue) -> Result<Self, Thrown> {
        let variables = Variables(serde_wasm_bindgen::from_value(variables).unwrap_throw());
        let layout = variables.parsed("LAYOUT", layout)?.unwrap_or_default();
        let pool = variables.pool(&layout)?;
        let max_lead_ms =
            variables.parsed("MAX_LEAD_MS", |text| number(text, 0, MAX_LEAD_MS))?.unwrap_or(DEFAULT_LEAD_MS);
        let after = variables.parsed("AFTER", |text| after(text, &layout))?;
        let registry_name = variables.text("REGISTRY_NAME").unwrap_or(HOME).into();
        if registry_name != HOME && after.is_none() {
            let cause =
                "another name may bring another LAYOUT, so it needs AFTER; to keep the layout, any past time will do";
            return Err(invalid("REGISTRY_NAME", cause).into());
        }
        let api_tokens = variables.parsed("API_TOKEN", Tokens::parse)?.unwrap_or_default();
        let client_tokens = variables.parsed("CLIENT_TOKEN", Tokens::parse)?.unwrap_or_default();
        let summary = Summary {
            layout: layout.preset_name().map_or_else(|| layout.to_string(), Into::into),
            max_batch: variables.parsed("MAX_BATCH", |text| number(text, 1, MAX_BATCH))?.unwrap_or(10_000),
            registry_name,
            location: variables.parsed("REGISTRY_LOCATION", location)?,
            has_tokens: !(api_tokens.is_empty() && client_tokens.is_empty()),
            require_token: variables.parsed("REQUIRE_TOKEN", boolean)?.unwrap_or(false),
            origins: variables.parsed("CORS_ORIGINS", origins)?.flatten(),
        };
        if summary.require_token && !summary.has_tokens {
            return Err(
                invalid("REQUIRE_TOKEN", "is true, but neither secret API_TOKEN nor CLIENT_TOKEN is set").into()
            );
        }
        let settings = Settings { layout, pool, max_lead_ms, first_tick: after.map_or(0, |tick| tick + 1) };
        Ok(Self { settings, summary, api_tokens, client_tokens })
    }

    pub fn summary(&self) -> Result<JsValue, Thrown> {
        Ok(to_js(&self.summary))
    }

    /// What an `Authorization` header makes its sender: 0 for no one, 1 for an application, 2 for an operator.
    pub fn role(&self, authorization: &str) -> u8 {
        u8::from(self.client_tokens.accept(authorization)).max(2 * u8::from(self.api_tokens.accept(authorization)))
    }

    /// A holder that refuses leases of any other layout.
    pub fn holder(&self, floor: u64, seed: u64) -> Holder {
        Holder(edgeflake::lease::Holder::new(Some(self.settings.layout.clone()), floor, seed))
    }
}

fn location(text: &str) -> Result<String, Error> {
    const HINTS: &str = "wnam, enam, sam, weur, eeur, apac, apac-ne, apac-se, oc, afr, me";
    let hint = HINTS.split(", ").find(|hint| hint.eq_ignore_ascii_case(text)).map(Into::into);
    hint.ok_or_else(|| error!(InvalidArgument, "must be one of {HINTS}, not {}", quoted(text)))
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
fn number(text: &str, min: u64, max: u64) -> Result<u64, Error> {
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
