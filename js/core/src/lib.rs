//! The wasm behind the `edgeflake` entry point. `js/src` checks every argument's type and range before it comes here.

pub mod layouts;
pub mod minting;
pub mod text;
