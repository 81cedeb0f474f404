//! Links and URNs, followed word by word as the line is read. A link inside another takes over from it.

use std::ops::Range;

use super::alphabet::BASE64_URL;
use super::bytes::{ALPHANUMERIC, ByteSet, run_len};
use super::code::{SHORTCODE_LEN, shortcode_id};
use super::finding::{Hit, WarningCode};
use super::format::Preset;
use super::key::{lower, platform_in_any_case};
use super::line::Line;
use super::number::{CUT_SHORT, IN_LINK, TOO_LARGE};
use super::rank;
use super::sites::{self, Site};
use crate::Id;

const HOST: ByteSet = ALPHANUMERIC.with(b".-");
const SEGMENT_ENDS: ByteSet = ByteSet::of(b"/?&=");
const MAX_HOST_LEN: usize = 128;
const MAX_SEGMENT_LEN: usize = 256;
const LINKEDIN_DIGITS: usize = 19;
const SHORT_LINK: &str = "A short link holds no ID. Open it, and paste the address that it leads to.";

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub site: Site,
    path_start: usize,
    /// A LinkedIn URN lists its parts in brackets, with commas.
    depth: u32,
}

impl Link {
    /// The link, if it goes on past this punctuation.
    pub fn past(mut self, byte: u8) -> Option<Self> {
        match byte {
            b'(' => self.depth += 1,
            b')' => self.depth = self.depth.checked_sub(1)?,
            b',' if self.depth > 0 => {}
            _ if ends_link(byte) => return None,
            _ => {}
        }
        Some(self)
    }
}

fn ends_link(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | b'"' | b'\'' | b'`' | b'<' | b'>' | b'|' | b',' | b';' | b')' | b']')
}

fn in_base64(byte: u8) -> bool {
    BASE64_URL.value(byte).is_some()
}

impl Line<'_> {
    /// Notes a link that begins with this word. A short link is a finding in itself.
    pub(super) fn enter_link(&mut self, word: &Range<usize>) -> Option<Hit> {
        let rest = &self.text[word.start..];
        if word.len() == 3 && rest.get(..7).is_some_and(|urn| urn.eq_ignore_ascii_case(b"urn:li:")) {
            let depth = self.link.map_or(0, |link| link.depth);
            self.link = Some(Link { site: Site::Of(Preset::Linkedin), path_start: word.start, depth });
        } else if self.text[word.end..].starts_with(b"://")
            && let Some(platform) = platform_in_any_case(&self.text[word.clone()])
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
        if let Site::Of(platform) = site {
            self.memory.hint = Some(platform);
        }
        let path = &self.text[path_start..];
        if !site.redirects(path) || !self.byte(path_start + 1).is_ascii_alphanumeric() {
            return None;
        }
        let scheme = [&b"https://"[..], b"http://"].into_iter().find(|scheme| before.ends_with(scheme));
        let end = path_start + run_len(path, |byte| byte == b'/' || in_base64(byte));
        Some(Hit::unreadable(word.start - scheme.map_or(0, <[u8]>::len)..end, WarningCode::ShortLink, SHORT_LINK))
    }

    /// The platform that the link gives to the number at `span`, and its role if the link has a place for one there.
    pub(super) fn place_in_link(&self, span: &Range<usize>, id: Option<u64>) -> Option<(Preset, Option<&'static str>)> {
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
        let could_be_mastodon =
            role.is_some() && id.is_some_and(|id| rank::is_possible(platform, id, self.now_unix_ms()));
        // A number within the name of a file on Discord is the uploader's, and one within a handle its owner's.
        let is_in_a_name =
            role.is_none() && !title.is_empty() && (platform == Preset::Discord || title.starts_with(b"@"));
        (is_its_site && !is_in_a_name || could_be_mastodon).then_some((platform, role))
    }

    /// The link to an event on LinkedIn joins the ID to the title, which may end in digits itself.
    pub(super) fn linkedin_event(&mut self, word: &Range<usize>) -> Option<Hit> {
        let link = self.link.filter(|link| link.site == Site::Of(Preset::Linkedin) && word.len() >= LINKEDIN_DIGITS)?;
        let span = word.end - LINKEDIN_DIGITS..word.end;
        let id = Id::from_digits(&self.text[span.clone()])?.get();
        (self.text[link.path_start..].starts_with(b"/events/")
            && rank::is_possible(Preset::Linkedin, id, self.now_unix_ms()))
        .then(|| self.placed(span, Some(id), Preset::Linkedin, "event", IN_LINK))?
    }

    /// The ID after this word of a link, where it is not written as a plain number.
    pub(super) fn encoded_in_link(&mut self, word: &Range<usize>) -> Option<Hit> {
        let (site, start) = (self.link?.site, word.end + 1);
        let name = self.text.get(word.start.checked_sub(1)?..start)?;
        let code = || start..start + run_len(&self.text[start..], in_base64);
        let (platform, role, span, id) = match (site, name) {
            (Site::Of(Preset::Instagram), b"/p/" | b"/reel/" | b"/reels/" | b"/tv/" | b"/post/") => {
                let span =
                    Some(code()).filter(|span| !matches!(&self.text[span.clone()], b"" | b"audio" | b"videos"))?;
                if span.len() < SHORTCODE_LEN && self.trails_off(&span) {
                    return Some(Hit::unreadable(span, WarningCode::Invalid, CUT_SHORT));
                }
                let Some(id) = shortcode_id(&self.text[span.clone()]) else {
                    return Some(Hit::unreadable(span, WarningCode::Invalid, TOO_LARGE));
                };
                (Preset::Instagram, "post", span, id)
            }
            (Site::Meta, b"_key=") if self.text[..word.start].ends_with(b"ig_cache_") => {
                (Preset::Instagram, "media", code(), decimal_in_base64(&self.text[code()])?)
            }
            // The name of a picture on X is 11 bytes, of which the first 8 are an ID.
            (Site::Of(Preset::Twitter), b"/media/" | b"_video/" | b"_thumb/") if code().len() == 15 => {
                let id = (BASE64_URL.read(&self.text[code()])? >> 26) as u64;
                (Preset::Twitter, "media", code(), id)
            }
            (_, b"/files/" | b"/avatars/" | b"/headers/") => {
                let (len, id) = mastodon_folders(&self.text[start..])?;
                (Preset::Mastodon, if name == b"/files/" { "media" } else { "user" }, start..start + len, id)
            }
            _ => return None,
        };
        let certain = role == "post" || rank::is_possible(platform, id, self.now_unix_ms());
        certain.then(|| Hit::new(span, Some(role), vec![self.settled(platform, id, IN_LINK)]))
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
