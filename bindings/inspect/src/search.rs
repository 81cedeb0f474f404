//! Findings cross to JavaScript as one array of numbers, which `search.ts` reads. Building their objects from here, a
//! call for each property, would take several times as long as finding them.

use std::fmt::Write;

use edgeflake::inspect::{Finding, Inspector, Reading, Scanner};
use edgeflake_bridge::Thrown;
use wasm_bindgen::prelude::*;

/// In place of a reading's ID: it is the finding's input.
const AS_INPUT: f64 = -1.0;
/// In place of a reading's ID: it is that of the reading before.
const AS_BEFORE: f64 = -2.0;
const NO_ROLE: f64 = -1.0;

/// A search through one text.
#[wasm_bindgen]
pub struct Search {
    scanner: Option<Scanner>,
    input: Vec<u8>,
    tape: Tape,
}

/// For each finding: start, end, line, role, and how many readings and warnings follow.
/// For each reading: shape, reason, ID, Unix ms or NaN, and a value for each field of the shape.
/// For each warning: code and message.
#[derive(Default)]
struct Tape {
    numbers: Vec<f64>,
    /// Strings that occur once, all ASCII, joined. The tape holds where each ends, negated for a field's value.
    texts: String,
    /// Strings that recur, and the addresses that tell them apart. The tape holds their indexes.
    names: Vec<String>,
    addresses: Vec<[usize; 2]>,
    /// The index last found for an address, by its hash.
    recent: [[u8; 16]; 16],
}

#[wasm_bindgen]
impl Search {
    #[wasm_bindgen(constructor)]
    pub fn new(format: Option<String>, now_unix_ms: f64) -> Result<Self, Thrown> {
        let mut inspector = Inspector::new().now_unix_ms(now_unix_ms as u64);
        if let Some(format) = format {
            inspector = inspector.format(format.parse()?);
        }
        Ok(Self { scanner: Some(inspector.scanner()), input: Vec::new(), tape: Tape::default() })
    }

    /// Where to write up to `len` bytes of text. wasm-bindgen would copy a string in one character at a time.
    pub fn input_address(&mut self, len: usize) -> *mut u8 {
        self.input.resize(len.max(self.input.len()), 0);
        self.input.as_mut_ptr()
    }

    /// Fills the tape from `len` bytes of input, and returns how many UTF-16 units of them were used.
    pub fn scan(&mut self, len: usize, is_last: bool) -> usize {
        let text = str::from_utf8(&self.input[..len]).unwrap_throw();
        let (tape, mut offsets) = (&mut self.tape, Offsets { text, is_ascii: text.is_ascii(), bytes: 0, units: 0 });
        tape.numbers.clear();
        tape.texts.clear();
        let record = |finding: Finding<'_>| tape.finding(&finding, &mut offsets);
        let used = match &mut self.scanner {
            Some(scanner) if !is_last => scanner.feed(text, record),
            scanner => scanner.take().map(|scanner| scanner.finish(text, record)).map_or(0, |()| text.len()),
        };
        offsets.units_at(used)
    }

    pub fn tape_address(&self) -> *const f64 {
        self.tape.numbers.as_ptr()
    }

    pub fn tape_len(&self) -> usize {
        self.tape.numbers.len()
    }

    pub fn texts(&self) -> JsValue {
        self.tape.texts.as_str().into()
    }

    pub fn name(&self, index: usize) -> Option<String> {
        self.tape.names.get(index).cloned()
    }
}

/// Turns byte offsets, which mostly rise, into JavaScript's string indexes.
struct Offsets<'a> {
    text: &'a str,
    is_ascii: bool,
    bytes: usize,
    units: usize,
}

impl Offsets<'_> {
    fn units_at(&mut self, bytes: usize) -> usize {
        if self.is_ascii {
            return bytes;
        }
        let units = self.text[self.bytes.min(bytes)..self.bytes.max(bytes)].chars().map(char::len_utf16).sum::<usize>();
        self.units = if bytes < self.bytes { self.units - units } else { self.units + units };
        self.bytes = bytes;
        self.units
    }
}

