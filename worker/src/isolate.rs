//! What an isolate keeps between requests. A panic loses all of it together, the leases with their cursors.

use std::cell::RefCell;
use std::rc::Rc;

use edgeflake::Error;
use edgeflake::lease::Holder;
use edgeflake::wide::Source;
use wasm_bindgen::JsValue;
use worker::{Env, RateLimiter};

use crate::config::{Config, binding};

pub struct Isolate {
    pub config: Config,
    pub rate_limiter: Option<RateLimiter>,
    pub holder: RefCell<Holder>,
    pub wide: RefCell<Source>,
}

thread_local! {
    static CURRENT: RefCell<Option<(JsValue, Rc<Isolate>)>> = const { RefCell::new(None) };
}

impl Isolate {
    /// The state for the latest `env`, if that was valid.
    pub fn current() -> Option<Rc<Self>> {
        CURRENT.with_borrow(|current| current.as_ref().map(|(_, isolate)| Rc::clone(isolate)))
    }

    /// The state for `env`. Cloudflare may change an isolate's variables without restarting it, and then it starts over.
    pub fn of(env: &Env) -> Result<Rc<Self>, Error> {
        let env_value: &JsValue = env.as_ref();
        let isolate = match CURRENT.take() {
            Some((known, isolate)) if known == *env_value => isolate,
            earlier => {
                let config = Config::read(env)?;
                let limited = binding(env, "RATE_LIMITER");
                match earlier {
                    Some((_, isolate))
                        if isolate.config == config && limited.is_none() && isolate.rate_limiter.is_none() =>
                    {
                        isolate
                    }
                    _ => Rc::new(Self::new(config, limited.map(wasm_bindgen::JsCast::unchecked_into))?),
                }
            }
        };
        CURRENT.set(Some((env_value.clone(), Rc::clone(&isolate))));
        Ok(isolate)
    }

    fn new(config: Config, rate_limiter: Option<RateLimiter>) -> Result<Self, Error> {
        let mut wide = Source::new();
        let (high, low) = wide.uuid_v4()?.as_u64_pair();
        let holder = Holder::new(Some(config.settings.layout.clone()), high ^ low);
        Ok(Self { config, rate_limiter, holder: holder.into(), wide: wide.into() })
    }
}
