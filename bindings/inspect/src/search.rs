//! A search through a text that JavaScript holds, and so counts in UTF-16 units.

use edgeflake::inspect::Inspector;
use edgeflake::inspect::stream::{REASONS, Stream};
use edgeflake::inspect::summary::{self, Summary};
use edgeflake_bridge::{Thrown, from_js, to_js};
use js_sys::Float64Array;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::tape::Tape;

/// In numbers on the tape, with every layout's reading and two layouts of 64 fields.
const LONGEST_RESULT: usize = 512;

/// `SearchOptions` in `search.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    format: Option<String>,
    prefer: Option<String>,
    pick: Option<String>,
    own_picks: Option<Vec<(u64, String)>>,
    guesses_anyway: Option<bool>,
    now_unix_ms: u64,
}

pub(crate) fn stream(options: JsValue) -> Result<Stream, Thrown> {
    let options: Options = from_js(options).unwrap_throw();
    let mut inspector = Inspector::new().now_unix_ms(options.now_unix_ms);
    if let Some(format) = options.format {
        inspector = inspector.format(format.parse()?);
    }
    if let Some(prefer) = options.prefer {
        inspector = inspector.prefer(prefer.parse()?);
    }
    let mut stream = inspector.stream();
    stream.pick = options.pick.map(|pick| pick.parse::<edgeflake::Layout>()).transpose()?.map(Into::into);
    let own_picks = options.own_picks.into_iter().flatten();
    stream.own_picks = own_picks.filter_map(|(index, format)| Some((index, format.parse().ok()?))).collect();
    stream.guesses_anyway = options.guesses_anyway.unwrap_or(false);
    Ok(stream)
}

/// The words for the reasons on a tape.
#[wasm_bindgen]
pub fn reasons() -> JsValue {
    to_js(REASONS)
}

#[wasm_bindgen]
pub struct Search {
    stream: Stream,
    tape: Tape,
    summary: Option<Summary>,
    units_read: u64,
}

#[wasm_bindgen]
impl Search {
    /// With `summarises`, the numbers passed over are results too, and each result has its details.
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue, summarises: bool) -> Result<Self, Thrown> {
        let (mut stream, summary) = (stream(options)?, summarises.then(Summary::default));
        stream.tells_columns = summarises;
        Ok(Self { stream, tape: Tape::default(), summary, units_read: 0 })
    }

    /// Reads the whole rows of `utf8`, and returns their length. The rest must begin the next call's text.
    pub fn read(&mut self, utf8: &[u8], is_last: bool) -> usize {
        let (mut rest, start, is_ascii) = (utf8, self.units_read, utf8.is_ascii());
        let units_of = |byte: &u8| usize::from(byte & 0xc0 != 0x80) + usize::from(*byte >= 0xf0);
        loop {
            // Offsets only rise, so each is counted on from the one before.
            let (mut bytes, mut units) = (0, self.units_read);
            let mut locate = |offset: usize| {
                let passed = if is_ascii { offset - bytes } else { rest[bytes..offset].iter().map(units_of).sum() };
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

    /// Writes the decided results that fit `out`, and gives their `Cut`.
    pub fn take(&mut self, out: &Float64Array) -> JsValue {
        let room = out.length() as usize - LONGEST_RESULT;
        while self.tape.numbers.len() < room
            && let Some(found) = self.stream.take()
        {
            let is_entry = found.hit.passed_over().is_none();
            if is_entry || self.summary.is_some() {
                self.tape.record(&found);
            }
            if let Some(summary) = self.summary.as_mut().filter(|_| is_entry) {
                self.tape.record_details(&found, summary.add(&found));
            }
        }
        self.tape.cut(out, self.stream.first_held().unwrap_or(self.units_read))
    }

    pub fn counts(&self) -> JsValue {
        to_js(&self.summary.as_ref().map(|summary| &summary.counts))
    }

    /// Empties a bucket of the summary's occurrences. There is none past the last.
    pub fn take_bucket(&mut self, index: usize) -> Option<String> {
        self.summary.as_mut()?.buckets.get_mut(index).map(std::mem::take)
    }
}

/// The repeats in all that one bucket has held.
#[wasm_bindgen]
pub fn repeats(bucket: &str) -> JsValue {
    to_js(&summary::repeats(bucket))
}
