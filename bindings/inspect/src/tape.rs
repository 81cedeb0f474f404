//! Results cross to JavaScript as one array of numbers, which `tape.ts` reads. Building their objects from here, a call
//! for each property, would take several times as long as finding them.

use std::fmt::Write;

use edgeflake::inspect::stream::Found;
use edgeflake::inspect::{Format, Reading};
use edgeflake_bridge::to_js;
use js_sys::Float64Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;

// A result is an entry's slots, those of each reading with its fields' values, those of each warning, and in a search
// that summarises, an entry's details. JavaScript imports these enums, so both sides have one declaration.

/// `Role` is a name or a [`Mark`]. A number that is passed over has no readings or warnings, its reason as its role,
/// and `IsGuess` if it could be read anyway.
#[wasm_bindgen]
pub enum EntrySlot {
    Start,
    End,
    Line,
    Role,
    IsGuess,
    Readings,
    Warnings,
    Length,
}

/// `Shape` is a name with fields, `Id` a text or a [`Mark`], and `UnixMs` is NaN for no time.
#[wasm_bindgen]
pub enum ReadingSlot {
    Shape,
    Reason,
    Id,
    UnixMs,
    Length,
}

/// A name, a text, and the entry's damage.
#[wasm_bindgen]
pub enum WarningSlot {
    Code,
    Message,
    Damage,
    Length,
}

/// `Head` is a name, and `Node` an index in the summary's nodes. Either can be [`Mark::Nothing`].
#[wasm_bindgen]
pub enum DetailSlot {
    Record,
    Group,
    Head,
    Node,
    PickedFrom,
    Length,
}

#[wasm_bindgen]
pub enum Mark {
    /// As an ID, this is that of the reading before, or for the first one the input.
    Nothing = -1,
    PrefixAsRole = -2,
}

const NOTHING: f64 = Mark::Nothing as i32 as f64;

/// The slots of one kind, each put in its place by name.
macro_rules! slots {
    ($kind:ident { $($slot:ident: $value:expr),+ $(,)? }) => {{
        let mut slots = [0.0; $kind::Length as usize];
        $(slots[$kind::$slot as usize] = $value;)+
        slots
    }};
}

/// A role, a head, a warning's code, or a format with the names of its fields.
#[derive(Serialize)]
struct Name {
    word: String,
    fields: Vec<String>,
}

/// What comes with the numbers.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Cut<'a> {
    length: usize,
    texts: &'a str,
    new_names: &'a [Name],
    /// No result that is still to come begins before this place.
    given_to: f64,
}

#[derive(Default)]
pub(crate) struct Tape {
    pub numbers: Vec<f64>,
    /// Strings that occur once, all ASCII, joined. The tape holds where each ends, negated for a field's value.
    texts: String,
    /// The tape holds their indexes. And how many JavaScript has been given.
    names: Vec<Name>,
    names_given: usize,
    /// The name for each format that a dated 64-bit ID has had.
    layout_shapes: Vec<(Format, f64)>,
}

impl Tape {
    /// Moves the numbers to `out`.
    pub fn cut(&mut self, out: &Float64Array, given_to: u64) -> JsValue {
        let (length, new_names) = (self.numbers.len(), &self.names[self.names_given..]);
        out.subarray(0, length as u32).copy_from(&self.numbers);
        let cut = to_js(&Cut { length, texts: &self.texts, new_names, given_to: given_to as f64 });
        self.names_given = self.names.len();
        self.numbers.clear();
        self.texts.clear();
        cut
    }

    #[inline]
    pub fn record(&mut self, Found { place, is_canonical, hit }: &Found<'_>) {
        let role = match (hit.passed_over(), hit.role) {
            (Some(reason), _) => reason as f64,
            _ if hit.has_prefix => Mark::PrefixAsRole as i32 as f64,
            (_, role) => role.map_or(NOTHING, |role| self.name(role, &[])),
        };
        let [start, end, line] = [place.span.start, place.span.end, place.line].map(|number| number as i64 as f64);
        let (readings, warnings) = (hit.readings.len() as f64, hit.warnings.len() as f64);
        let is_guess = u8::from(hit.is_guess).into();
        self.numbers.extend(slots!(EntrySlot {
            Start: start,
            End: end,
            Line: line,
            Role: role,
            IsGuess: is_guess,
            Readings: readings,
            Warnings: warnings,
        }));

        let mut before = hit.readings.first().and_then(Reading::to_id).filter(|_| *is_canonical);
        for reading in &hit.readings {
            let id = if before.is_some() && reading.to_id() == before { NOTHING } else { self.text(&reading.id()) };
            before = reading.to_id();
            self.reading(reading, id);
        }
        for warning in &hit.warnings {
            let (code, message) = (self.name(warning.code().as_str(), &[]), self.text(warning.message()));
            self.numbers.extend(slots!(WarningSlot { Code: code, Message: message, Damage: hit.damage.into() }));
        }
    }

    pub fn record_details(&mut self, Found { place, hit, .. }: &Found<'_>, node: Option<usize>) {
        let head = place.head.as_ref().map_or(NOTHING, |head| self.name(head, &[]));
        self.numbers.extend(slots!(DetailSlot {
            Record: place.record as f64,
            Group: place.group.into(),
            Head: head,
            Node: node.map_or(NOTHING, |node| node as f64),
            PickedFrom: hit.picked_from as f64,
        }));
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
            self.numbers.extend(slots!(ReadingSlot { Shape: shape, Reason: reason, Id: id, UnixMs: unix_ms as f64 }));
            return self.numbers.extend(layout.decode(number).fields().map(|(_, value)| value as i64 as f64));
        }
        let (shape, unix_ms) = (self.shape(reading), unix_ms.map_or(f64::NAN, |unix_ms| unix_ms as f64));
        self.numbers.extend(slots!(ReadingSlot { Shape: shape, Reason: reason, Id: id, UnixMs: unix_ms }));
        for part in reading.fields() {
            if part.bits() <= 53 {
                self.numbers.push(part.value() as u64 as f64);
            } else {
                _ = write!(self.texts, "{:01$x}", part.value(), part.bits().div_ceil(4) as usize);
                self.numbers.push(-(self.texts.len() as f64));
            }
        }
    }

    fn shape(&mut self, reading: &Reading) -> f64 {
        self.name(reading.format().name(), &reading.fields().map(|part| part.name()).collect::<Vec<_>>())
    }

    fn text(&mut self, text: &str) -> f64 {
        self.texts += text;
        self.texts.len() as f64
    }

    fn name(&mut self, word: &str, fields: &[&str]) -> f64 {
        self.names.iter().position(|known| known.word == word && known.fields == fields).unwrap_or_else(|| {
            self.names.push(Name { word: word.into(), fields: fields.iter().map(|field| (*field).into()).collect() });
            self.names.len() - 1
        }) as f64
    }
}
