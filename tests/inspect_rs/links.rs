use super::*;

#[test]
fn discord_links_give_each_id_its_role() {
    check(&[
        ("https://discord.com/channels/{D}/{D}/{D}", "discord server {D}, discord channel {D}, discord message {D}"),
        ("https://canary.discordapp.com/channels/@me/{D}/{D}", "discord channel {D}, discord message {D}"),
        ("DISCORD.COM/users/{D}", "discord user {D}"),
        ("discord://-/channels/{D}/{D}", "discord server {D}, discord channel {D}"),
        ("https://discord.com/api/v10/channels/{D}/messages/{D}", "discord channel {D}, discord message {D}"),
        ("https://discord.com/api/webhooks/{D}/not-a_real-Token", "discord webhook {D}"),
        ("https://discord.com/events/{D}/{D}", "discord server {D}, discord event {D}"),
        ("https://discord.com/oauth2/authorize?client_id={D}&permissions=8", "discord application {D}"),
        ("https://cdn.discordapp.com/avatars/{D}/a_0123456789abcdef0123456789abcdef.gif?size=64", "discord user {D}"),
        ("https://cdn.discordapp.com/emojis/{D}.webp", "discord emoji {D}"),
        (
            "https://media.discordapp.net/attachments/{D}/{D}/2.png?ex=66aa00ff",
            "discord channel {D}, discord attachment {D}",
        ),
        ("discord.gg/rust?event={D}", "discord.gg/rust SHORT_LINK, discord event {D}"),
        ("https://cdn.discordapp.com/banners/{D}/b.png", "discord {D}"),
        ("https://cdn.discordapp.com/attachments/1/2/IMG_{T}.png", "? {T}"),
        ("https://cdn.discordapp.com/embed/avatars/3.png", ""),
    ]);
}

#[test]
fn discord_markup_gives_each_id_its_role() {
    check(&[
        ("<@{D}><@!{D}> <@&{D}>", "discord user {D}, discord user {D}, discord role {D}"),
        ("in <#{D}> since <t:1700000000:R>", "discord channel {D}"),
        ("<:wave:{D}> <a:party_time:{D}>", "discord emoji {D}, discord emoji {D}"),
        ("</config set:{D}>", "discord command {D}"),
        ("<sound:{D}:{D}> <id:linked-roles:{D}>", "discord server {D}, discord sound {D}, discord role {D}"),
        ("&lt;@&amp;{D}&gt;", "discord role {D}"),
        (r"\u003c@{D}\u003e", "discord user {D}"),
        ("<id>{D}</id>", "? {D}"),
    ]);
}

#[test]
fn links_of_x_and_its_mirrors() {
    check(&[
        ("https://x.com/user_1/status/{T}/video/1?s=46&t=Ab3dEf9hIj", "twitter post {T}"),
        ("mobile.twitter.com/#!/someone/statuses/{T}.", "twitter post {T}"),
        ("[it](https://fxtwitter.com/i/web/status/{T}), 12", "twitter post {T}"),
        ("https://nitter.example.org/a/status/{T}#m", "twitter post {T}"),
        ("https://x.com/i/lists/{T}", "twitter list {T}"),
        ("https://pbs.twimg.com/profile_images/{T}/Ab3dEf9h_400x400.jpg", "twitter media {T}"),
        ("https://pbs.twimg.com/media/FgIKD31UoAAx1Yz?format=jpg", "twitter media {T}"),
        ("https://Twitter.com/A/Status/21", "twitter post 21 NO_TIME"),
        ("twitter://status?id={T} twitter://user?id=783214", "twitter post {T}, twitter user 783214 NO_TIME"),
        ("https://api.twitter.com/1.1/statuses/show.json?id=21", "twitter post 21 NO_TIME"),
        ("https://api.x.com/2/tweets?ids={T},{T}&n=2", "twitter {T}, twitter {T}"),
        ("https://x.com/search?q=conversation_id%3A{T}", "twitter {T}"),
        ("https://x.com/1234567 and https://x.com/2024", ""),
        ("https://notx.com/a/status/{T}", "? {T}"),
        ("https://x.com.example.org/a/status/{T}", "? {T}"),
    ]);
}

