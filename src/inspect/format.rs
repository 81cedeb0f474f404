use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use crate::error::quoted;
use crate::{Error, Layout, error};

/// A way to read an ID. Parse one from a preset name, layout text, `ulid`, `uuid`, `objectid`, `ksuid`, `tid`,
/// `typeid`, `xid`, `cuid` or `pushid`.
///
/// ```
/// use edgeflake::inspect::Format;
///
/// assert_eq!("Discord".parse::<Format>()?.name(), "discord");
/// assert!("ulid".parse::<Format>()?.layout().is_none());
/// # Ok::<(), edgeflake::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format(pub(super) Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Preset(Preset),
    Custom(Arc<(String, Layout)>),
    Wide(Wide),
}

/// The presets, in the order of [`Layout::presets`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Preset {
    Default,
    Snowid,
    Safe53,
    Twitter,
    Discord,
    Instagram,
    Mastodon,
    Sonyflake,
    Sonyflake2,
    Tsid,
    Linkedin,
    Tiktok,
}

/// The formats that are no 64-bit layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wide {
    Ulid,
    Uuid,
    ObjectId,
    Ksuid,
    Tid,
    TypeId,
    Xid,
    Cuid,
    PushId,
}

pub(super) const PRESET_COUNT: usize = 12;
const PRESETS: [Preset; PRESET_COUNT] = {
    use Preset::*;
    [Default, Snowid, Safe53, Twitter, Discord, Instagram, Mastodon, Sonyflake, Sonyflake2, Tsid, Linkedin, Tiktok]
};
const WIDE: [(Wide, &str); 9] = [
    (Wide::Ulid, "ulid"),
    (Wide::Uuid, "uuid"),
    (Wide::ObjectId, "objectid"),
    (Wide::Ksuid, "ksuid"),
    (Wide::Tid, "tid"),
    (Wide::TypeId, "typeid"),
    (Wide::Xid, "xid"),
    (Wide::Cuid, "cuid"),
    (Wide::PushId, "pushid"),
];

static LAYOUTS: LazyLock<Vec<Layout>> = LazyLock::new(|| Layout::presets().flat_map(str::parse).collect());

impl Preset {
    #[inline]
    pub fn layout(self) -> &'static Layout {
        &LAYOUTS[self as usize]
    }
}

impl Format {
    /// The names of the presets and the other formats.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Layout::presets().chain(WIDE.map(|(_, name)| name))
    }

    /// The name, or the layout text.
    pub fn name(&self) -> &str {
        match &self.0 {
            Kind::Preset(preset) => preset.layout().preset_name().unwrap_or_default(),
            Kind::Custom(custom) => &custom.0,
            Kind::Wide(wide) => WIDE[*wide as usize].1,
        }
    }

    /// The layout, for a format of 64-bit Snowflake IDs.
    #[inline]
    pub fn layout(&self) -> Option<&Layout> {
        match &self.0 {
            Kind::Preset(preset) => Some(preset.layout()),
            Kind::Custom(custom) => Some(&custom.1),
            Kind::Wide(_) => None,
        }
    }

    pub(super) fn preset(&self) -> Option<Preset> {
        if let Kind::Preset(preset) = self.0 { Some(preset) } else { None }
    }

    pub(super) fn wide(&self) -> Option<Wide> {
        if let Kind::Wide(wide) = self.0 { Some(wide) } else { None }
    }
}

impl From<Preset> for Format {
    fn from(preset: Preset) -> Self {
        Self(Kind::Preset(preset))
    }
}

impl From<Layout> for Format {
    fn from(layout: Layout) -> Self {
        match PRESETS.into_iter().find(|preset| preset.layout().preset_name() == layout.preset_name()) {
            Some(preset) => preset.into(),
            None => Self(Kind::Custom(Arc::new((layout.to_string(), layout)))),
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some((wide, _)) = WIDE.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim_ascii())) {
            return Ok(Self(Kind::Wide(*wide)));
        }
        text.parse::<Layout>().map(Self::from).map_err(|error| {
            if text.bytes().any(|byte| byte == b'=' || byte == b':') {
                return error;
            }
            let names = Self::names().fold(String::new(), |names, name| names + name + ", ");
            let example = Layout::default();
            error!(InvalidLayout, "unknown format {}; use one of {names}or layout text like {example}", quoted(text))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variants_follow_the_presets() {
        let variants = PRESETS.map(|preset| format!("{preset:?}").to_lowercase());
        assert_eq!(variants[..], Layout::presets().collect::<Vec<_>>());
        assert!(PRESETS.iter().enumerate().all(|(index, preset)| *preset as usize == index));
    }
}
