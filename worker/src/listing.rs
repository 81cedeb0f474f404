//! Lists of IDs as response bodies.

/// What the caller reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Media {
    Json,
    Text,
}

impl Media {
    /// JSON, unless `Accept` ranks plain text higher: by weight, and then by naming it more exactly.
    pub fn preferred(accept: Option<&str>) -> Self {
        let rank = |names: [&str; 3]| {
            let ranges = accept.unwrap_or_default().split(',').filter_map(|range| {
                let mut parts = range.split(';').map(str::trim_ascii);
                let name = parts.next()?;
                let exactness = names.iter().position(|known| known.eq_ignore_ascii_case(name))?;
                // Weights are decimals from 0 to 1, so without their trailing zeros they compare as text.
                let weight = parts.find_map(|part| part.strip_prefix("q=")).unwrap_or("1").trim_end_matches(['0', '.']);
                Some((exactness, weight))
            });
            ranges.max().map(|(exactness, weight)| (weight, exactness)).filter(|(weight, _)| !weight.is_empty())
        };
        let text = rank(["*/*", "text/*", "text/plain"]) > rank(["*/*", "application/*", "application/json"]);
        if text { Self::Text } else { Self::Json }
    }

    pub fn content_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Text => "text/plain; charset=utf-8",
        }
    }
}

/// Writes IDs, which need no escaping, as `{"id":"…"}`, `{"ids":[…]}` or one a line.
pub struct Listing {
    body: String,
    separator: &'static str,
    end: &'static str,
}

impl Listing {
    /// Room for `count` IDs of `len` characters, at least one of which must be pushed.
    pub fn new(media: Media, single: bool, count: u64, len: usize) -> Self {
        let (start, separator, end) = match media {
            Media::Text => ("", "\n", "\n"),
            Media::Json if single => (r#"{"id":""#, "", r#""}"#),
            Media::Json => (r#"{"ids":[""#, r#"",""#, r#""]}"#),
        };
        let mut body = String::with_capacity(start.len() + count as usize * (len + separator.len()) + end.len());
        body.push_str(start);
        Self { body, separator, end }
    }

    #[inline]
    pub fn push(&mut self, id: &str) {
        self.body.push_str(id);
        self.body.push_str(self.separator);
    }

    pub fn finish(mut self) -> String {
        self.body.truncate(self.body.len() - self.separator.len());
        self.body + self.end
    }
}
