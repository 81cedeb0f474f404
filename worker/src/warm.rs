//! What every request reads and writes. Through the `worker` crate's own types, each name and header would cross to
//! JavaScript as text every time, which takes a sixth of a warm request.

use std::cell::RefCell;

use edgeflake::service::endpoint::{Head, Reply};
use wasm_bindgen::prelude::*;
use worker::js_sys::{Object, Reflect};
use worker::web_sys::{Headers, Response, ResponseInit};
use worker::{Env, RateLimiter};

#[wasm_bindgen]
extern "C" {
    type Any;

    #[wasm_bindgen(method, getter = EDGEFLAKE_RATE_LIMITER)]
    fn prefixed_limiter(this: &Any) -> Option<Object>;

    #[wasm_bindgen(method, getter = RATE_LIMITER)]
    fn limiter(this: &Any) -> Option<Object>;

    #[wasm_bindgen(method)]
    fn get(this: &Any, name: &JsValue) -> Option<String>;
}

thread_local! {
    static NAMES: RefCell<Vec<(&'static str, JsValue)>> = const { RefCell::new(Vec::new()) };
    static LATEST_HEAD: RefCell<Option<(Head, ResponseInit)>> = const { RefCell::new(None) };
}

pub fn rate_limiter(env: &Env) -> Option<RateLimiter> {
    let env = env.unchecked_ref::<Any>();
    env.prefixed_limiter().or_else(|| env.limiter()).map(JsCast::unchecked_into)
}

pub fn header(headers: &Headers, name: &'static str) -> Option<String> {
    NAMES.with_borrow_mut(|names| {
        let index = names.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            names.push((name, name.into()));
            names.len() - 1
        });
        headers.unchecked_ref::<Any>().get(&names[index].1)
    })
}

pub fn response(Reply { head, body }: Reply) -> JsValue {
    LATEST_HEAD.with_borrow_mut(|latest| {
        latest.take_if(|(known, _)| *known != head);
        let (_, init) = latest.get_or_insert_with(|| {
            let (init, headers) = (ResponseInit::new(), Object::new());
            for (name, value) in &head.headers {
                _ = Reflect::set(&headers, &(*name).into(), &value.as_ref().into());
            }
            init.set_status(head.status);
            init.set_headers(&headers);
            (head, init)
        });
        Response::new_with_opt_str_and_init(body.as_deref(), init).expect("the status and headers are valid").into()
    })
}
