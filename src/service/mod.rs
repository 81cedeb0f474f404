//! A deployment, without its I/O: its variables, its two classes of Durable Object and the routes of its endpoint, or else
//! its tables in the user's database.
//!
//! Its hosts are the crate in `worker/`, the wasm of `edgeflake/worker` and of `edgeflake/database`, and the simulator.
#![allow(missing_docs)]

pub mod calls;
mod config;
pub mod database;
pub mod endpoint;
mod log;
pub mod messages;
mod registry;
pub mod search;
mod sequence;
mod setup;
mod sql;
mod variables;

pub use config::Config;
pub use log::{Line, Log};
pub use registry::{RegistryObject, Reply, Step};
pub use sequence::count;
pub use setup::Entry;
pub use sql::{Sql, Value};
pub use variables::{Lookup, PREFIX, Variable, Variables, variable_names};
