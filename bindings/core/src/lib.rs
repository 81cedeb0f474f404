//! The wasm behind the `edgeflake` entry point. `js/src` checks every argument's type and range before it comes here.

pub mod layouts;
pub mod minting;
pub mod text;

// Several kilobytes smaller than the default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
