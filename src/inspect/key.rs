//! What the name beside a value says about it: a JSON key, a log field, a column head, or just the word before.

use super::bytes::{ALPHANUMERIC, ByteSet};
use super::format::{Preset, Wide};

const MAX_KEY_LEN: usize = 64;
/// How much punctuation and indentation may stand between a key and its value.
const MAX_GAP: usize = 48;
const GAP: ByteSet = ByteSet::of(b" \t\"'`*#:=<>/[({");
const NAME: ByteSet = ALPHANUMERIC.with(b"_-.$");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Names {
    #[default]
    Nothing,
    Id,
    Time,
    /// An amount, a phone number, a hash or the like.
    NoId,
    /// A trace or span, whose IDs are random.
    Trace,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Key {
    pub names: Names,
    pub platform: Option<Preset>,
    pub wide: Option<Wide>,
    pub role: Option<&'static str>,
    /// How clearly it names a time: 1 for a word like `end`, 2 for `created`, 3 for `timestamp`, and their sum for more.
    pub time_weight: u8,
    /// The name may be mere prose, as in "message created 123".
    pub loose: bool,
    /// The value opens a list, whose other items share the key.
    pub opens_list: bool,
}

/// `word` in lower case, or nothing if it is longer than any that the tables hold.
pub(super) fn lower<'a>(word: &[u8], buffer: &'a mut [u8; 24]) -> &'a [u8] {
    let Some(lower) = buffer.get_mut(..word.len()) else { return &[] };
    for (to, from) in lower.iter_mut().zip(word) {
        *to = from.to_ascii_lowercase();
    }
    lower
}

