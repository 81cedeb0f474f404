//! The routes that mint or decode.

use edgeflake::machine::Run;
use edgeflake::{Clock, Decoded, Error, Id, Layout, SystemClock, base62, iso8601};
use serde::{Serialize, Serializer};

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
    let (base62, unix_ms) = (id.to_base62(), decoded.unix_ms());
    let (node, sequence, time) = (decoded.node(), decoded.sequence(), iso8601::format(unix_ms));
    Ok(Reply::json(&Reading { id, base62: base62.as_str(), unix_ms, time, node, sequence, fields: decoded }))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reading<'a> {
    id: Id,
    base62: &'a str,
    unix_ms: u64,
    time: String,
    node: u64,
    sequence: u64,
    #[serde(serialize_with = "high_to_low")]
    fields: Decoded<'a>,
}

fn high_to_low<S: Serializer>(decoded: &Decoded, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(decoded.fields().map(|(field, value)| (field.name(), value)))
}
