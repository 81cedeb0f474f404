//! Words whose shape settles their format: ULIDs, UUIDs and the like, and IDs that begin with their type.

use std::ops::Range;

use super::line::Line;
use super::looks::{has_both_cases, has_few_vowels, jumps, looks_random};
use super::sites::Site;
use crate::base62;
use crate::inspect::alphabet::{BASE62, BASE64_URL, CROCKFORD, HEX};
use crate::inspect::bytes::{ALPHANUMERIC, run_len};
use crate::inspect::candidate::{Candidate, Code, GroupName, Mention, Standing, Value};
use crate::inspect::damage::Written;
use crate::inspect::finding::WarningCode;
use crate::inspect::format::{Format, Preset, Wide};
use crate::inspect::key::{Key, Names};
use crate::inspect::platforms::{Platform, YEAR_MS, year_unix_ms};
use crate::inspect::reading::Reading;
use crate::inspect::wide::{self, PUSH_ID_LEN, TYPEID_SUFFIX_LEN};

const MAX_TYPEID_PREFIX_LEN: usize = 63;
const MAX_TYPED_PREFIX_LEN: usize = 8;
const SEALED_LEN: usize = 22;
const SEALED: &str =
    "This has the shape of a sealed ID, which shows no time. With its key, `edgeflake unseal` opens it.";

