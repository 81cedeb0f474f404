//! The `Sequence` Durable Object: one named counter, which hands out ranges.
//!
//! Format 1. `sequence` has one row: the format, and the first value never handed out. That is decimal text, since an
//! INTEGER would be rounded.

use edgeflake::{Error, Id, error};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use worker::SqlStorageValue::{Integer, String as Text};
use worker::worker_sys::DurableObjectState;
use worker::{Env, SqlStorage, State};

use crate::object::{self, has_table, query, unreadable};

pub const MAX_VALUE: u64 = i64::MAX as u64;
const FORMAT: i64 = 1;
const CREATE: &str =
    "CREATE TABLE sequence (format INTEGER NOT NULL, next TEXT NOT NULL); INSERT INTO sequence VALUES (?, ?)";

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// Create the counter, or raise it to this value.
    Start(Id),
    /// Take this many values, or with 0 only look.
    Take(u64),
}

#[derive(Serialize, Deserialize)]
pub struct Counted {
    pub created: bool,
    /// The first value never handed out, once the order is carried out.
    pub next: Id,
}

pub async fn call(env: &Env, name: &str, order: Order) -> Result<Counted, Error> {
    object::with_retries(async |left_ms| object::call(env, ("SEQUENCES", name), &order, left_ms).await).await
}

#[wasm_bindgen]
pub struct SequenceObject(SqlStorage);

#[wasm_bindgen]
impl SequenceObject {
    #[wasm_bindgen(constructor)]
    pub fn new(state: DurableObjectState) -> Self {
        Self(State::from(state).storage().sql())
    }

    /// Not async, so nothing can come between the read and the write.
    pub fn answer(&self, message: &str) -> String {
        object::answer(message, |order| self.count(order))
    }
}

impl SequenceObject {
    fn count(&self, order: Order) -> Result<Counted, Error> {
        let stored = self.stored()?;
        let next = match (order, stored) {
            (Order::Start(start), _) => start.get().max(stored.unwrap_or(0)),
            (Order::Take(count), Some(next)) => match MAX_VALUE + 1 - next {
                left if left >= count => next + count,
                left => {
                    return Err(error!(
                        LayoutExhausted,
                        "the sequence ends at {MAX_VALUE}, and has {left} values left"
                    ));
                }
            },
            (Order::Take(_), None) => return Err(error!(NotFound, "there is no such sequence; create it with PUT")),
        };
        match stored {
            None => _ = query(&self.0, CREATE, vec![Integer(FORMAT), Text(next.to_string())])?,
            Some(stored) if stored != next => {
                _ = query(&self.0, "UPDATE sequence SET next = ?", vec![Text(next.to_string())])?
            }
            Some(_) => {}
        }
        Ok(Counted { created: stored.is_none(), next: next.into() })
    }

    fn stored(&self) -> Result<Option<u64>, Error> {
        if !has_table(&self.0, "sequence")? {
            return Ok(None);
        }
        let next = match query(&self.0, "SELECT * FROM sequence", Vec::new())?.first().map(Vec::as_slice) {
            Some([Integer(FORMAT), Text(next)]) => next.parse().ok().filter(|next| *next <= MAX_VALUE + 1),
            _ => None,
        };
        next.map(Some).ok_or_else(|| unreadable("the sequence"))
    }
}
