//! Finds IDs in text, and says what they hold.
//!
//! The text can be anything that people paste: links, mentions, logs, JSON or CSV. Where it shows the platform, an ID
//! gets one [`Reading`]. Elsewhere it gets the plausible ones, best first. The numbers of one column, key or field are
//! judged together, and in a table or a log they get a date only if something supports it.
//!
//! ```
//! use edgeflake::inspect::Inspector;
//!
//! let findings = Inspector::new().inspect("<@175928847299117063> called +1 202 555 0143")?;
//! let [user] = &findings[..] else { panic!("a phone number is no ID") };
//! assert_eq!(user.role(), Some("user"));
//! assert_eq!(user.readings()[0].format().name(), "discord");
//! assert_eq!(user.readings()[0].unix_ms(), Some(1462015105796));
//! # Ok::<(), edgeflake::Error>(())
//! ```
//!
//! Which text counts as an ID, the order of readings and the wording of reasons may improve between releases.

// The stages, in their order. Each uses only those before it.
mod table;

mod find;

mod evidence;

mod decide;

mod explain;

// What runs them.
mod backlog;
mod scanner;
#[doc(hidden)]
pub mod stream;

// What the page and the CLI make of their results.
#[doc(hidden)]
pub mod annotate;
#[doc(hidden)]
pub mod epoch;
#[doc(hidden)]
pub mod summary;

// What they know, and what they hand on.
mod alphabet;
mod bytes;
mod candidate;
mod claims;
mod damage;
mod finding;
mod format;
mod key;
mod platforms;
mod reading;
mod reason;
mod wide;

pub use finding::{Finding, Warning, WarningCode};
pub use format::Format;
pub use reading::{Part, Reading};
pub use scanner::Scanner;

use self::stream::{HORIZON_BYTES, Stream};
use crate::{Clock, Error, Layout, SystemClock, error};

/// The longest text that [`Inspector::inspect`] takes: 50 MB. A [`Scanner`] has no limit.
pub const MAX_TEXT_BYTES: usize = 50 << 20;

/// What the caller has settled, for every stage.
#[derive(Clone, Debug)]
struct Options {
    format: Option<Format>,
    /// A layout, or nothing.
    prefer: Option<Format>,
    now_unix_ms: u64,
}

/// The options of a search for IDs.
///
/// ```
/// use edgeflake::inspect::{Inspector, WarningCode};
///
/// let findings = Inspector::new().format("twitter".parse()?).inspect("1,2316E+18")?;
/// assert_eq!(findings[0].readings()[0].id(), "1231600000000000000");
/// assert_eq!(findings[0].warnings()[0].code(), WarningCode::Scientific);
/// # Ok::<(), edgeflake::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Inspector {
    format: Option<Format>,
    prefer: Option<Format>,
    now_unix_ms: Option<u64>,
}

impl Inspector {
    /// Works out each ID's format, and takes the present from the system clock.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every 64-bit ID under this layout, or finds only IDs of this other format.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Ranks the caller's own layout first, where its date is plausible and the text shows no other.
    #[must_use]
    pub fn prefer(mut self, layout: Layout) -> Self {
        self.prefer = Some(layout.into());
        self
    }

    /// Sets the present, which decides the readings that are recent or in the future.
    #[must_use]
    pub fn now_unix_ms(mut self, unix_ms: u64) -> Self {
        self.now_unix_ms = Some(unix_ms);
        self
    }

    /// Every occurrence of an ID in `text`, in order, in time linear in its length.
    ///
    /// # Errors
    ///
    /// [`TooLarge`](crate::ErrorCode::TooLarge) past [`MAX_TEXT_BYTES`].
    pub fn inspect<'a>(&self, text: &'a str) -> Result<Vec<Finding<'a>>, Error> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(error!(TooLarge, "the text has {} bytes, and the limit is 50 MB; use a Scanner", text.len()));
        }
        let mut findings = Vec::new();
        Scanner::new(self.stream()).finish(text, |finding| findings.push(finding));
        Ok(findings)
    }

    /// Starts on a text that arrives in parts.
    pub fn scanner(&self) -> Scanner {
        Scanner::new(Stream::new(self.options(), find::MAX_REACH as u64))
    }

    /// The same, for a host that can hold more of the text. Outside the contract.
    #[doc(hidden)]
    pub fn stream(&self) -> Stream {
        Stream::new(self.options(), HORIZON_BYTES)
    }

    fn options(&self) -> Options {
        let now_unix_ms = self.now_unix_ms.unwrap_or_else(|| SystemClock.unix_ms());
        Options { format: self.format.clone(), prefer: self.prefer.clone(), now_unix_ms }
    }
}
