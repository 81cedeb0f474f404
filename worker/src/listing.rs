//! Lists of IDs as text, which is several times quicker to write here than from bigints.

use std::cell::RefCell;

use edgeflake::wide::Source;
use edgeflake::{Clock, SystemClock, base62};
use edgeflake_bridge::Thrown;
use wasm_bindgen::prelude::*;

thread_local! {
    static WIDE: RefCell<Source> = const { RefCell::new(Source::new()) };
}

struct Listing<'a> {
    text: String,
    separator: &'a str,
}

impl<'a> Listing<'a> {
    /// With room for `count` IDs of `len` characters.
    fn new(count: usize, len: usize, separator: &'a str) -> Self {
        Self { text: String::with_capacity(count * (len + separator.len())), separator }
    }

    #[inline]
    fn push(&mut self, id: &str) {
        self.text.push_str(if self.text.is_empty() { "" } else { self.separator });
        self.text.push_str(id);
    }
}

#[wasm_bindgen(js_name = listIds)]
pub fn list_ids(ids: &[u64], in_base62: bool, separator: &str) -> String {
    let mut listing = Listing::new(ids.len(), 19, separator);
    if in_base62 {
        ids.iter().for_each(|id| listing.push(base62::encode((*id).into()).as_str()));
    } else {
        ids.iter().for_each(|id| listing.push(itoa::Buffer::new().format(*id)));
    }
    listing.text
}

/// New UUIDs of version 4 or 7, or ULIDs without a version.
#[wasm_bindgen(js_name = listWide)]
pub fn list_wide(count: usize, uuid_version: Option<u8>, separator: &str) -> Result<String, Thrown> {
    let (mut listing, now_unix_ms) = (Listing::new(count, 36, separator), SystemClock::new().unix_ms());
    WIDE.with_borrow_mut(|source| {
        for _ in 0..count {
            match uuid_version {
                None => listing.push(source.ulid(now_unix_ms)?.array_to_str(&mut [0; 26])),
                Some(version) => {
                    let uuid = if version == 7 { source.uuid_v7(now_unix_ms) } else { source.uuid_v4() }?;
                    listing.push(uuid.hyphenated().encode_lower(&mut [0; 36]));
                }
            }
        }
        Ok(listing.text)
    })
}
