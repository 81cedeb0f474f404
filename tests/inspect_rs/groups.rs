//! What a column, a key or a record says of its numbers. `tests/inspect/accuracy.test.js` has the long exports.

use super::*;

#[test]
fn a_time_in_the_same_record_settles_the_platform() {
    let id = early_tweet("2013-02-03T04:05:06Z");
    check_firsts(&id.to_string(), "discord");
    for time in ["Sun Feb 03 04:05:06 +0000 2013", "2013-02-03T05:05:06+01:00", "03.02.2013 09:35", "1359864306"] {
        check_firsts(&format!(r#"{{"id":"{id}","created_at":"{time}"}}"#), "twitter");
    }
    for time in ["03.02.13 05:05", "03-FEB-13", "sun feb 03 04:05:06 +0000 2013"] {
        check_firsts(&format!("{id};{time}"), "twitter");
    }
    check_firsts(&format!("day,id\n2013-02-03,{id}"), "twitter");
}

#[test]
fn a_reading_near_the_present_does_not_beat_a_written_time() {
    let id = id_at_unix_ms("discord", NOW_UNIX_MS - 60_000, 1 << 17);
    let as_tweet = iso8601::format((id >> 22) + 1_288_834_974_657);
    check_firsts(&id.to_string(), "discord");
    check_firsts(&format!("id={id} created_at={as_tweet}"), "twitter");
}

#[test]
fn a_column_is_read_one_way() {
    let ids = [late_tweet("2019-01-02"), late_tweet("2017-03-04"), late_tweet("2016-05-06"), early_tweet("2012-07-08")];
    check_firsts(&ids.map(|id| id.to_string()).join("\n"), "twitter twitter twitter twitter");
}

#[test]
fn free_text_in_another_cell_does_not_move_a_column() {
    let [a, b, c] = ["2019-01-02", "2020-03-04", "2021-05-06"].map(late_tweet);
    check_firsts(&format!("id;text\n{a};see my Instagram\n{b};hello\n{c};bye"), "twitter twitter twitter");
    let [ann, bob] = ["2018-01-02", "2019-03-04"].map(|time| id_at("discord", time, 2 << 17 | 11));
    check_firsts(&format!("author,text\n{ann},x.com/a/status/{a}\n{bob},thanks"), "discord twitter discord");
}

#[test]
fn a_link_that_holds_the_same_id_settles_it() {
    let id = early_tweet("2013-02-03");
    check(&[(&format!("{id},https://x.com/a/status/{id}"), &format!("twitter {id}, twitter post {id}"))]);
}

#[test]
fn numbers_scattered_like_random_ones_get_no_date() {
    for line in ["{}", "id={}", "Deleting block blk_{} now"] {
        let text: String = scattered(40).map(|number| line.replace("{}", &number.to_string()) + "\n").collect();
        check_firsts(&text, "");
    }
    check_nothing_in(&["missing blk_-{D}", "LIMIT = 999999999999999999"]);
}

#[test]
fn a_platform_with_no_known_layout_gets_no_date() {
    check_nothing_in(&[
        "url,post_id\nhttps://www.facebook.com/a/posts/122100000012345678,122100000012345678",
        "https://www.pinterest.com/pin/{D}/ https://www.blogger.com/feed?blogID={D}",
        "https://photos.example/album/72157719123456789",
        "76561197960287931",
        r#"{"sortIndex":"7564962624055037951"}"#,
    ]);
    check(&[("https://shop.example/orders/{D}", "? {D}")]);
    check_firsts("comment_id\n17951122334455667\n18032611122233345\n17893456789012347", "- - -");
}

#[test]
fn a_word_rules_out_only_a_value_that_it_could_name() {
    check(&[("order created: {D}", "? {D}"), ("IDs sorted by date\n{T}", "? {T}"), ("ts={T}", "")]);
    check(&[("Tweets by date:\n{T}", "twitter post {T}"), ("IDs sorted by date: {T}, {T}", "? {T}, ? {T}")]);
    check_nothing_in(&["seed={D}", "user id and timestamp: {T}"]);
    let log = |words: &str| -> String {
        (1..=5).map(|day| format!("{words} {}\n", late_tweet(&format!("2022-10-0{day}")))).collect()
    };
    for words in ["INFO started:", "moved card"] {
        assert_eq!(inspect(&log(words)).len(), 5, "{words}");
    }
}

#[test]
fn pieces_of_base64_are_no_ids() {
    check_nothing_in(&[
        "fxT4x4/NRMAYxt80Eg3WnHcXtUYOXGA+0ujzPyRiIAffKhBux4PvQdDqMHY/Qm7ubdatFKi8A96O",
        "0ujzPyRiIAffKhBux4PvQdDqMHY+q5UflCMJZwkf0O0Kkjjdx6wn9QPPlAO/0Czks0tP37X",
    ]);
    let ksuid = "0ujzPyRiIAffKhBux4PvQdDqMHY";
    assert_eq!(inspect(&format!("GET /teams/aB3dE9xK2p/files/{ksuid} {ksuid}/{ksuid}")).len(), 3);
}

#[test]
fn the_preferred_layout_leads_unless_the_text_shows_another() {
    let own = "epoch=2025-01-01T00:00:00Z,tick=10ms,time:38,region:4,host:10,sequence:11";
    let id = id_at(own, "2025-09-01", 5 << 11 | 1);
    let first = |text: &str| firsts(inspector().prefer(own.parse().unwrap()), text);
    assert_ne!(firsts(inspector(), &id.to_string()), own);
    for text in [id.to_string(), format!("order_id={id}"), format!("ord_{}", edgeflake::Id::new(id).to_base62())] {
        assert_eq!(first(&text), own, "{text}");
    }
    assert_eq!(first(&format!("<@{id}> guild_id={id} x.com/a/status/{id}")), "discord discord twitter");
    assert_eq!(first(TWEET), "twitter", "under the preferred layout, it lies in the future");
}

#[test]
fn a_line_of_chatter_among_ids_is_neither_a_title_nor_heads() {
    let [a, b, c, d] = ["2019-01-02", "2020-03-04", "2021-05-06", "2022-07-08"].map(late_tweet);
    for words in ["Follow me on Instagram", "love Discord", "like my Facebook"] {
        check_firsts(&format!("{a}\n{b}\n{words}\n{c}\n{d}"), "twitter twitter twitter twitter");
    }
    let rows = format!("id,text\n{a},hi\n{b},hi\nall\njoin our Discord, or not\n{c},hi\n{d},hi");
    check_firsts(&rows, "twitter twitter twitter twitter");
    check(&[("Tweets\n{T}\nDiscord servers\n{D}", "twitter post {T}, discord server {D}")]);
}

#[test]
fn a_sheet_does_not_take_the_heads_of_the_one_before() {
    check(&[("guild_id,name\n{D},a\n\x0c\ntweet,likes\n{T},2", "discord server {D}, twitter post {T}")]);
}

#[test]
fn order_numbers_that_begin_with_their_date_get_no_other() {
    let orders = "order_no\n2021030410153048213\n2022112823594190377\n2023060107000571954\n2024123118421633068";
    check_firsts(orders, "");
}

#[test]
fn a_few_numbers_of_one_key_are_not_shared_out_among_platforms() {
    let [a, b] = [("2020-01-02", 0x5a_5a5a), ("2023-04-05", 0x3c_3c3c)].map(|(day, low)| id_at("instagram", day, low));
    let c = id_at("tiktok", "2022-06-07", 0x1234_5678);
    check_firsts(&format!("req={a}\nreq={b}\nreq={c}"), "");
    check_firsts(&format!("{a}\n{b}\n{c}"), "instagram instagram tiktok");
}

#[test]
fn a_plain_count_gets_no_date_and_a_batch_does() {
    let from = |first: u64| -> String { (first..first + 20).map(|number| format!("{number}\n")).collect() };
    check_firsts(&from(400_012_345_678_900_001), "");
    check_firsts(&from(id_at("default", "2025-03-04", 247 << 12)), &["default"; 20].join(" "));
}