#[test]
fn ids_from_before_snowflake_get_no_date() {
    check(&[
        ("https://twitter.com/a/status/29700859247", "twitter post 29700859247 NO_TIME"),
        ("https://twitter.com/a/status/29700859248", "twitter post 29700859248"),
        ("https://x.com/intent/user?user_id=783214", "twitter user 783214 NO_TIME"),
        ("https://pbs.twimg.com/profile_banners/783214/1690175171/600x200", "twitter user 783214 NO_TIME"),
        (r#"{"tweetId": 21, "retweet_count": 5}"#, "twitter post 21 NO_TIME"),
        ("https://mastodon.social/@someone/4711", "mastodon post 4711 NO_TIME"),
        ("https://instagram.com/p/C/", "instagram post 2 NO_TIME"),
    ]);
    let [finding] = &inspect_as("twitter", "21")[..] else { panic!() };
    assert_eq!((finding.readings()[0].unix_ms(), finding.readings()[0].fields().count()), (None, 0));
}

#[test]
fn a_link_cut_short_for_display_gets_no_date() {
    check(&[
        ("x.com/a/status/158584108043…", "158584108043 INVALID"),
        ("x.com/a/status/1585841... more", "1585841 INVALID"),
        ("instagram.com/p/CAAAAAAAA…", "CAAAAAAAA INVALID"),
        ("x.com/a/status/{T}…", "twitter post {T}"),
        ("x.com/a/status/21...", "twitter post 21 NO_TIME"),
    ]);
}

#[test]
fn numbers_from_facebook_get_no_date() {
    check(&[
        ("https://www.instagram.com/direct/t/17843912345678901/", "instagram 17843912345678901 NO_TIME"),
        ("instagram_id=17841400000004914", "instagram 17841400000004914 NO_TIME"),
        ("https://www.facebook.com/a/posts/10158791234567891", ""),
        ("https://l.facebook.com/l.php?u=https%3A%2F%2Fx.com%2Fa%2Fstatus%2F{T}", "twitter post {T}"),
    ]);
}

#[test]
fn instagram_shortcodes_use_the_whole_alphabet() {
    check(&[
        ("https://www.instagram.com/p/CAAAAAAAA-_/", "instagram post 2305843009213697983"),
        ("instagram.com/some.one/reel/CAAAAAAAAAB?igsh=MWQ1ZGUxMzBkMA==", "instagram post 2305843009213693953"),
        ("https://instagram.com/p/-AAAAAAAAB/", "instagram post 1116892707587883009"),
        ("https://instagram.com/p/CAAAAAAAAABaaaaBBBBccccDDDD-eeee_FFFF00/", "instagram post 2305843009213693953"),
        ("https://instagram.com/p/-AAAAAAAABaaaaBBBBccccDDDD-eeee_FFFF00/", "instagram post 1116892707587883009"),
        ("https://www.threads.net/@some.one/post/CAAAAAAAAAB", "instagram post 2305843009213693953"),
        ("instagram://media?id=2305843009213693953_4711", "instagram post 2305843009213693953"),
        ("https://instagram.com/p/zzzzzzzzzzz/", "zzzzzzzzzzz INVALID"),
        ("https://www.instagram.com/stories/some.one/2305843009213693953/", "instagram story 2305843009213693953"),
        (
            "https://www.instagram.com/stories/highlights/17912345678901234/",
            "instagram highlight 17912345678901234 NO_TIME",
        ),
        ("https://www.instagram.com/photography/ https://www.instagram.com/reels/", ""),
        (
            "https://scontent.cdninstagram.com/v/t51/1_1153722625947221_2106419718097149611_n.jpg?ig_cache_key=MjMwNTg0MzAwOTIxMzY5Mzk1Mw%3D%3D.2",
            "instagram media 2305843009213693953",
        ),
    ]);
}

#[test]
fn tiktok_linkedin_mastodon_and_bluesky() {
    check(&[
        ("https://www.tiktok.com/@a.b/video/7100000000123456789?lang=en", "tiktok video 7100000000123456789"),
        ("https://m.tiktok.com/v/7100000000123456789.html", "tiktok video 7100000000123456789"),
        ("https://www.tiktok.com/music/a-song-7100000000123456789", "tiktok sound 7100000000123456789"),
        ("https://www.tiktok.com/@a/playlist/cats-7100000000123456789", "tiktok 7100000000123456789"),
        ("https://www.tiktok.com/@user7100000000123456789", ""),
        ("https://www.tiktok.com/@a/video/71000000001234", "71000000001234 INVALID"),
        (
            "https://de.linkedin.com/posts/a_%E6%97%A5-time-activity-7200000000123456789-x_Yz",
            "linkedin post 7200000000123456789",
        ),
        ("https://www.linkedin.com/events/rust-day20247200000000123456789/", "linkedin event 7200000000123456789"),
        ("urn:li:share:7200000000123456789", "linkedin post 7200000000123456789"),
        (
            "urn:li:comment:(urn:li:activity:7200000000123456789,7200000000987654321)",
            "linkedin post 7200000000123456789, linkedin comment 7200000000987654321",
        ),
        (
            "urn:li:fsd_comment:(7200000000987654321,urn:li:ugcPost:7200000000123456789)",
            "linkedin comment 7200000000987654321, linkedin post 7200000000123456789",
        ),
        ("https://www.linkedin.com/jobs/view/3812345678 urn:li:organization:1337", ""),
        ("https://social.example/@a@b.example/110000000123456789", "mastodon post 110000000123456789"),
        ("https://social.example:8443/users/a/statuses/110000000123456789", "mastodon post 110000000123456789"),
        (
            "https://files.example/media_attachments/files/110/000/000/123/456/789/original/a.png",
            "mastodon media 110000000123456789",
        ),
        ("https://social.example/ap/users/110000000123456789", "mastodon user 110000000123456789"),
        ("https://blog.example/@writer/2024", ""),
        ("https://bsky.app/profile/a.bsky.social/post/3kabcdefghi22", "tid post 3kabcdefghi22"),
        ("at://did:plc:abcdefghijklmnopqrstuvwx/app.bsky.feed.post/3kabcdefghi22", "tid post 3kabcdefghi22"),
    ]);
}

#[test]
fn links_survive_encoding_and_nesting() {
    check(&[
        ("https://example.org/out?u=https%3A%2F%2Fx.com%2Fa%2Fstatus%2F{T}%3Fs%3D20&n=1", "twitter post {T}"),
        ("u=https%253A%252F%252Fx.com%252Fa%252Fstatus%252F{T}", "twitter post {T}"),
        (r#"{"url":"https:\/\/x.com\/a\/status\/{T}","n":{D}}"#, "twitter post {T}, ? {D}"),
        (r#""{\"url\":\"https:\\\/\\\/x.com\\\/a\\\/status\\\/{T}\"}""#, "twitter post {T}"),
        ("https://web.archive.org/web/20221028040000/https://twitter.com/a/status/{T}", "twitter post {T}"),
        ("看https://x.com/a/status/{T}。{D}", "twitter post {T}, ? {D}"),
        ("https://x.com/a/status/{T},{D}", "twitter post {T}, ? {D}"),
    ]);
}

#[test]
fn a_short_link_is_reported_without_readings() {
    check(&[
        ("see https://t.co/Ab3dEf9hIj.", "https://t.co/Ab3dEf9hIj SHORT_LINK"),
        ("vt.tiktok.com/ZSabc123/ discord.gg/rust", "vt.tiktok.com/ZSabc123/ SHORT_LINK, discord.gg/rust SHORT_LINK"),
        ("https://www.instagram.com/share/p/BAb3dEf9hI", "https://www.instagram.com/share/p/BAb3dEf9hI SHORT_LINK"),
        ("https://microsoft.co/page", ""),
    ]);
}

#[test]
fn what_a_channel_holds_is_not_always_a_message() {
    check(&[
        ("discord.com/api/v10/channels/{D}/thread-members/{D}", "discord channel {D}, discord user {D}"),
        ("discord.com/api/v10/channels/{D}/recipients/{D}", "discord channel {D}, discord user {D}"),
        ("discord.com/api/v10/channels/{D}/permissions/{D}", "discord channel {D}, discord overwrite {D}"),
    ]);
}

#[test]
fn a_link_that_is_cut_or_split_for_display_gives_no_second_id() {
    let toot = id_at("mastodon", "2023-11-12T09:15:00Z", 1).to_string();
    let (start, rest) = toot.split_at(1);
    let html = format!(r#"<a href="https://a.example/@b/{toot}"><span>a.example/@b/{start}</span><span>{rest}</span>"#);
    check(&[("x.com/a/status/15…", "15 INVALID"), (&html, &format!("mastodon post {toot}"))]);
}

#[test]
fn an_id_that_a_platform_merely_counted_has_no_time() {
    check(&[
        ("tiktok.com/@a/video/134280910769681235", "tiktok video 134280910769681235 NO_TIME"),
        ("threads.net/ap/users/17841400011122235", "instagram user 17841400011122235 NO_TIME"),
    ]);
}
