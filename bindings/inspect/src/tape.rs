//! Results cross to JavaScript as one array of numbers, which `tape.ts` reads. Building their objects from here, a call
//! for each property, would take several times as long as finding them.

use std::fmt::Write;

use edgeflake::inspect::stream::Found;
use edgeflake::inspect::{Format, Reading};
use js_sys::{Array, Float64Array};
use wasm_bindgen::JsValue;

/// In place of a reading's ID: it is that of the reading before, or for the first one the input.
const AS_BEFORE: f64 = -1.0;
const NO_ROLE: f64 = -1.0;
const PREFIX_AS_ROLE: f64 = -2.0;

/// For each result: start, end, line, group, role, and how many readings and warnings follow. A number that is passed
/// over has none of either, and its reason in place of a role.
/// For each reading: shape, reason, ID, Unix ms or NaN, and a value for each field of the shape.
/// For each warning: code and message.
#[derive(Default)]
pub struct Tape {
    pub numbers: Vec<f64>,
    /// Strings that occur once, all ASCII, joined. The tape holds where each ends, negated for a field's value.
    texts: String,
    /// Roles, warning codes and shapes, of which the tape holds the indexes, and how many JavaScript has been given.
    names: Vec<String>,
    names_given: usize,
    /// The name for each format that a dated 64-bit ID has had.
    layout_shapes: Vec<(Format, f64)>,
}

impl Tape {
    /// Moves the numbers to `out`, and gives `[their count, texts, new names, offset]`.
    pub fn cut(&mut self, out: &Float64Array, offset: u64) -> JsValue {
        let names: Array = self.names[self.names_given..].iter().map(JsValue::from).collect();
        out.subarray(0, self.numbers.len() as u32).copy_from(&self.numbers);
        let cut = Array::of4(&self.numbers.len().into(), &self.texts.as_str().into(), &names, &(offset as f64).into());
        self.names_given = self.names.len();
        self.numbers.clear();
        self.texts.clear();
        cut.into()
    }

    #[inline]
    pub fn record(&mut self, Found { span, line, group, is_canonical, hit }: &Found<'_>) {
        let role = match (hit.passed_over(), hit.role) {
            (Some(reason), _) => reason as f64,
            _ if hit.has_prefix => PREFIX_AS_ROLE,
            (_, role) => role.map_or(NO_ROLE, |role| self.name(role)),
        };
        let [start, end, line] = [span.start, span.end, *line].map(|number| number as i64 as f64);
        let (readings, warnings) = (hit.readings.len() as f64, hit.warnings.len() as f64);
        self.numbers.extend([start, end, line, (*group).into(), role, readings, warnings]);

        let mut before = hit.readings.first().and_then(Reading::to_id).filter(|_| *is_canonical);
        for reading in &hit.readings {
            let id = if before.is_some() && reading.to_id() == before { AS_BEFORE } else { self.text(&reading.id()) };
            before = reading.to_id();
            self.reading(reading, id);
        }
        for warning in &hit.warnings {
            let pair = [self.name(warning.code().as_str()), self.text(warning.message())];
            self.numbers.extend(pair);
        }
    }

    #[inline]
    fn reading(&mut self, reading: &Reading, id: f64) {
        let (reason, unix_ms) = (reading.reason_index() as f64, reading.unix_ms());
        // Nearly every reading is of this kind, and needs no 128-bit arithmetic.
        if let (Some(layout), Some(number), Some(unix_ms)) = (reading.format().layout(), reading.to_id(), unix_ms) {
            let known = self.layout_shapes.iter().find(|(format, _)| format == reading.format());
            let shape = known.map(|(_, shape)| *shape).unwrap_or_else(|| {
                let shape = self.shape(reading);
                self.layout_shapes.push((reading.format().clone(), shape));
                shape
            });
            self.numbers.extend([shape, reason, id, unix_ms as f64]);
            return self.numbers.extend(layout.decode(number).fields().map(|(_, value)| value as i64 as f64));
        }
        let shape = self.shape(reading);
        self.numbers.extend([shape, reason, id, unix_ms.map_or(f64::NAN, |unix_ms| unix_ms as f64)]);
        for part in reading.fields() {
            if part.bits() <= 53 {
                self.numbers.push(part.value() as u64 as f64);
            } else {
                _ = write!(self.texts, "{:01$x}", part.value(), part.bits().div_ceil(4) as usize);
                self.numbers.push(-(self.texts.len() as f64));
            }
        }
    }

    /// The format and the names of its fields, with spaces between.
    fn shape(&mut self, reading: &Reading) -> f64 {
        let start = String::with_capacity(96) + reading.format().name();
        self.name(&reading.fields().fold(start, |shape, part| shape + " " + part.name()))
    }

    fn text(&mut self, text: &str) -> f64 {
        self.texts += text;
        self.texts.len() as f64
    }

    fn name(&mut self, name: &str) -> f64 {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        }) as f64
    }
}
