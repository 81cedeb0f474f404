//! Links and URNs, followed word by word as the line is read. A link inside another takes over from it.

use std::ops::Range;

use super::line::{Line, settled};
use super::lookalikes::{FEWEST_KEYED_DIGITS, SURE_DIGITS};
use super::mention;
use super::sites::{self, Link, Site};
use crate::Id;
use crate::inspect::alphabet::BASE64_URL;
use crate::inspect::bytes::{ALPHANUMERIC, ByteSet, run_len};
use crate::inspect::candidate::{Candidate, Source};
use crate::inspect::damage::{self, Written};
use crate::inspect::finding::WarningCode;
use crate::inspect::format::Preset;
use crate::inspect::key::{lower, platform_in_any_case};
use crate::inspect::platforms::{Platform, launch_unix_ms};
use crate::inspect::reason::Reason;

pub(super) const SHORTCODE_LEN: usize = 11;
/// What the shortcode of a private post has after its ID.
pub(super) const PRIVATE_SUFFIX_LEN: usize = 28;
pub(super) const TOO_LARGE: &str = "This is too large for an ID, which has 64 bits. Look for extra characters.";
const TOO_SMALL: &str = "This is too small for an ID of this platform. Look for missing digits.";
const CUT_SHORT: &str = "This link was cut short for display. Open it, and paste the whole address.";
/// Three points after fewer digits, or more, are likelier to belong to the sentence.
const CUT_SHORT_DIGITS: Range<usize> = 3..SURE_DIGITS;
const HOST: ByteSet = ALPHANUMERIC.with(b".-");
const SEGMENT_ENDS: ByteSet = ByteSet::of(b"/?&=");
const MAX_HOST_LEN: usize = 128;
const MAX_SEGMENT_LEN: usize = 256;
const LINKEDIN_DIGITS: usize = 19;
const SHORT_LINK: &str = "A short link holds no ID. Open it, and paste the address that it leads to.";

pub(super) fn shortcode_id(code: &[u8]) -> Option<u64> {
    let len = if code.len() > PRIVATE_SUFFIX_LEN { code.len() - PRIVATE_SUFFIX_LEN } else { code.len() };
    BASE64_URL.read_u64(&code[..len.min(SHORTCODE_LEN)])
}

/// The name of a picture on X is 11 bytes, of which the first 8 are an ID.
pub(super) fn picture_id(name: &[u8]) -> Option<u64> {
    (name.len() == 15).then(|| BASE64_URL.read(name).map(|bits| (bits >> 26) as u64))?
}

#[inline]
fn is_launched(platform: Preset, id: u64) -> bool {
    platform.layout().decode(Id::new(id)).unix_ms() >= launch_unix_ms(platform)
}

/// The length of the word that `text` begins with, less the `https` of a link that was pasted straight after it.
#[inline]
pub(super) fn before_scheme(text: &[u8], len: usize) -> usize {
    match text.split_at(len) {
        (
            [rest @ .., _, b'h', b't', b't', b'p', b's'] | [rest @ .., _, b'h', b't', b't', b'p'],
            [b':', b'/', b'/', ..],
        ) => rest.len() + 1,
        _ => len,
    }
}

fn in_base64(byte: u8) -> bool {
    BASE64_URL.value(byte).is_some()
}