impl Line<'_> {
    /// A ULID, UUID, ObjectId, KSUID, TID, xid or CUID that begins with this word.
    pub(super) fn wide(&mut self, word: &Range<usize>) -> Option<Candidate> {
        let hyphenated = word.len() == 8 && self.byte(word.end) == b'-';
        let span = word.start..if hyphenated { word.start + wide::UUID_LEN } else { word.end };
        let chosen = self.format().and_then(Format::wide);
        let format = match wide::of_len(span.len()).filter(|_| !self.byte(span.end).is_ascii_alphanumeric())? {
            // A TypeID may go without a prefix.
            Wide::Ulid if chosen == Some(Wide::TypeId) => Wide::TypeId,
            format => format,
        };
        let text = self.text.get(span.clone()).filter(|_| chosen.is_none_or(|chosen| chosen == format))?;
        let reading = Reading::wide(format, text)?;
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        let has_digits = text.iter().any(u8::is_ascii_digit);
        let is_in_a_jumble = format == Wide::Ksuid && self.is_in_a_jumble(&span);
        let since = |year: u64| self.dates_from(year, &reading);
        let is_named = self.is_named(format, &key, alone);
        let likely = match format {
            _ if hyphenated || is_named => true,
            _ if matches!(key.names, Names::NoId | Names::Trace) || text.iter().all(u8::is_ascii_digit) => false,
            // One CUID in 2,500 has no digit.
            Wide::Cuid => since(2012) && (has_digits || (alone || key.names == Names::Id) && has_few_vowels(text)),
            _ if !has_digits => false,
            Wide::Ulid => !has_both_cases(text) && (alone || since(2005) && !HEX.spells(text)),
            // Without its hyphens, nothing but a fitting time tells a UUID from an MD5 hash.
            Wide::Uuid if wide::uuid_version(reading.bits()) == Some(7) => since(2020),
            Wide::Uuid => (alone || key.names == Names::Id) && since(2000),
            Wide::ObjectId => since(2009),
            Wide::Ksuid => looks_random(text) && jumps(text) >= 4 && since(2015) && !is_in_a_jumble,
            Wide::Tid => since(2022) && (has_few_vowels(text) || jumps(text) > 1 || alone || key.says_anything()),
            Wide::Xid => since(2010) && !HEX.spells(text) && (jumps(text) > 2 || alone || key.names == Names::Id),
            Wide::TypeId | Wide::PushId => false,
        };
        // One random word of their length in 7 has the date of an ObjectId, and one in 16 that of a KSUID.
        let is_loose = (format == Wide::ObjectId || format == Wide::Ksuid && jumps(text) >= 4) && !is_named;
        let group = is_loose.then_some(!key.group ^ format as GroupName);
        let value = match group {
            _ if likely => Value::Wide(Box::new(reading), group),
            Some(group) => Value::Code(Code { group, base62: 0, shortcode: 0 }),
            None => return None,
        };
        Some(Candidate::new(span, key.role, value))
    }

    fn is_named(&self, format: Wide, key: &Key, alone: bool) -> bool {
        key.wide == Some(format)
            || (self.format().and_then(Format::wide).is_some() && (alone || key.names == Names::Id))
    }

    fn dates_from(&self, year: u64, reading: &Reading) -> bool {
        let times = year_unix_ms(year)..self.now_unix_ms().saturating_add(YEAR_MS);
        reading.unix_ms.is_some_and(|unix_ms| times.contains(&(unix_ms as u64)))
    }

    /// A Firebase push ID whose first word this is. Until the year 2109, one begins with `-`.
    #[inline]
    pub(super) fn push_id(&mut self, word: &Range<usize>) -> Option<Candidate> {
        let span = word.start.checked_sub(1).filter(|at| self.text[*at] == b'-').map(|at| at..at + PUSH_ID_LEN)?;
        let is_edge = |byte: u8| BASE64_URL.value(byte).is_none();
        let is_wanted = self.format().and_then(Format::wide).is_none_or(|chosen| chosen == Wide::PushId);
        if !is_wanted || !is_edge(self.byte_before(span.start)) || !is_edge(self.byte(span.end)) {
            return None;
        }
        let text = self.text.get(span.clone())?;
        let reading = Reading::wide(Wide::PushId, text)?;
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        // An option such as `-NoProfileOrBanners1` has long runs of small letters.
        let small = text.iter().filter(|byte| byte.is_ascii_lowercase()).count();
        let is_random = has_both_cases(text) && (small <= 11 || has_few_vowels(text) || jumps(text) >= 8);
        (self.is_named(Wide::PushId, &key, alone) || is_random && self.dates_from(2012, &reading))
            .then(|| Candidate::new(span, key.role, Value::Wide(Box::new(reading), None)))
    }

    /// A TypeID, or one of this library's typed IDs, whose prefix begins with this word.
    #[inline]
    pub(super) fn prefixed(&mut self, word: &Range<usize>) -> Option<Candidate> {
        if self.byte(word.end) != b'_' || self.byte_before(word.start) == b'_' {
            return None;
        }
        let rest = &self.text[word.start..];
        let name_len = run_len(&rest[..rest.len().min(MAX_TYPEID_PREFIX_LEN + 1)], |byte| {
            byte.is_ascii_lowercase() || byte == b'_'
        });
        let prefix = &rest[..=rest[..name_len].iter().rposition(|byte| *byte == b'_')?];
        let after = &rest[prefix.len()..];
        let body = &after[..ALPHANUMERIC.prefix_len(&after[..after.len().min(TYPEID_SUFFIX_LEN + 1)])];
        let span = word.start..word.start + prefix.len() + body.len();
        if body.len() < base62::LEN || self.origin(&span).len() != span.len() {
            return None;
        }
        let is_typed = prefix.len() == word.len() + 1 && word.len() <= MAX_TYPED_PREFIX_LEN;
        let chosen = self.format().and_then(Format::wide);
        let candidate = match body.len() {
            TYPEID_SUFFIX_LEN if chosen.is_none_or(|chosen| chosen == Wide::TypeId) => self.type_id(span, prefix, body),
            base62::LEN if is_typed && chosen.is_none() => self.typed(span, prefix, body),
            // Any 128 bits may be a sealed ID, however they look. They begin with a digit, which a name seldom does.
            SEALED_LEN if is_typed && self.is_alone(&span) && BASE62.read(body).is_some() => {
                Some(Candidate::unreadable(span, WarningCode::NoTime, SEALED))
            }
            _ => None,
        };
        candidate.map(|candidate| Candidate { has_prefix: true, ..candidate })
    }

    /// A ULID in small letters looks the same, so only a UUID of version 7 needs no word that it is a TypeID.
    fn type_id(&mut self, span: Range<usize>, prefix: &[u8], suffix: &[u8]) -> Option<Candidate> {
        let reading = Reading::wide(Wide::TypeId, suffix)?;
        let is_told = self.format().and_then(Format::wide).is_some() || self.key(&span).wide == Some(Wide::TypeId);
        let reading = Reading { prefix: Some(str::from_utf8(prefix).ok()?.into()), ..reading };
        (is_told || wide::uuid_version(reading.bits()) == Some(7))
            .then(|| Candidate::new(span, None, Value::Wide(Box::new(reading), None)))
    }

    fn typed(&mut self, span: Range<usize>, prefix: &[u8], code: &[u8]) -> Option<Candidate> {
        let id = BASE62.read_u64(code).filter(|id| id >> 63 == 0)?;
        let is_in_a_name = self.link.is_some_and(|link| link.site != Site::Unknown);
        let standing = match () {
            () if is_in_a_name => return None,
            () if self.format().is_some() && (code[0].is_ascii_digit() || looks_random(code)) => Standing::Named,
            () if self.is_padded(code) && !HEX.spells(code) => Standing::Named,
            () if has_both_cases(code) && jumps(code) > 0 => Standing::Unsure,
            () => return None,
        };
        let key = self.key(&span);
        // The type is the best name of its group, wherever it stands.
        let key = Key { group: Key::of_name(prefix).group, role: None, ..key };
        let mut candidate = self.open(span, id, &key, standing, Written::Code);
        // The form is this library's own, and so speaks for its layout, unless the caller has named another.
        if let (Value::Number(number), None) = (&mut candidate.value, &self.memory.options.prefer) {
            number.mention = Some(Mention { platform: Platform::Known(Preset::Default), is_in_record: false });
        }
        Some(candidate)
    }

    /// Says why a line of one word, which looks meant as an ID, is none.
    pub(super) fn refusal(&self, span: Range<usize>) -> Option<Candidate> {
        let text = &self.text[span.clone()];
        let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
        if !(10..=40).contains(&text.len())
            || digits < 3
            || !text.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
        {
            return None;
        }
        let is_plain = !text.contains(&b'-');
        let message = match self.format() {
            _ if self.memory.table.title().rules_out_codes() => return None,
            Some(format) if is_plain || text.len() > 30 => match format.wide() {
                Some(format) => wide::shape(format),
                None => "This is no 64-bit ID in decimal, base62 or hexadecimal. Look for a stray character.",
            },
            None if text.len() == 26 && text[0] > b'7' && CROCKFORD.spells(text) && !HEX.spells(text) => {
                wide::shape(Wide::Ulid)
            }
            None if text.len() > 33 && text[8] == b'-' && text[13] == b'-' && HEX.spells(&text[..8]) => {
                wide::shape(Wide::Uuid)
            }
            _ => return None,
        };
        Some(Candidate::unreadable(span, WarningCode::Invalid, message))
    }
}
