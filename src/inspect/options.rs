use super::format::Format;

/// What the caller has settled, for every stage.
#[derive(Clone, Debug)]
pub(super) struct Options {
    pub format: Option<Format>,
    /// A layout, or nothing.
    pub prefer: Option<Format>,
    pub now_unix_ms: u64,
}
