//! What the name beside a value says about it: a JSON key, a log field, a column head, or just the word before.

use super::format::{Preset, Wide};

const MAX_KEY_LEN: usize = 64;
/// How much punctuation and indentation may stand between a key and its value.
const MAX_GAP: usize = 48;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Names {
    #[default]
    Nothing,
    Id,
    Time,
    /// An amount, a phone number, a hash or the like.
    NoId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Key {
    pub names: Names,
    pub platform: Option<Preset>,
    pub wide: Option<Wide>,
    pub role: Option<&'static str>,
    /// The name may be mere prose, as in "message created 123".
    pub loose: bool,
    /// The value opens a list, whose other items share the key.
    pub opens_list: bool,
}

/// `word` in lower case, or nothing if it is longer than any that the tables hold.
pub(super) fn lower<'a>(word: &[u8], buffer: &'a mut [u8; 24]) -> &'a [u8] {
    let Some(lower) = buffer.get_mut(..word.len()) else { return &[] };
    lower.iter_mut().zip(word).for_each(|(to, from)| *to = from.to_ascii_lowercase());
    lower
}

/// The platform that a lower-case word points to.
pub(super) fn platform(word: &[u8]) -> Option<Preset> {
    Some(match word {
        b"discord" | b"guild" | b"guilds" => Preset::Discord,
        b"twitter" | b"tweet" | b"tweets" | b"retweet" => Preset::Twitter,
        b"instagram" | b"insta" | b"shortcode" => Preset::Instagram,
        b"tiktok" | b"aweme" | b"douyin" => Preset::Tiktok,
        b"linkedin" => Preset::Linkedin,
        b"mastodon" | b"toot" => Preset::Mastodon,
        b"sonyflake" => Preset::Sonyflake,
        b"tsid" => Preset::Tsid,
        b"snowid" => Preset::Snowid,
        b"edgeflake" => Preset::Default,
        _ => return None,
    })
}

fn role(word: &[u8]) -> Option<&'static str> {
    Some(match word.strip_suffix(b"s").unwrap_or(word) {
        b"guild" | b"server" => "server",
        b"channel" => "channel",
        b"message" | b"msg" => "message",
        b"user" | b"author" | b"member" => "user",
        b"tweet" | b"retweet" | b"post" | b"toot" | b"shortcode" => "post",
        b"comment" => "comment",
        b"role" => "role",
        _ => return None,
    })
}

/// Splits `createdAt`, `created_at` and `Created At` alike.
fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.chunk_by(|a, b| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    })
    .filter(|word| word[0].is_ascii_alphabetic())
}

impl Key {
    /// The last word that names anything decides, so `timeline_id` is an ID and `id_created_at` a time.
    pub fn of_name(name: &[u8]) -> Self {
        let (mut key, mut buffer) = (Self::default(), [0; 24]);
        for word in words(name) {
            key.add(lower(word, &mut buffer));
        }
        if key.platform.is_none() {
            // The capital in LinkedIn and TikTok splits them in two.
            key.platform =
                name.split(|byte| !byte.is_ascii_alphabetic()).find_map(|word| platform(lower(word, &mut buffer)));
        }
        key
    }

