//! The two Durable Objects.

use std::cell::RefCell;

use edgeflake::service::messages::{Answer, Class, Message};
use edgeflake::service::{Config, Entry, RegistryObject, Sql, Step, Value, count};
use edgeflake_bridge::host::{LOG, with_variables};
use serde::de::DeserializeOwned;
use worker::{DurableObject, Env, Request, Response, Result, SqlStorageValue, State, Storage, durable_object};

use crate::sending::{Sending, parsed};
use crate::supplier::{now_unix_ms, random};
use crate::tasks::watched;

/// Divides a node into leases.
#[durable_object(fetch)]
pub struct Registry {
    state: State,
    env: Env,
    object: RefCell<RegistryObject>,
    /// Its messages that are under way, and the names of their objects.
    sent: RefCell<Vec<(String, Sending)>>,
}

impl Registry {
    fn send(&self, message: &Message) -> Sending {
        let mut sent = self.sent.borrow_mut();
        sent.retain(|(_, sending)| sending.is_under_way());
        if let Some((_, sending)) = sent.iter().find(|(name, _)| *name == message.name) {
            return sending.clone();
        }
        let sending = Sending::start(&self.env, (Class::Registry, &message.name), message.location.clone(), message);
        sent.push((message.name.clone(), sending.clone()));
        sending
    }
}

impl DurableObject for Registry {
    fn new(state: State, env: Env) -> Self {
        let entry = if cfg!(feature = "endpoint") { Entry::Endpoint } else { Entry::Rust };
        let config = with_variables(&env, |variables| Config::read(variables, entry));
        Self { object: RefCell::new(RegistryObject::new(config, &LOG, random())), sent: RefCell::default(), state, env }
    }

    async fn fetch(&self, request: Request) -> Result<Response> {
        let message = read(request).await?;
        let (database, mut reply) = (Database::of(&self.state)?, None);
        loop {
            match watched(|| self.object.borrow_mut().step(&database, &message, reply.take(), now_unix_ms())) {
                Step::Answer(answer) => return Response::from_json(&answer),
                Step::Send(message) => reply = Some(watched(|| self.send(&message)).reply().await),
            }
        }
    }
}

/// One named counter.
#[durable_object(fetch)]
pub struct Sequence {
    state: State,
}

impl DurableObject for Sequence {
    fn new(state: State, _: Env) -> Self {
        Self { state }
    }

    async fn fetch(&self, request: Request) -> Result<Response> {
        let (order, database) = (read(request).await?, Database::of(&self.state)?);
        Response::from_json(&Answer::from(watched(|| count(&database, &order))))
    }
}

async fn read<T: DeserializeOwned>(mut request: Request) -> Result<T> {
    parsed(&request.text().await?).ok_or_else(|| "that is no message to this class".into())
}

struct Database(Storage);

impl Database {
    /// A class without SQLite fails here, so that the caller hears of it in the runtime's own words.
    fn of(state: &State) -> Result<Self> {
        state.storage().sql().exec("SELECT 1", None).map(|_| Self(state.storage()))
    }
}

impl Sql for Database {
    fn exec(&self, statement: &str, values: Vec<Value>) -> Result<Vec<Vec<Value>>, String> {
        let values = values.into_iter().map(|value| match value {
            Value::Integer(number) => number.into(),
            Value::Text(text) => text.into(),
            Value::Blob(bytes) => bytes.into(),
            Value::Other => SqlStorageValue::Null,
        });
        let read = |cell| match cell {
            SqlStorageValue::Integer(number) => Value::Integer(number),
            SqlStorageValue::String(text) => Value::Text(text),
            SqlStorageValue::Blob(bytes) => Value::Blob(bytes),
            _ => Value::Other,
        };
        let cursor = self.0.sql().exec(statement, values.collect::<Vec<_>>());
        let rows = cursor.and_then(|cursor| cursor.raw().map(|row| Ok(row?.into_iter().map(read).collect())).collect());
        rows.map_err(|error| error.to_string())
    }

    fn transaction(&self, work: &mut dyn FnMut() -> bool) -> Result<(), String> {
        let kept = self.0.transaction_sync(|| if work() { Ok(()) } else { Err("rolled back".into()) });
        kept.map_err(|error| error.to_string())
    }

    fn size_bytes(&self) -> u64 {
        self.0.sql().database_size() as u64
    }
}
