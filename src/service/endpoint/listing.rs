//! IDs as the body of a reply. They need no escaping.

use std::sync::{Mutex, PoisonError};

use super::Reply;
use crate::run::Run;
use crate::wide::Source;
use crate::{Error, Id, Layout, base62, iso8601};

static WIDE: Mutex<Source> = Mutex::new(Source::new());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wide {
    Ulid,
    UuidV4,
    UuidV7,
}

/// What stands before, between and after IDs.
#[derive(Clone, Copy)]
pub struct Form {
    content_type: &'static str,
    texts: [&'static str; 3],
}

impl Form {
    pub const LINES: Self = Self { content_type: "text/plain; charset=utf-8", texts: ["", "\n", "\n"] };
    pub const ONE: Self = Self { content_type: "application/json", texts: [r#"{"id":""#, "", r#""}"#] };
    pub const MANY: Self = Self { content_type: "application/json", texts: [r#"{"ids":[""#, r#"",""#, r#""]}"#] };

    /// The answer to `HEAD`.
    pub fn empty(self) -> Reply {
        Reply::new(200, self.content_type, None)
    }

    pub fn snowflakes(self, mut run: Run, in_base62: bool) -> Result<Reply, Error> {
        self.list(run.remaining(), 19, |text| {
            let id = run.next().unwrap_or_default();
            match in_base62 {
                true => text.push_str(base62::encode(id.into()).as_str()),
                false => text.push_str(itoa::Buffer::new().format(id)),
            }
            Ok(())
        })
    }

    pub fn wide(self, kind: Wide, count: u64, unix_ms: u64) -> Result<Reply, Error> {
        let mut source = WIDE.lock().unwrap_or_else(PoisonError::into_inner);
        self.list(count, 36, |text| {
            match kind {
                Wide::Ulid => text.push_str(source.ulid(unix_ms)?.array_to_str(&mut [0; 26])),
                Wide::UuidV4 => text.push_str(source.uuid_v4()?.hyphenated().encode_lower(&mut [0; 36])),
                Wide::UuidV7 => text.push_str(source.uuid_v7(unix_ms)?.hyphenated().encode_lower(&mut [0; 36])),
            }
            Ok(())
        })
    }

    /// `count` IDs of up to `len` characters, each of which `write` adds.
    #[inline]
    fn list(
        self,
        count: u64,
        len: usize,
        mut write: impl FnMut(&mut String) -> Result<(), Error>,
    ) -> Result<Reply, Error> {
        let [before, between, after] = self.texts;
        let mut text = String::with_capacity(before.len() + count as usize * (len + between.len()) + after.len());
        for nth in 0..count {
            text.push_str(if nth == 0 { before } else { between });
            write(&mut text)?;
        }
        text.push_str(after);
        Ok(Reply::new(200, self.content_type, Some(text)))
    }
}

/// An ID's time, and its fields in their order.
pub fn decoded(id: Id, layout: &Layout) -> Reply {
    let decoded = layout.decode(id);
    let (base62, unix_ms, node, sequence) = (id.to_base62(), decoded.unix_ms(), decoded.node(), decoded.sequence());
    // A field's name holds nothing that JSON would escape.
    let fields: Vec<_> = decoded.fields().map(|(field, value)| format!(r#""{}":{value}"#, field.name())).collect();
    let (base62, time, fields) = (base62.as_str(), iso8601::format(unix_ms), fields.join(","));
    Reply::json_text(format!(
        r#"{{"id":"{id}","base62":"{base62}","unixMs":{unix_ms},"time":"{time}","node":{node},"sequence":{sequence},"fields":{{{fields}}}}}"#
    ))
}
