//! The two Durable Objects, on a `DurableObjectStorage`.

use edgeflake::service::messages::{Answer, Class};
use edgeflake::service::{self, RegistryObject, Sql, Step, Value};
use edgeflake::{Error, error};
use edgeflake_bridge::host::{LOG, text_of};
use edgeflake_bridge::{Thrown, from_js, to_js};
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::{now_unix_ms, read_config, read_reply};

#[wasm_bindgen]
extern "C" {
    /// As in `objects.ts`.
    pub type Database;

    #[wasm_bindgen(method, catch)]
    fn rows(this: &Database, statement: &str, values: Array) -> Result<Array, JsValue>;

    #[wasm_bindgen(method, catch, js_name = transaction)]
    fn run(this: &Database, work: &mut dyn FnMut() -> bool) -> Result<(), JsValue>;

    #[wasm_bindgen(method, js_name = sizeBytes)]
    fn size(this: &Database) -> f64;
}

impl Sql for Database {
    fn exec(&self, statement: &str, values: Vec<Value>) -> Result<Vec<Vec<Value>>, String> {
        let values = values.into_iter().map(|value| match value {
            Value::Integer(number) => JsValue::from(number as f64),
            Value::Text(text) => text.into(),
            Value::Blob(bytes) => Uint8Array::from(&bytes[..]).into(),
            Value::Other => JsValue::NULL,
        });
        let read = |cell: JsValue| match (cell.as_f64(), cell.as_string()) {
            (Some(number), _) => Value::Integer(number as i64),
            (_, Some(text)) => Value::Text(text),
            _ if cell.is_object() => Value::Blob(Uint8Array::new(&cell).to_vec()),
            _ => Value::Other,
        };
        let rows = self.rows(statement, values.collect()).map_err(|thrown| text_of(&thrown))?;
        Ok(rows.iter().map(|row| row.unchecked_into::<Array>().iter().map(read).collect()).collect())
    }

    fn transaction(&self, work: &mut dyn FnMut() -> bool) -> Result<(), String> {
        self.run(&mut || work()).map_err(|thrown| text_of(&thrown))
    }

    fn size_bytes(&self) -> u64 {
        self.size() as u64
    }
}

pub fn read<T: DeserializeOwned>(message: JsValue) -> Result<T, Error> {
    from_js(message).ok_or_else(|| error!(InvalidArgument, "that is no message to this class"))
}

#[wasm_bindgen]
pub struct Registry(RegistryObject);

#[wasm_bindgen]
impl Registry {
    #[wasm_bindgen(constructor)]
    pub fn new(env: &JsValue, seed: u64) -> Self {
        Self(RegistryObject::new(read_config(env), &LOG, seed))
    }

    /// The answer, or else a message for the object that it names, whose reply the next step is to be given.
    #[wasm_bindgen(unchecked_return_type = "{ name?: string, location?: string }")]
    pub fn step(&mut self, database: &Database, message: JsValue, reply: &JsValue) -> Result<JsValue, Thrown> {
        let reply = reply.is_object().then(|| read_reply(Class::Registry, reply));
        Ok(match self.0.step(database, &read(message)?, reply, now_unix_ms()) {
            Step::Answer(answer) => to_js(&answer),
            Step::Send(message) => to_js(&message),
        })
    }

    #[wasm_bindgen(js_name = undoFakedTime)]
    pub fn undo_faked_time(&mut self) {
        self.0.undo_faked_time();
    }
}

/// The answer of a sequence's object.
#[wasm_bindgen]
pub fn count(database: &Database, order: JsValue) -> Result<JsValue, Thrown> {
    Ok(to_js(&Answer::from(service::count(database, &read(order)?))))
}
