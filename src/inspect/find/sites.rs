//! The platforms' hosts, and where their links hold IDs.

use crate::inspect::format::Preset;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Site {
    Of(Preset),
    /// Facebook and Meta's file servers, whose long numbers are no Instagram IDs.
    Meta,
    /// Another platform whose long numbers follow no known layout.
    Foreign,
    /// A shortener whose links can name one of Discord's events.
    DiscordInvites,
    Shortener,
    /// Any server can be one of Mastodon's, which only the path shows.
    #[default]
    Unknown,
}

/// The link that a line is in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub site: Site,
    pub path_start: usize,
    /// A LinkedIn URN lists its parts in brackets, with commas.
    pub depth: u32,
}

impl Link {
    /// The link, if it goes on past this punctuation.
    #[inline]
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

/// The host that was looked up last, since links come in runs.
#[derive(Debug, Default)]
pub(super) struct Hosts(Vec<u8>, Site);

impl Hosts {
    pub fn site(&mut self, host: &[u8]) -> Site {
        if self.0 != host {
            *self = Self(host.to_vec(), Site::of_host(&host.to_ascii_lowercase()));
        }
        self.1
    }
}

impl Site {
    /// The site of a lower-case host.
    fn of_host(host: &[u8]) -> Self {
        let mut dots = host.iter().enumerate().rev().filter(|(_, byte)| **byte == b'.');
        let domain = dots.nth(1).map_or(host, |(index, _)| &host[index + 1..]);
        if let b"vm.tiktok.com" | b"vt.tiktok.com" | b"v.douyin.com" | b"pic.twitter.com" | b"pic.x.com"
        | b"go.bsky.app" = host
        {
            return Self::Shortener;
        }
        match domain {
            b"t.co" | b"lnkd.in" | b"bit.ly" | b"tinyurl.com" | b"buff.ly" | b"ow.ly" => Self::Shortener,
            b"discord.gg" => Self::DiscordInvites,
            b"discord.com" | b"discordapp.com" | b"discordapp.net" => Self::Of(Preset::Discord),
            b"x.com" | b"twitter.com" | b"twimg.com" | b"fxtwitter.com" | b"vxtwitter.com" | b"fixupx.com"
            | b"fixvx.com" | b"xcancel.com" => Self::Of(Preset::Twitter),
            b"instagram.com" | b"instagr.am" | b"ddinstagram.com" => Self::Of(Preset::Instagram),
            // Threads takes its IDs from Instagram.
            b"threads.net" | b"threads.com" => Self::Of(Preset::Instagram),
            b"tiktok.com" | b"tiktokv.com" | b"tiktokcdn.com" | b"vxtiktok.com" | b"douyin.com" => {
                Self::Of(Preset::Tiktok)
            }
            b"linkedin.com" => Self::Of(Preset::Linkedin),
            b"cdninstagram.com" | b"fbcdn.net" | b"facebook.com" | b"fb.com" | b"fb.watch" | b"fbsbx.com" => Self::Meta,
            b"flickr.com"
            | b"blogger.com"
            | b"blogspot.com"
            | b"steamcommunity.com"
            | b"steampowered.com"
            | b"youtube.com"
            | b"googleusercontent.com"
            | b"doubleclick.net"
            | b"ok.ru" => Self::Foreign,
            _ if domain.starts_with(b"pinterest.") => Self::Foreign,
            _ if host.starts_with(b"nitter.") => Self::Of(Preset::Twitter),
            _ if domain.starts_with(b"mastodon.") || domain.starts_with(b"mstdn.") => Self::Of(Preset::Mastodon),
            _ => Self::Unknown,
        }
    }

    /// Whether its links can hold an ID that is not written as a plain number.
    pub fn has_encoded_ids(self) -> bool {
        !matches!(self, Self::Of(Preset::Discord | Preset::Tiktok | Preset::Linkedin))
    }

