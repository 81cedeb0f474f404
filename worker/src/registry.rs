//! [`store::Store`], on the host's clock. `js/src/worker/storage.ts` reads and writes its rows.

use edgeflake::lease::store::{self, Stored};
use edgeflake::{Clock, SystemClock, error};
use edgeflake_bridge::{Thrown, to_js};
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

use crate::config::Config;

#[wasm_bindgen]
pub struct Store(store::Store);

#[wasm_bindgen]
impl Store {
    /// Gives nothing if it needs the predecessor's storage.
    pub fn open(config: &Config, home: JsValue, predecessor: JsValue, seed: u64) -> Result<Option<Store>, Thrown> {
        let read = |stored| from_value::<Option<Stored>>(stored).map_err(|_| store::unreadable());
        let (name, settings) = (&config.summary.registry_name, config.settings.clone());
        Ok(store::Store::open(name, settings, read(home)?.as_ref(), read(predecessor)?.as_ref(), seed)?.map(Self))
    }

    /// The grant, and the changes to write before it is sent.
    pub fn grant(&mut self, ask: JsValue) -> Result<Vec<JsValue>, Thrown> {
        let ask = from_value(ask).map_err(|_| {
            error!(InvalidArgument, r#"the body must be JSON like {{"protocol":1}}, with whole numbers from 0 up"#)
        })?;
        let (grant, changes) = self.0.grant(&ask, SystemClock::new().unix_ms())?;
        Ok(vec![to_js(&grant), to_value(&changes).unwrap_throw()])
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
