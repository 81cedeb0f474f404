//! [`store::Store`], on the host's clock. `js/src/worker/storage.ts` reads and writes its rows.

use edgeflake::lease::store::{self, Changes, Stored};
use edgeflake::{Clock, SystemClock, error};
use edgeflake_bridge::{Thrown, to_js};
use serde::Serialize;
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

use crate::config::Config;

#[wasm_bindgen]
pub struct Store(store::Store);

/// A grant, and the changes to write before it is sent.
#[derive(Serialize)]
struct Granted {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    grant: JsValue,
    changes: Changes,
}

#[wasm_bindgen]
impl Store {
    /// Gives nothing if it needs the predecessor's storage.
    pub fn open(config: &Config, home: JsValue, predecessor: JsValue, seed: u64) -> Result<Option<Store>, Thrown> {
        let read = |stored| from_value::<Option<Stored>>(stored).map_err(|_| store::unreadable());
        let (name, settings) = (&config.summary.registry_name, config.settings.clone());
        Ok(store::Store::open(name, settings, read(home)?.as_ref(), read(predecessor)?.as_ref(), seed)?.map(Self))
    }

    #[wasm_bindgen(unchecked_return_type = "{ grant: object; changes: any }")]
    pub fn grant(&mut self, ask: JsValue) -> Result<JsValue, Thrown> {
        let ask = from_value(ask).map_err(|_| {
            error!(InvalidArgument, r#"the body must be JSON like {{"protocol":1}}, with whole numbers from 0 up"#)
        })?;
        let (grant, changes) = self.0.grant(&ask, SystemClock::new().unix_ms())?;
        Ok(to_value(&Granted { grant: to_js(&grant), changes }).unwrap_throw())
    }

    pub fn stats(&self) -> Result<JsValue, Thrown> {
        Ok(to_js(&self.0.registry().stats(SystemClock::new().unix_ms())))
    }

    /// How far the host's clock is behind the registry's time.
    #[wasm_bindgen(js_name = hostBehindMs)]
    pub fn host_behind_ms(&self) -> f64 {
        self.0.registry().clock().unix_ms.saturating_sub(SystemClock::new().unix_ms()) as f64
    }
}
