use edgeflake::machine::Run;
use wasm_bindgen::prelude::*;

/// IDs cross this many at a time, so that wasm memory, which never shrinks, stays the same whatever a batch's size.
const CHUNK: usize = 1024;

#[wasm_bindgen]
extern "C" {
    /// The caller's `BigUint64Array`, which an export takes as `&Batch` and fills.
    #[wasm_bindgen(typescript_type = "BigUint64Array")]
    pub type Batch;

    #[wasm_bindgen(method)]
    fn set(this: &Batch, ids: &[u64], offset: u32);
}

impl Batch {
    /// Writes all of `run` from `offset` on, where there must be room, and says how many IDs that was.
    pub fn write(&self, mut run: Run, offset: u32) -> u32 {
        let (mut chunk, mut written) = ([0; CHUNK], 0);
        while let count @ 1.. = run.fill(&mut chunk) {
            self.set(&chunk[..count], offset + written);
            written += count as u32;
        }
        written
    }
}