impl Line<'_> {
    /// Notes a link that begins with this word. A short link is a finding in itself.
    pub(super) fn enter_link(&mut self, word: &Range<usize>) -> Option<Candidate> {
        let rest = &self.text[word.start..];
        if word.len() == 3 && rest.get(..7).is_some_and(|urn| urn.eq_ignore_ascii_case(b"urn:li:")) {
            let depth = self.link.map_or(0, |link| link.depth);
            self.link = Some(Link { site: Site::Of(Preset::Linkedin), path_start: word.start, depth });
        } else if self.text[word.end..].starts_with(b"://")
            && let Some(Platform::Known(platform)) = platform_in_any_case(&self.text[word.clone()])
        {
            // An app's own scheme, such as `twitter://`.
            self.link = Some(Link { site: Site::Of(platform), path_start: word.end, depth: 0 });
        }
        if word.start < self.host_end || !matches!(self.byte(word.end), b'.' | b'-') {
            return None;
        }
        let len = HOST.prefix_len(rest);
        self.host_end = word.start + len;
        let port_len = if self.byte(self.host_end) == b':' { 1 + self.digits_at(self.host_end + 1) } else { 0 };
        let path_start = self.host_end + port_len;
        if self.byte(path_start) != b'/' || len > MAX_HOST_LEN || !rest[..len].contains(&b'.') {
            return None;
        }
        let (site, before) = (self.memory.hosts.site(&rest[..len]), &self.text[..word.start]);
        if site == Site::Unknown && self.link.is_some() && !before.ends_with(b"//") {
            return None;
        }
        self.link = Some(Link { site, path_start, depth: 0 });
        match site {
            Site::Of(platform) => self.named = Some(Platform::Known(platform)),
            Site::Meta => {
                self.named =
                    self.named.filter(|named| *named == Platform::Known(Preset::Instagram)).or(Some(Platform::Foreign))
            }
            _ => {}
        }
        let path = &self.text[path_start..];
        if !site.redirects(path) || !self.byte(path_start + 1).is_ascii_alphanumeric() {
            return None;
        }
        let scheme = [&b"https://"[..], b"http://"].into_iter().find(|scheme| before.ends_with(scheme));
        let end = path_start + run_len(path, |byte| byte == b'/' || in_base64(byte));
        Some(Candidate::unreadable(word.start - scheme.map_or(0, <[u8]>::len)..end, WarningCode::ShortLink, SHORT_LINK))
    }

    /// The platform that markup or a link gives to the number at `span`, and its role if it has a place for one there.
    #[inline]
    pub(super) fn place(&self, span: &Range<usize>, id: Option<u64>) -> Option<(Source, Option<&'static str>)> {
        match mention::role(&self.text[..span.start], self.byte(span.end)) {
            Some(role) => Some((Source::new(Preset::Discord, Reason::Markup), Some(role))),
            None => self.place_in_link(span, id).map(|(platform, role)| (Source::new(platform, Reason::Link), role)),
        }
    }

    /// A number where a link or markup has a place for an ID.
    pub(super) fn placed(
        &mut self,
        span: Range<usize>,
        id: Option<u64>,
        mut source: Source,
        role: &'static str,
    ) -> Option<Candidate> {
        let Some(id) = id else { return Some(Candidate::unreadable(span, WarningCode::Invalid, TOO_LARGE)) };
        let is_cut = match span.len() {
            len if CUT_SHORT_DIGITS.contains(&len) => self.trails_off(&span),
            SURE_DIGITS.. => self.begins_last_link(&span) && self.trails_off(&span),
            _ => self.has_ellipsis(&span),
        };
        if is_cut {
            return Some(Candidate::unreadable(span, WarningCode::Invalid, CUT_SHORT));
        }
        // These come from Facebook's numbering.
        source.is_counted =
            source.platform == Preset::Instagram && matches!(role, "highlight" | "comment" | "sound" | "user");
        let is_too_small = match source.platform {
            // TikTok's first videos were counted, from numbers as long as its later ones.
            Preset::Tiktok if span.len() >= SURE_DIGITS => false,
            Preset::Mastodon => span.len() > 12 && !is_launched(source.platform, id),
            platform => !is_launched(platform, id),
        };
        if is_too_small && self.format().is_none() {
            let is_meant = span.len() >= FEWEST_KEYED_DIGITS;
            return is_meant.then(|| Candidate::unreadable(span, WarningCode::Invalid, TOO_SMALL));
        }
        (self.named, self.linked) = (Some(Platform::Known(source.platform)), span.clone());
        // One zero is too slight a sign against a link, which is seldom written from a number.
        let written = if damage::trailing_zeros(id) == 1 { Written::Code } else { Written::Digits };
        Some(settled(span, Some(role), id, source, written))
    }

    fn begins_last_link(&self, span: &Range<usize>) -> bool {
        span.len() < self.linked.len() && self.text[self.linked.clone()].starts_with(&self.text[span.clone()])
    }

    /// The platform that the link gives to the number at `span`, and its role if the link has a place for one there.
    fn place_in_link(&self, span: &Range<usize>, id: Option<u64>) -> Option<(Preset, Option<&'static str>)> {
        let link = self.link?;
        let before = self.text.get(link.path_start..span.start)?;
        let before = &before[before.len().saturating_sub(MAX_SEGMENT_LEN)..];
        let (platform, is_its_site) = match link.site {
            Site::Of(Preset::Linkedin) => return Some((Preset::Linkedin, linkedin_role(before, link.depth))),
            Site::Of(platform) => (platform, true),
            Site::DiscordInvites => (Preset::Discord, true),
            _ => (Preset::Mastodon, false),
        };
        let mut segments = before.rsplit(|byte| SEGMENT_ENDS.has(*byte));
        // TikTok puts a title before the ID of a sound.
        let title = segments.next().unwrap_or_default();
        let mut next = || segments.next().unwrap_or_default();
        let segments = [if title.is_empty() { next() } else { title }, next(), next()];
        let fills_segment = (title.is_empty() && self.byte(span.end) != b'-') || span.len() > 16;
        let role = sites::role(platform, segments).or_else(|| role_in_any_case(platform, segments));
        let role = role.filter(|_| fills_segment);
        let could_be_mastodon = role.is_some() && id.is_some_and(|id| self.is_possible(platform, id));
        // A number within the name of a file on Discord is the uploader's, and one within a handle its owner's.
        let is_in_a_name =
            role.is_none() && !title.is_empty() && (platform == Preset::Discord || title.starts_with(b"@"));
        (is_its_site && !is_in_a_name || could_be_mastodon).then_some((platform, role))
    }

    /// The link to an event on LinkedIn joins the ID to the title, which may end in digits itself.
    pub(super) fn linkedin_event(&mut self, word: &Range<usize>) -> Option<Candidate> {
        let link = self.link.filter(|link| link.site == Site::Of(Preset::Linkedin) && word.len() >= LINKEDIN_DIGITS)?;
        let span = word.end - LINKEDIN_DIGITS..word.end;
        let id = Id::from_digits(&self.text[span.clone()])?.get();
        (self.text[link.path_start..].starts_with(b"/events/") && self.is_possible(Preset::Linkedin, id))
            .then(|| self.placed(span, Some(id), Source::new(Preset::Linkedin, Reason::Link), "event"))?
    }

    /// The ID after this word of a link, where it is not written as a plain number.
    pub(super) fn encoded_in_link(&mut self, word: &Range<usize>) -> Option<Candidate> {
        let (site, start) = (self.link?.site, word.end + 1);
        let name = self.text.get(word.start.checked_sub(1)?..start)?;
        let code = || start..start + before_scheme(&self.text[start..], run_len(&self.text[start..], in_base64));
        let (platform, role, span, id) = match (site, name) {
            (Site::Of(Preset::Instagram), b"/p/" | b"/reel/" | b"/reels/" | b"/tv/" | b"/post/" | b"/t/") => {
                let span =
                    Some(code()).filter(|span| !matches!(&self.text[span.clone()], b"" | b"audio" | b"videos"))?;
                // ActivityPub has a number in this place.
                if span.len() > SHORTCODE_LEN && self.digits_at(start) == span.len() {
                    return None;
                }
                if span.len() < SHORTCODE_LEN && self.trails_off(&span) {
                    return Some(Candidate::unreadable(span, WarningCode::Invalid, CUT_SHORT));
                }
                let Some(id) = shortcode_id(&self.text[span.clone()]) else {
                    return Some(Candidate::unreadable(span, WarningCode::Invalid, TOO_LARGE));
                };
                (Preset::Instagram, "post", span, id)
            }
            (Site::Meta, b"_key=") if self.text[..word.start].ends_with(b"ig_cache_") => {
                (Preset::Instagram, "media", code(), decimal_in_base64(&self.text[code()])?)
            }
            (Site::Of(Preset::Twitter), b"/media/" | b"_video/" | b"_thumb/") => {
                (Preset::Twitter, "media", code(), picture_id(&self.text[code()])?)
            }
            (_, b"/files/" | b"/avatars/" | b"/headers/") => {
                let (len, id) = mastodon_folders(&self.text[start..])?;
                (Preset::Mastodon, if name == b"/files/" { "media" } else { "user" }, start..start + len, id)
            }
            _ => return None,
        };
        let certain = role == "post" || self.is_possible(platform, id);
        certain.then(|| settled(span, Some(role), id, Source::new(platform, Reason::Link), Written::Code))
    }
}