/// The platform that a lower-case word points to.
fn platform(word: &[u8]) -> Option<Preset> {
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

#[inline]
pub(super) fn platform_in_any_case(word: &[u8]) -> Option<Preset> {
    const INITIALS: ByteSet = ByteSet::of(b"adegilmrstADEGILMRST");
    let word = if let [stem @ .., b'i' | b'I', b'd' | b'D'] = word
        && stem.len() > 4
    {
        stem
    } else {
        word
    };
    (matches!(word.len(), 4..=9) && INITIALS.has(word[0])).then(|| platform(lower(word, &mut [0; 24])))?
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

fn time_weight(word: &[u8]) -> u8 {
    match word {
        b"ts" | b"date" | b"epoch" | b"unix" | b"utc" | b"clock" | b"ticks" | b"ms" | b"ns" | b"msec" | b"usec"
        | b"nsec" | b"millis" | b"micros" | b"nano" | b"nanos" | b"seconds" | b"milliseconds" | b"microseconds"
        | b"nanoseconds" | b"times" | b"timestamps" | b"duration" | b"elapsed" | b"deadline" | b"expiry"
        | b"expiration" | b"createdat" | b"updatedat" | b"zeit" | b"zeitstempel" | b"datum" | b"fecha" | b"hora"
        | b"heure" | b"horodatage" => 3,
        _ if word.ends_with(b"time") || word.ends_with(b"stamp") => 3,
        b"t" | b"at" | b"us" | b"now" | b"when" | b"exp" | b"iat" | b"nbf" | b"ttl" | b"expires" | b"created"
        | b"updated" | b"modified" | b"edited" | b"started" | b"ended" | b"finished" | b"fetched" => 2,
        b"start" | b"end" | b"since" | b"until" | b"sent" | b"seen" | b"on" | b"begin" | b"stop" | b"due"
        | b"login" | b"logout" | b"heartbeat" => 1,
        // These name the post or the person that something was done to.
        b"quoted" | b"replied" | b"retweeted" | b"reposted" | b"pinned" | b"liked" | b"referenced" | b"related"
        | b"linked" | b"banned" | b"blocked" | b"muted" | b"kicked" | b"warned" | b"reported" | b"followed"
        | b"mentioned" | b"invited" | b"allowed" | b"ignored" | b"affected" => 0,
        _ => u8::from(word.ends_with(b"ed")),
    }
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
            key.platform = name.split(|byte| !byte.is_ascii_alphabetic()).find_map(platform_in_any_case);
        }
        key
    }

    fn add(&mut self, word: &[u8]) {
        let stem = word.strip_suffix(b"id").filter(|stem| role(stem).is_some() || platform(stem).is_some());
        let subject = stem.unwrap_or(word);
        if platform(subject).is_some() || role(subject).is_some() {
            self.platform = platform(subject).or(self.platform);
            self.role = role(subject).or(self.role);
            if self.names == Names::Time && self.time_weight < 3 {
                // In `deleted_message`, the time word only describes the thing.
                self.names = Names::Nothing;
            }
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
        let time_weight = time_weight(word);
        self.time_weight = self.time_weight.saturating_add(time_weight);
        self.names = match word {
            _ if wide.is_some() => Names::Id,
            b"trace" | b"span" | b"traceid" | b"spanid" => Names::Trace,
            b"id" if self.names == Names::Trace => Names::Trace,
            b"id" | b"ids" | b"pk" | b"snowflake" | b"by" => Names::Id,
            _ if time_weight > u8::from(self.names == Names::Id) => Names::Time,
            b"price" | b"amount" | b"balance" | b"total" | b"cost" | b"fee" | b"wei" | b"bytes" | b"size"
            | b"count" | b"phone" | b"tel" | b"mobile" | b"fax" | b"iban" | b"card" | b"imei" | b"iccid" | b"hash"
            | b"sha" | b"md" | b"checksum" | b"digest" | b"etag" | b"commit" | b"signature" | b"sig" | b"nonce"
            | b"seed" | b"secret" | b"password" => Names::NoId,
            _ => self.names,
        };
    }

    /// Whether the key shows a value to be no ID. A doubtful name does so only where the value `is_like_a_time`.
    #[inline]
    pub fn rules_out(&self, is_like_a_time: impl FnOnce() -> bool) -> bool {
        match (self.names, self.loose) {
            (Names::Id | Names::Nothing, _) => false,
            (Names::Time, true) => self.time_weight >= 3 && is_like_a_time(),
            (Names::Time, false) => self.time_weight >= 2 || is_like_a_time(),
            (Names::NoId | Names::Trace, _) => true,
        }
    }

    pub fn announces_an_id(&self) -> bool {
        self.names == Names::Id || (self.names == Names::Nothing && self.says_anything())
    }

    pub fn says_anything(&self) -> bool {
        self.names != Names::Nothing || self.platform.is_some() || self.role.is_some()
    }
}

/// The names that were looked up lately, since a file has the same few on every line.
#[derive(Debug, Default)]
pub(super) struct Keys([(Vec<u8>, Key); 32]);

impl Keys {
    fn of_name(&mut self, name: &[u8]) -> Key {
        let hash = name.iter().fold(0_usize, |hash, byte| hash.wrapping_mul(33) ^ usize::from(*byte));
        let (known, key) = &mut self.0[hash % 32];
        if known != name {
            name.clone_into(known);
            *key = Key::of_name(name);
        }
        *key
    }

    /// The key of the value that follows `before`. `None` where only punctuation stands before it.
    pub fn before(&mut self, before: &[u8]) -> Option<Key> {
        let (mut rest, mut opens_list) = (before, false);
        for _ in 0..3 {
            let gap_len = GAP.suffix_len(&rest[rest.len().saturating_sub(MAX_GAP)..]);
            let (head, gap) = rest.split_at(rest.len() - gap_len);
            if head.len() <= MAX_GAP && matches!(head.trim_ascii_start(), [] | [b'-']) {
                return None;
            }
            let has = |mark: u8| gap.iter().any(|byte| byte.eq(&mark));
            opens_list |= has(b'[') || has(b'(');
            let mut start = name_start(head);
            let mut buffer = [0; 24];
            match lower(&head[start..], &mut buffer) {
                // These wrap a value whose key stands further out.
                b"$numberlong" | b"numberlong" | b"long" | b"bigint" | b"value" | b"in" => {
                    rest = &head[..start];
                    continue;
                }
                b"id" | b"ids" | b"at" if head[..start].ends_with(b" ") => start = name_start(&head[..start - 1]),
                _ => {}
            }
            // A tab parts two cells, and the one is not the other's key.
            if has(b'\t') && !has(b':') && !has(b'=') {
                break;
            }
            let name = &head[start..];
            let mut key = self.of_name(name);
            let assigned = has(b'=') || has(b'>') || (has(b':') && has(b'"'));
            let is_sentence = key.names == Names::Time && is_sentence(head, start);
            key.loose = !assigned && (is_sentence || !has(b':'));
            key.opens_list = opens_list;
            return Some(key);
        }
        Some(Key::default())
    }
}

/// Whether the name at `start` reads like "look at" or "message created".
fn is_sentence(head: &[u8], start: usize) -> bool {
    let before = head[..start].trim_ascii_end();
    let has_subject = role(lower(&before[name_start(before)..], &mut [0; 24])).is_some();
    head.ends_with(b" at") || (head.ends_with(b"ed") && has_subject)
}

fn name_start(text: &[u8]) -> usize {
    text.len() - NAME.suffix_len(&text[text.len().saturating_sub(MAX_KEY_LEN)..])
}
