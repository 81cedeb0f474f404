use edgeflake::machine::{self, Tick};
use edgeflake_bridge::Thrown;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Layout {
    layout: edgeflake::Layout,
    /// A time, a node, and up to 64 fields.
    parts: [f64; 66],
}

/// A signed conversion is one instruction, and only a time far past any date could need the sign bit.
#[inline(always)]
fn double(value: u64) -> f64 {
    value.min(i64::MAX as u64) as i64 as f64
}

#[wasm_bindgen]
impl Layout {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Layout, Thrown> {
        Ok(Self { layout: text.parse()?, parts: [0.0; _] })
    }

    pub fn text(&self) -> String {
        self.layout.to_string()
    }

    /// Gives the address of the ID's time, node and fields, which is the same each time. Reading them there takes half
    /// as long as a call for each, and an object built here would take longer still.
    pub fn decode(&mut self, id: u64) -> *const f64 {
        let (decoded, [unix_ms, node, fields @ ..]) = (self.layout.decode(id.into()), &mut self.parts);
        (*unix_ms, *node) = (double(decoded.unix_ms()), double(decoded.node()));
        for (part, (_, value)) in fields.iter_mut().zip(decoded.fields()) {
            *part = double(value);
        }
        self.parts.as_ptr()
    }

    /// The least and the greatest ID of the span.
    pub fn bounds(&self, from_unix_ms: f64, to_unix_ms: f64) -> Result<Box<[u64]>, Thrown> {
        let ids = self.layout.bounds(from_unix_ms.ceil() as u64, to_unix_ms.ceil() as u64)?;
        Ok([ids.start().get(), ids.end().get()].into())
    }

    pub fn compose(&self, unix_ms: f64, node: f64, sequence: f64) -> Result<u64, Thrown> {
        Ok(self.layout.compose(unix_ms as u64, node as u64, sequence as u64)?.get())
    }

    /// A backfill's next ID.
    pub fn place(&self, node: f64, mut tally: Tally, unix_ms: f64) -> Result<u64, Thrown> {
        Ok(machine::place(&self.layout, node as u64, &mut tally, unix_ms as u64)?.get())
    }

    /// Keeps a backfill from placing `id`.
    pub fn skip(&self, node: f64, mut tally: Tally, id: u64) {
        machine::skip(&self.layout, node as u64, &mut tally, id.into());
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ get(tick: number): number; set(tick: number, count: number): void }")]
    pub type Tally;
    #[wasm_bindgen(method)]
    fn get(this: &Tally, tick: f64) -> f64;
    #[wasm_bindgen(method)]
    fn set(this: &Tally, tick: f64, count: f64);
}

impl machine::Tally for Tally {
    fn get(&self, tick: Tick) -> u64 {
        self.get(double(tick)) as u64
    }

    fn set(&mut self, tick: Tick, count: u64) {
        Tally::set(self, double(tick), double(count));
    }
}
