//! Dates from 1970 on, to the millisecond. A calendar crate would take much of the JavaScript package's size budget,
//! so this is written out, and tested against one.

const DAY_MS: u64 = 86_400_000;

fn days_in_month(year: u64, month: u64) -> u64 {
    match month {
        2 if year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// Days from 1970-01-01 to the first day of `year`, which is 1970 or later.
fn days_before(year: u64) -> u64 {
    let leap_days = |year: u64| year / 4 - year / 100 + year / 400;
    (year - 1970) * 365 + leap_days(year - 1) - leap_days(1969)
}

fn year_of(days: u64) -> u64 {
    // 400 years have 146,097 days, so this guess is at most two years late.
    let mut year = 1971 + days * 400 / 146_097;
    while days_before(year) > days {
        year -= 1;
    }
    year
}

/// When the year that holds `unix_ms` began.
pub(crate) fn new_year(unix_ms: u64) -> u64 {
    days_before(year_of(unix_ms / DAY_MS)) * DAY_MS
}

/// When a day of 1970 or later began, if there is such a day.
pub(crate) fn midnight(year: u64, month: u64, day: u64) -> Option<u64> {
    let is_day = (1..=12).contains(&month) && (1..=days_in_month(year, month)).contains(&day);
    let days_before_month = || (1..month).map(|month| days_in_month(year, month)).sum::<u64>();
    is_day.then(|| (days_before(year) + days_before_month() + day - 1) * DAY_MS)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn skip(&mut self, any_of: &[u8]) -> Option<u8> {
        let (first, rest) = self.0.split_first().filter(|(first, _)| any_of.iter().any(|byte| byte == *first))?;
        self.0 = rest;
        Some(*first)
    }

    fn digit(&mut self) -> Option<u64> {
        self.skip(b"0123456789").map(|byte| u64::from(byte - b'0'))
    }

    fn number(&mut self, digits: u32, max: u64) -> Option<u64> {
        (0..digits).try_fold(0, |value, _| Some(value * 10 + self.digit()?)).filter(|value| *value <= max)
    }
}

/// Reads `2024-01-01`, with an optional time (`T12:30`, `T12:30:15.250`) and zone (`Z`, `+02:00`), as Unix
/// milliseconds. A time without a zone is UTC.
pub fn parse(text: &str) -> Option<u64> {
    let mut text = Reader(text.as_bytes());
    let year = text.number(4, 9999).filter(|year| *year >= 1970)?;
    text.skip(b"-")?;
    let month = text.number(2, 12)?;
    text.skip(b"-")?;
    let mut unix_ms = midnight(year, month, text.number(2, 31)?)?;

    if text.skip(b"Tt ").is_some() {
        unix_ms += text.number(2, 23)? * 3_600_000;
        text.skip(b":")?;
        unix_ms += text.number(2, 59)? * 60_000;
        if text.skip(b":").is_some() {
            unix_ms += text.number(2, 59)? * 1000;
            if text.skip(b".").is_some() {
                unix_ms += text.digit()? * 100;
                let mut scale = 10;
                while let Some(digit) = text.digit() {
                    unix_ms += digit * scale;
                    scale /= 10;
                }
            }
        }
        if let Some(sign @ (b'+' | b'-')) = text.skip(b"Zz+-") {
            let hours = text.number(2, 23)?;
            let minutes = if text.skip(b":").is_some() || !text.0.is_empty() { text.number(2, 59)? } else { 0 };
            let offset_ms = (hours * 60 + minutes) * 60_000;
            unix_ms = if sign == b'+' { unix_ms.checked_sub(offset_ms)? } else { unix_ms + offset_ms };
        }
    }
    text.0.is_empty().then_some(unix_ms)
}

/// Writes `2024-01-01T00:00:00.000Z`, as JavaScript's `toISOString` does.
pub fn format(unix_ms: u64) -> String {
    let (days, ms) = (unix_ms / DAY_MS, unix_ms % DAY_MS);
    let year = year_of(days);
    let (mut month, mut day) = (1, days - days_before(year));
    while day >= days_in_month(year, month) {
        day -= days_in_month(year, month);
        month += 1;
    }
    let (sign, width) = if year > 9999 { ("+", 6) } else { ("", 4) };
    let (day, hour, minute, second, ms) = (day + 1, ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000);
    format!("{sign}{year:0width$}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{ms:03}Z")
}