    fn add(&mut self, word: &[u8]) {
        let stem = word.strip_suffix(b"id").filter(|stem| role(stem).is_some() || platform(stem).is_some());
        let subject = stem.unwrap_or(word);
        if platform(subject).is_some() || role(subject).is_some() {
            self.platform = platform(subject).or(self.platform);
            self.role = role(subject).or(self.role);
            if stem.is_some() || matches!(word, b"shortcode" | b"tsid" | b"snowid") {
                self.names = Names::Id;
            }
            return;
        }
        let wide = match word {
            b"uuid" | b"guid" => Some(Wide::Uuid),
            b"ulid" => Some(Wide::Ulid),
            b"ksuid" => Some(Wide::Ksuid),
            b"oid" | b"objectid" | b"object" => Some(Wide::ObjectId),
            b"tid" | b"rkey" => Some(Wide::Tid),
            _ => None,
        };
        self.wide = wide.or(self.wide);
        self.names = match word {
            _ if wide.is_some() => Names::Id,
            // A trace's IDs are random.
            b"id" if self.names == Names::NoId && self.loose => Names::NoId,
            b"trace" | b"span" => {
                self.loose = true;
                Names::NoId
            }
            b"id" | b"ids" | b"pk" | b"snowflake" | b"by" => Names::Id,
            b"t" | b"ts" | b"at" | b"date" | b"epoch" | b"unix" | b"utc" | b"now" | b"when" | b"clock" | b"ticks"
            | b"ms" | b"us" | b"ns" | b"msec" | b"usec" | b"nsec" | b"millis" | b"micros" | b"nano" | b"nanos"
            | b"seconds" | b"milliseconds" | b"microseconds" | b"nanoseconds" | b"times" | b"timestamps"
            | b"duration" | b"elapsed" | b"deadline" | b"expiry" | b"expires" | b"expiration" | b"exp" | b"iat"
            | b"created" | b"updated" | b"modified" | b"edited" | b"started" | b"ended" | b"finished" | b"fetched"
            | b"createdat" | b"updatedat" | b"zeit" | b"zeitstempel" | b"datum" | b"fecha" | b"hora" => Names::Time,
            b"start" | b"end" | b"since" | b"until" | b"deleted" | b"received" | b"sent" | b"seen" | b"published"
                if self.names == Names::Nothing =>
            {
                self.loose = true;
                Names::Time
            }
            _ if word.ends_with(b"time") || word.ends_with(b"stamp") => Names::Time,
            b"price" | b"amount" | b"balance" | b"total" | b"cost" | b"fee" | b"wei" | b"bytes" | b"size"
            | b"count" | b"phone" | b"tel" | b"mobile" | b"fax" | b"iban" | b"card" | b"imei" | b"iccid" | b"hash"
            | b"sha" | b"md" | b"checksum" | b"digest" | b"etag" | b"commit" | b"signature" | b"sig" | b"nonce"
            | b"seed" | b"secret" | b"password" => Names::NoId,
            _ => self.names,
        };
    }

    /// The key of the value that follows `before`. `None` where only punctuation stands before it.
    pub fn before(before: &[u8]) -> Option<Self> {
        let (mut rest, mut opens_list) = (before, false);
        for _ in 0..3 {
            let is_gap = |byte: &&u8| b" \t\"'`*#:=<>/[({".contains(byte);
            let gap_len = rest.iter().rev().take(MAX_GAP).take_while(is_gap).count();
            let (head, gap) = rest.split_at(rest.len() - gap_len);
            if head.trim_ascii_start().is_empty() || head.trim_ascii_start() == b"-" {
                return None;
            }
            opens_list |= gap.iter().any(|byte| matches!(byte, b'[' | b'('));
            let mut start = name_start(head);
            let mut buffer = [0; 24];
            match lower(&head[start..], &mut buffer) {
                // These wrap a value whose key stands further out.
                b"numberlong" | b"long" | b"bigint" | b"value" | b"in" => {
                    rest = &head[..start];
                    continue;
                }
                b"id" | b"ids" | b"at" if head[..start].ends_with(b" ") => start = name_start(&head[..start - 1]),
                _ => {}
            }
            // A tab parts two cells, and the one is not the other's key.
            if gap.contains(&b'\t') && !gap.iter().any(|byte| matches!(byte, b':' | b'=')) {
                break;
            }
            let name = &head[start..];
            let mut key = Self::of_name(name);
            let in_a_sentence = head[..start].trim_ascii_end().last().is_some_and(u8::is_ascii_alphabetic)
                && (name.ends_with(b"ed") || !gap.contains(&b':'));
            let assigned = gap.iter().any(|byte| matches!(byte, b'=' | b'>'));
            key.loose |= !assigned && (in_a_sentence || !gap.contains(&b':'));
            key.opens_list = opens_list;
            return Some(key);
        }
        Some(Self::default())
    }

    pub fn says_anything(&self) -> bool {
        self.names != Names::Nothing || self.platform.is_some() || self.role.is_some()
    }
}

fn name_start(text: &[u8]) -> usize {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'$');
    text.len() - text.iter().rev().take(MAX_KEY_LEN).take_while(in_name).count()
}
