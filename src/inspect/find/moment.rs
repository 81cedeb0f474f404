//! Dates and times as exports and logs write them. They are evidence for the IDs beside them, so no zone is read.

use crate::inspect::bytes::{decimal, run_len};
use crate::inspect::candidate::{Moment, Sink};
use crate::inspect::platforms::DAY_MS;
use crate::iso8601;

const MONTHS: [&[u8; 3]; 12] =
    [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];

/// Reports the moment that `text` begins with, whose first word has `word_len` bytes, and returns its length or 0.
#[inline]
pub(super) fn read(text: &[u8], word_len: usize, is_number: bool, sink: &mut impl Sink) -> usize {
    let next = text.get(word_len).copied().unwrap_or(0);
    let may_be_date = match (is_number, word_len) {
        (true, 10 | 13) if text[0] == b'1' => {
            let (number, is_ms) = (decimal(&text[..word_len]).unwrap_or(0), word_len == 13);
            sink.moment(Moment { unix_ms: if is_ms { number } else { number * 1000 }, precision_ms: 1000 });
            false
        }
        (true, 4) => matches!(next, b'-' | b'/' | b'.'),
        (true, 1 | 2) => matches!(next, b'-' | b'/' | b'.' | b' '),
        (false, 3..=9) => next == b' ' && text.get(word_len + 1).is_some_and(u8::is_ascii_digit),
        _ => false,
    };
    let mut reader = Reader { text, at: 0 };
    let Some((dates, clock)) = may_be_date.then(|| reader.date_and_clock()).flatten() else { return 0 };
    let (past_ms, precision_ms) = clock.unwrap_or((0, DAY_MS));
    let mut len = 0;
    for midnight_unix_ms in dates.into_iter().flatten() {
        sink.moment(Moment { unix_ms: midnight_unix_ms + past_ms, precision_ms });
        len = reader.at;
    }
    len
}

/// The milliseconds since midnight, and the worth of the last part written.
type Clock = (u64, u64);

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    /// `04/03/2025` is two dates, since the text does not say which comes first.
    fn date_and_clock(&mut self) -> Option<([Option<u64>; 2], Option<Clock>)> {
        let dates = if let Some(month) = self.attempt(Self::month_name) {
            // `May 20, 2012`, or X's `May 20 14:03:09 +0000 2012`.
            self.mark(b" ")?;
            let day = self.number(1, 2)?;
            self.mark(b",");
            let clock = self.attempt(Self::clock);
            self.mark(b" ")?;
            if clock.is_some() && (self.mark(b"+-").is_some() || self.text.get(self.at)?.is_ascii_uppercase()) {
                self.at += run_len(&self.text[self.at..], |byte| byte.is_ascii_alphanumeric()).min(4);
                self.mark(b" ")?;
            }
            let date = midnight(self.number(4, 4)?, month, day);
            return Some(([date, None], clock.or_else(|| self.attempt(Self::clock))));
        } else if let Some(year) = self.number(4, 4) {
            let (mark, month) = (self.mark(b"-/.")?, self.number(1, 2)?);
            self.mark(&[mark])?;
            [midnight(year, month, self.number(1, 2)?), None]
        } else {
            let (first, mark) = (self.number(1, 2)?, self.mark(b"-/. ")?);
            let named = self.attempt(Self::month_name);
            let second = named.or_else(|| self.number(1, 2).filter(|_| mark != b' '))?;
            self.mark(&[mark])?;
            // Versions and addresses have points between pairs of digits too, but no time after them.
            let short = |reader: &mut Self| {
                let year = reader.number(2, 2)?;
                (mark != b'.' || { *reader }.clock().is_some()).then_some(2000 + year)
            };
            let year = self.number(4, 4).or_else(|| short(self))?;
            [midnight(year, second, first), midnight(year, first, second).filter(|_| named.is_none() && mark != b'.')]
        };
        Some((dates, self.attempt(Self::clock)))
    }

    fn clock(&mut self) -> Option<Clock> {
        self.mark(b" T:,;\t")?;
        self.mark(b" ");
        let hours = self.number(1, 2)?;
        self.mark(b":")?;
        let minutes = hours * 60 + self.number(2, 2)?;
        let seconds = self.attempt(|reader| reader.mark(b":").and_then(|_| reader.number(2, 2)));
        if seconds.is_some() && self.text.get(self.at + 4) == Some(&b'Z') && self.text[self.at] == b'.' {
            self.at += 5;
        }
        Some((minutes * 60_000 + seconds.unwrap_or(0) * 1000, if seconds.is_some() { 1000 } else { 60_000 }))
    }

    fn month_name(&mut self) -> Option<u64> {
        let rest = &self.text[self.at..];
        let len = run_len(&rest[..rest.len().min(10)], |byte| byte.is_ascii_alphabetic());
        let start = rest[..len].get(..3)?;
        self.at += len;
        MONTHS.iter().position(|month| month.eq_ignore_ascii_case(start)).map(|index| index as u64 + 1)
    }

    fn number(&mut self, fewest: usize, most: usize) -> Option<u64> {
        let rest = &self.text[self.at..];
        let len = run_len(&rest[..rest.len().min(most + 1)], |byte| byte.is_ascii_digit());
        (fewest..=most).contains(&len).then(|| {
            self.at += len;
            rest[..len].iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'))
        })
    }

    fn mark(&mut self, marks: &[u8]) -> Option<u8> {
        let mark = *self.text.get(self.at).filter(|byte| marks.iter().any(|mark| mark == *byte))?;
        self.at += 1;
        Some(mark)
    }

    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }
}

fn midnight(year: u64, month: u64, day: u64) -> Option<u64> {
    (year / 100 == 20).then(|| iso8601::midnight(year, month, day))?
}
