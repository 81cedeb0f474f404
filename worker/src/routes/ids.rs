//! The routes that mint or decode.

use edgeflake::machine::Run;
use edgeflake::{Clock, Error, Id, Layout, SystemClock, base62, iso8601};
use serde_json::{Value, json};

use super::{Route, Target};
use crate::config::Config;
use crate::isolate::Isolate;
use crate::listing::{Listing, Media};
use crate::reply::Reply;

/// A request for Snowflake IDs.
pub struct Order {
    pub count: u64,
    single: bool,
    base62: bool,
}

impl Order {
    pub fn read(route: &Route, target: &Target, config: &Config) -> Result<Self, Error> {
        let single = matches!(route, Route::Id);
        Ok(Self { count: if single { 1 } else { target.count(config)? }, single, base62: target.is_base62()? })
    }

    pub fn body(&self, run: Run, media: Media) -> String {
        let mut listing = Listing::new(media, self.single, self.count, 19);
        if self.base62 {
            run.for_each(|id| listing.push(base62::encode(id.into()).as_str()));
        } else {
            run.for_each(|id| listing.push(itoa::Buffer::new().format(id)));
        }
        listing.finish()
    }
}

/// ULIDs or UUIDs.
pub fn wide(route: &Route, target: &Target, isolate: &Isolate, media: Media) -> Result<Reply, Error> {
    let count = target.count(&isolate.config)?;
    let v7 = matches!(route, Route::Uuids) && target.is_other("version", ["4", "7"])?;
    let (mut source, now_unix_ms) = (isolate.wide.borrow_mut(), SystemClock::new().unix_ms());
    let mut listing = Listing::new(media, false, count, 36);
    for _ in 0..count {
        if matches!(route, Route::Ulids) {
            listing.push(source.ulid(now_unix_ms)?.array_to_str(&mut [0; 26]));
        } else {
            let uuid = if v7 { source.uuid_v7(now_unix_ms) } else { source.uuid_v4() }?;
            listing.push(uuid.hyphenated().encode_lower(&mut [0; 36]));
        }
    }
    Ok(Reply::new(media.content_type(), listing.finish()))
}

pub fn decode(text: &str, target: &Target, config: &Config) -> Result<Reply, Error> {
    let given = target.parameter("layout")?.filter(|text| !text.is_empty());
    let layout = given.map(|text| text.parse::<Layout>()).transpose()?;
    let id: Id = if target.is_base62()? { base62::decode(text) } else { text.parse() }?;
    let decoded = layout.as_ref().unwrap_or(&config.settings.layout).decode(id);
    Ok(Reply::json(&json!({
        "id": id,
        "base62": id.to_base62().as_str(),
        "unixMs": decoded.unix_ms(),
        "time": iso8601::format(decoded.unix_ms()),
        "node": decoded.node(),
        "sequence": decoded.sequence(),
        "fields": decoded.fields().map(|(field, value)| (field.name(), value)).collect::<Value>(),
    })))
}
