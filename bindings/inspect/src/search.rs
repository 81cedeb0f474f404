//! A search through a text that JavaScript holds, and so counts in UTF-16 units.

use edgeflake::inspect::Inspector;
use edgeflake::inspect::stream::{REASONS, Stream};
use edgeflake_bridge::{Thrown, to_js};
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

use crate::tape::Tape;

/// In numbers on the tape, with every layout's reading and two layouts of 64 fields.
const LONGEST_RESULT: usize = 512;

/// The words for the reasons on a tape.
#[wasm_bindgen]
pub fn reasons() -> Result<JsValue, Thrown> {
    Ok(to_js(REASONS))
}

#[wasm_bindgen]
pub struct Search {
    stream: Stream,
    tape: Tape,
    tells_passed: bool,
    units_read: u64,
}

#[wasm_bindgen]
impl Search {
    /// `pick` goes first for every ambiguous number. With `tells_passed`, the numbers passed over are results too.
    #[wasm_bindgen(constructor)]
    pub fn new(
        format: Option<String>,
        prefer: Option<String>,
        pick: Option<String>,
        now_unix_ms: f64,
        tells_passed: bool,
    ) -> Result<Self, Thrown> {
        let mut inspector = Inspector::new().now_unix_ms(now_unix_ms as u64);
        if let Some(format) = format {
            inspector = inspector.format(format.parse()?);
        }
        if let Some(prefer) = prefer {
            inspector = inspector.prefer(prefer.parse()?);
        }
        let mut stream = inspector.stream();
        if let Some(pick) = pick {
            stream.pick(pick.parse()?);
        }
        Ok(Self { stream, tape: Tape::default(), tells_passed, units_read: 0 })
    }

    /// Reads the whole lines of `utf8`, and returns their length. The rest must begin the next call's text.
    pub fn read(&mut self, utf8: &[u8], is_last: bool) -> usize {
        let (mut rest, start) = (str::from_utf8(utf8).unwrap_throw(), self.units_read);
        let is_ascii = rest.is_ascii();
        loop {
            // Offsets only rise, so each is counted on from the one before.
            let (mut bytes, mut units) = (0, self.units_read);
            let mut locate = |offset: usize| {
                let passed = if is_ascii { offset - bytes } else { rest[bytes..offset].encode_utf16().count() };
                (bytes, units) = (offset, units + passed as u64);
                units
            };
            let len = self.stream.read_piece(rest, is_last, &mut locate);
            self.units_read = locate(len);
            rest = &rest[len..];
            if len == 0 {
                return (self.units_read - start) as usize;
            }
        }
    }

    /// Decides all that has been read, on the evidence so far.
    pub fn decide(&mut self) {
        self.stream.decide();
    }

    /// The decided results that fit `out`, as [`Tape::cut`] gives them. None still to come begins before the offset.
    pub fn take(&mut self, out: &Float64Array) -> Result<JsValue, Thrown> {
        let room = out.length() as usize - LONGEST_RESULT;
        while self.tape.numbers.len() < room
            && let Some(found) = self.stream.take()
        {
            if self.tells_passed || found.hit.passed_over().is_none() {
                self.tape.record(&found);
            }
        }
        Ok(self.tape.cut(out, self.stream.first_held().unwrap_or(self.units_read)))
    }
}