    /// Whether a path of this site only redirects.
    pub fn redirects(self, path: &[u8]) -> bool {
        match self {
            Self::Shortener | Self::DiscordInvites => true,
            Self::Of(Preset::Discord) => path.starts_with(b"/invite/"),
            Self::Of(Preset::Tiktok) => path.starts_with(b"/t/"),
            Self::Of(Preset::Instagram) => path.starts_with(b"/share/"),
            _ => false,
        }
    }
}

/// The role of a number in a link. `before` holds the segments before it in lower case, nearest first.
pub(super) fn role(platform: Preset, before: [&[u8]; 3]) -> Option<&'static str> {
    Some(match platform {
        Preset::Discord => match before {
            [b"channels", b"api" | [b'v', b'0'..=b'9', ..], _] => "channel",
            [b"channels" | b"guilds" | b"guild_id" | b"icons" | b"splashes" | b"discovery-splashes", ..] => "server",
            [b"events" | b"servers", ..] => "server",
            [b"users" | b"members" | b"avatars" | b"bans" | b"user_id", ..] => "user",
            [b"thread-members" | b"recipients", ..] => "user",
            // A role's ID or a user's.
            [b"permissions", ..] => "overwrite",
            [b"messages" | b"pins", ..] => "message",
            [b"attachments" | b"ephemeral-attachments" | b"threads" | b"channel_id" | b"thread_id", ..] => "channel",
            [b"emojis", ..] => "emoji",
            [b"stickers", ..] => "sticker",
            [b"roles" | b"role-icons", ..] => "role",
            [b"webhooks", ..] => "webhook",
            [b"applications" | b"application-directory" | b"app-icons" | b"app-assets" | b"client_id", ..] => {
                "application"
            }
            [b"guild-events" | b"event", ..] | [_, b"events", _] => "event",
            [_, b"attachments" | b"ephemeral-attachments", _] => "attachment",
            [_, b"channels", _] => "channel",
            [[b'0'..=b'9', ..], _, b"channels"] | [_, b"threads", _] => "message",
            _ => return None,
        },
        Preset::Twitter => match before {
            [b"status" | b"statuses" | b"tweets" | b"tweet_id" | b"in_reply_to" | b"article", ..] => "post",
            [b"id", b"status" | b"tweet.html", _] | [b"id", b"show.json", b"statuses"] => "post",
            [b"user", b"i", _]
            | [b"id", b"user", _]
            | [b"users" | b"user_id" | b"recipient_id" | b"profile_banners", ..] => "user",
            [b"lists", ..] => "list",
            [b"communities", ..] => "community",
            [b"profile_images" | b"card_img" | b"ext_tw_video" | b"ext_tw_video_thumb", ..] => "media",
            [b"amplify_video" | b"amplify_video_thumb", ..] => "media",
            _ => return None,
        },
        Preset::Instagram => match before {
            [b"highlights", ..] => "highlight",
            [b"c", ..] => "comment",
            [b"users", b"ap", _] => "user",
            [b"post", _, b"users"] => "post",
            [b"audio", ..] => "sound",
            [b"story_media_id", ..] | [_, b"stories", _] => "story",
            [b"media" | b"media_id", ..] | [b"id", b"media", _] => "post",
            _ => return None,
        },
        Preset::Tiktok => match before {
            [b"video" | b"v" | b"v1" | b"v2" | b"embed" | b"item_id" | b"share_item_id" | b"modal_id", ..] => "video",
            [b"photo", ..] => "post",
            [b"user" | b"user_id", ..] => "user",
            [b"comment_id" | b"share_comment_id", ..] => "comment",
            [_, b"music", _] => "sound",
            _ => return None,
        },
        Preset::Mastodon => match before {
            [[b'@', _, ..], ..] | [b"statuses", b"web" | b"v1", _] | [b"statuses", _, b"users"] => "post",
            [b"accounts", b"web" | b"v1" | b"admin", _] | [b"users", b"ap", _] => "user",
            _ => return None,
        },
        _ => return None,
    })
}

/// The role that the word before a number gives it in a LinkedIn link or URN.
pub(super) fn linkedin_role(word: &[u8]) -> Option<&'static str> {
    match word {
        b"activity" | b"ugcpost" | b"share" => Some("post"),
        b"comment" => Some("comment"),
        b"event" | b"events" => Some("event"),
        b"linkedinarticle" | b"article" => Some("article"),
        _ => None,
    }
}