fn role_in_any_case(platform: Preset, [first, second, third]: [&[u8]; 3]) -> Option<&'static str> {
    let [a, b, c] = &mut [[0; 24]; 3];
    sites::role(platform, [lower(first, a), lower(second, b), lower(third, c)])
}

/// In `comment:(ugcPost:1,2)`, the number without a word of its own is the comment.
fn linkedin_role(before: &[u8], depth: u32) -> Option<&'static str> {
    if depth > 0 && before.ends_with(b",") {
        return Some("comment");
    }
    let word = before.rsplit(|byte| !byte.is_ascii_alphanumeric()).find(|word| !word.is_empty())?;
    sites::linkedin_role(lower(word, &mut [0; 24]))
}

/// Mastodon files an ID of 18 digits under six folders of three.
fn mastodon_folders(path: &[u8]) -> Option<(usize, u64)> {
    let id = path
        .get(..24)?
        .chunks(4)
        .try_fold(0, |id, folder| Some(id * 1000 + Id::from_digits(folder.strip_suffix(b"/")?)?.get()))?;
    Some((23, id))
}

fn decimal_in_base64(code: &[u8]) -> Option<u64> {
    let mut digits = Vec::new();
    for group in code.chunks(4) {
        let bits = BASE64_URL.read(group)? << (6 * (4 - group.len()));
        digits.extend(&bits.to_be_bytes()[13..12 + group.len()]);
    }
    Id::from_digits(&digits).map(Id::get)
}
