//! The wasm behind `edgeflake/worker`: its configuration, the registry's decisions, and IDs as text. It includes the
//! client's holder and counter. No export waits: `js/src/worker` does all I/O.

mod access;
pub mod config;
pub mod listing;
pub mod reading;
pub mod registry;