impl Tape {
    fn finding(&mut self, finding: &Finding<'_>, offsets: &mut Offsets<'_>) {
        let (span, readings, warnings) = (finding.span(), finding.readings(), finding.warnings());
        let (start, end) = (offsets.units_at(span.start) as f64, offsets.units_at(span.end) as f64);
        let role = finding.role().map_or(NO_ROLE, |role| self.constant(role));
        self.numbers.extend([
            start,
            end,
            finding.line() as i64 as f64,
            role,
            readings.len() as f64,
            warnings.len() as f64,
        ]);

        let input = finding.input().as_bytes();
        let is_canonical = input[0] != b'0' && input.iter().all(u8::is_ascii_digit);
        let mut known = readings.first().and_then(Reading::to_id).filter(|_| is_canonical).map(|id| (id, AS_INPUT));
        for reading in readings {
            let id = match known {
                Some((id, mark)) if reading.to_id() == Some(id) => mark,
                _ => self.text(&reading.id()),
            };
            known = reading.to_id().map(|id| (id, AS_BEFORE));
            self.reading(reading, id);
        }
        for warning in warnings {
            let pair = [self.constant(warning.code().as_str()), self.text(warning.message())];
            self.numbers.extend(pair);
        }
    }

    fn reading(&mut self, reading: &Reading, id: f64) {
        let (start, reason) = (self.numbers.len(), self.constant(reading.reason()));
        self.numbers.extend([0.0, reason, id, reading.unix_ms().map_or(f64::NAN, |unix_ms| unix_ms as f64)]);
        // A format and its first field's name settle the names of the rest.
        let mut address = [reading.format().name().as_ptr().addr(), 0];
        match (reading.format().layout(), reading.to_id(), reading.unix_ms()) {
            // Nearly every reading is of this kind, and needs no 128-bit arithmetic.
            (Some(layout), Some(id), Some(_)) => {
                address[1] = layout.fields().as_ptr().addr();
                self.numbers.extend(layout.decode(id).fields().map(|(_, value)| value as i64 as f64));
            }
            _ => {
                address[1] = reading.fields().next().map_or(0, |first| first.name().as_ptr().addr());
                self.wide_fields(reading);
            }
        }
        self.numbers[start] = self.name(address, || {
            reading.fields().fold(reading.format().name().into(), |shape, part| shape + " " + part.name())
        });
    }

    fn wide_fields(&mut self, reading: &Reading) {
        for part in reading.fields() {
            if part.bits() <= 53 {
                self.numbers.push(part.value() as u64 as f64);
            } else {
                _ = write!(self.texts, "{:01$x}", part.value(), part.bits().div_ceil(4) as usize);
                self.numbers.push(-(self.texts.len() as f64));
            }
        }
    }

    fn text(&mut self, text: &str) -> f64 {
        self.texts += text;
        self.texts.len() as f64
    }

    #[inline(always)]
    fn constant(&mut self, text: &'static str) -> f64 {
        self.name([text.as_ptr().addr(), usize::MAX - text.len()], || text.into())
    }

    #[inline(always)]
    fn name(&mut self, address: [usize; 2], spell: impl FnOnce() -> String) -> f64 {
        let slot =
            &mut self.recent.as_flattened_mut()[((address[0] ^ address[1]).wrapping_mul(0x9e37_79b9) >> 20) % 256];
        if self.addresses.get(usize::from(*slot)).is_some_and(|known| known[0] == address[0] && known[1] == address[1])
        {
            return (*slot).into();
        }
        let index = self.addresses.iter().position(|known| *known == address).unwrap_or_else(|| {
            self.addresses.push(address);
            self.names.push(spell());
            self.names.len() - 1
        });
        *slot = index as u8;
        index as f64
    }
}
