//! A fixed buffer that JavaScript reads in place. Results pass through it, so that hot calls allocate nothing in wasm
//! and memory stays the same whatever the size of a batch.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

/// The buffer's length in 64-bit words. `scratch.ts` has the same.
pub const WORDS: usize = 4096;

thread_local! {
    static SCRATCH: RefCell<[u64; WORDS]> = const { RefCell::new([0; WORDS]) };
}

/// Where the buffer is in the module's memory.
#[wasm_bindgen]
pub fn scratch_address() -> usize {
    SCRATCH.with(|scratch| scratch.as_ptr().expose_provenance())
}

/// Lets `write` at the buffer.
#[inline(always)]
pub fn with<T>(write: impl FnOnce(&mut [u64; WORDS]) -> T) -> T {
    SCRATCH.with_borrow_mut(write)
}

/// Puts text at the start of the buffer.
#[inline(always)]
pub fn put_ascii<const N: usize>(text: [[u8; 8]; N]) {
    with(|scratch| scratch[..N].copy_from_slice(&text.map(u64::from_le_bytes)));
}
