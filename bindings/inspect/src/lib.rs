//! The wasm behind the `edgeflake/inspect` entry point, the page and the CLI. `js/src/inspect` checks every argument's
//! type and range before it comes here.

pub mod anatomy;
pub mod annotation;
pub mod layouts;
pub mod search;
pub mod tape;
