//! What the name beside a value says about it: a JSON key, a log field, a column head, or just the word before.

use crate::inspect::bytes::ByteSet;
use crate::inspect::candidate::{GroupName, UNNAMED};
use crate::inspect::format::{Preset, Wide};
use crate::inspect::platforms::Platform;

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
    /// A hash of its letters, in any case.
    pub group: GroupName,
    pub platform: Option<Preset>,
    /// It names a platform with no known layout.
    pub is_foreign: bool,
    pub wide: Option<Wide>,
    pub role: Option<&'static str>,
    /// How clearly it names a time: 1 for a word like `end`, 2 for `created`, 3 for `timestamp`, and their sum for more.
    pub time_weight: u8,
    /// The name may be mere prose, as in "message created 123".
    pub loose: bool,
    /// A program has given it the value, with `=` or as in JSON.
    pub is_assigned: bool,
    /// It ends in `by`, which a user's name follows as often as an ID.
    pub is_agent: bool,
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

fn is_foreign(word: &[u8]) -> bool {
    matches!(word, b"facebook" | b"fb" | b"fbid" | b"whatsapp" | b"steam" | b"steamid" | b"pinterest" | b"youtube")
}

#[inline]
pub(super) fn platform_in_any_case(word: &[u8]) -> Option<Platform> {
    const INITIALS: ByteSet = ByteSet::of(b"adefgilmrstADEFGILMRST");
    let word = if let [stem @ .., b'i' | b'I', b'd' | b'D'] = word
        && stem.len() > 4
    {
        stem
    } else {
        word
    };
    if !matches!(word.len(), 4..=9) || !INITIALS.has(word[0]) {
        return None;
    }
    let mut buffer = [0; 24];
    let word = lower(word, &mut buffer);
    platform(word).map(Platform::Known).or((word == b"facebook").then_some(Platform::Foreign))
}

pub(super) fn role(word: &[u8]) -> Option<&'static str> {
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
        let (mut is_list, mut sorts) = (false, false);
        for word in words(name) {
            let word = lower(word, &mut buffer);
            // What follows only describes the things: "IDs sorted by date", "orders by date".
            if name.contains(&b' ') && (is_list || key.is_agent) && time_weight(word) > 0 {
                continue;
            }
            is_list |= word == b"ids";
            key.add(word);
            // X's API numbers the entries of a timeline so, in figures as long as its IDs.
            if sorts && word == b"index" {
                key.names = Names::NoId;
            }
            sorts = word == b"sort";
        }
        let letters = name.iter().filter(|byte| byte.is_ascii_alphabetic());
        key.group =
            letters.fold(UNNAMED, |hash, letter| (hash ^ GroupName::from(letter | 32)).wrapping_mul(0x0100_0193));
        if key.platform.is_none() {
            // The capital in LinkedIn and TikTok splits them in two.
            key.platform =
                name.split(|byte| !byte.is_ascii_alphabetic()).find_map(|word| match platform_in_any_case(word)? {
                    Platform::Known(platform) => Some(platform),
                    Platform::Foreign => None,
                });
        }
        key
    }

    fn add(&mut self, word: &[u8]) {
        self.is_agent = word == b"by";
        self.is_foreign |= is_foreign(word);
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
            b"typeid" => Some(Wide::TypeId),
            b"xid" => Some(Wide::Xid),
            b"cuid" => Some(Wide::Cuid),
            b"pushid" => Some(Wide::PushId),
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
            b"price" | b"amount" | b"balance" | b"total" | b"cost" | b"fee" | b"wei" | b"bytes" | b"size"
            | b"count" | b"phone" | b"tel" | b"mobile" | b"fax" | b"iban" | b"card" | b"imei" | b"iccid" | b"sha"
            | b"md" | b"checksum" | b"digest" | b"etag" | b"commit" | b"signature" | b"sig" | b"nonce" | b"seed"
            | b"secret" | b"password" | b"preis" | b"betrag" | b"prix" | b"montant" | b"precio" => Names::NoId,
            _ if time_weight > u8::from(self.names == Names::Id) => Names::Time,
            _ if word.ends_with(b"hash") => Names::NoId,
            _ => self.names,
        };
    }

    /// Whether it is clear enough as the name of a time to rule out a value that could be one.
    #[inline]
    pub fn names_a_time(&self) -> bool {
        self.names == Names::Time && (!self.loose || self.time_weight >= 3)
    }

    /// Whether it shows that a word with letters in it is no ID.
    pub fn rules_out_codes(&self) -> bool {
        matches!(self.names, Names::NoId | Names::Trace) || (self.names_a_time() && self.time_weight >= 3)
    }

    /// Whether it is word enough that a value with letters in it is an ID.
    pub fn names_a_code(&self) -> bool {
        self.names == Names::Id && !self.is_agent && !self.is_foreign
    }

    pub fn announces_an_id(&self) -> bool {
        self.names == Names::Id || (self.names == Names::Nothing && self.says_anything())
    }

    pub fn says_anything(&self) -> bool {
        self.names != Names::Nothing || self.platform.is_some() || self.role.is_some()
    }
}
