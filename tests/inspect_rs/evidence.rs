//! In a table or a log, a group of bare numbers gets a date only if something supports one.

use super::*;

const COUNT: usize = 40;

/// Numbers that would be Instagram's IDs of 2014 and 2015, with random low bits.
fn listings() -> Vec<u64> {
    scattered(COUNT as u64).map(|number| 600 * 10_u64.pow(15) + number % (400 * 10_u64.pow(15))).collect()
}

fn text(heads: &str, ids: &[u64], row: impl Fn(u64) -> String) -> String {
    ids.iter().fold(heads.into(), |text: String, id| text + &row(*id) + "\n")
}

#[track_caller]
fn check_all(text: &str, format: &str) {
    check_firsts(text, &[format; COUNT].join(" "));
}

#[test]
fn a_range_alone_dates_nothing_in_a_table_or_a_log() {
    let stars: Vec<u64> = listings().iter().map(|number| (number * 3) >> 7 << 7).collect();
    let map_cells: Vec<u64> = listings().iter().map(|number| (number >> 35 << 1 | 1) << 34).collect();
    let dense: Vec<u64> = (0..COUNT as u64).map(|nth| listings()[0] + nth * nth * 1009).collect();
    for ids in [listings(), stars, map_cells, dense] {
        check_firsts(&text("id,price\n", &ids, |id| format!("{id},80")), "");
        check_firsts(&text("listing_id,date\n", &ids, |id| format!("{id},2024-10-24")), "");
        check_firsts(&text("", &ids, |id| format!("INFO booked room={id} nights=2")), "");
        check_firsts(&text("[\n", &ids, |id| format!(" [\n  {id},\n  1.5,\n  \"STAR\"\n ],")), "");
        check_firsts(&text("objid,class\n", &ids, |id| format!("{:.5E},STAR", id as f64).replace('E', "E+")), "");
    }
}

#[test]
fn a_title_a_link_a_time_or_the_preferred_layout_supports_a_date() {
    let (ids, row) = (listings(), |id| format!("{id},80"));
    check_all(&text("Saved from Instagram\nid,likes\n", &ids, row), "instagram");
    check_all(&text("id,profile\n", &ids, |id| format!("{id},https://www.instagram.com/ann/")), "instagram");
    let day = |id: u64| iso8601::format((id >> 23) + 1_314_220_021_721)[..10].to_owned();
    check_all(&text("id,day\n", &ids, |id| format!("{id},{}", day(id))), "instagram");
    let preferring = inspector().prefer("instagram".parse().unwrap());
    assert_eq!(firsts(preferring, &text("id,likes\n", &ids, row)), ["instagram"; COUNT].join(" "));
}

#[test]
fn low_bits_that_other_schemes_lack_support_a_date() {
    type LowBits = fn(u64) -> u64;
    let cases: [(&str, LowBits); 4] = [
        ("twitter", |nth| 11 << 17 | (nth % 32) << 12),
        ("discord", |nth| (nth % 3) << 17 | (nth * 97)),
        ("tiktok", |nth| (nth * 7919) << 14 | 0xd21),
        ("default", |nth| 700 << 12 | (nth * 97)),
    ];
    for (layout, low_bits) in cases {
        let id = |nth: u64| id_at_unix_ms(layout, NOW_UNIX_MS - 9_000_000_000 - nth * 600_000, low_bits(nth));
        let ids: Vec<u64> = (0..COUNT as u64).map(id).collect();
        check_all(&text("id,likes\n", &ids, |id| format!("{id},80")), layout);
    }
}

#[test]
fn a_strong_habit_in_half_of_a_group_supports_a_date() {
    let id = |nth: u64| {
        id_at_unix_ms(
            "discord",
            NOW_UNIX_MS / 8 * 7 - nth * 999_999_937,
            if nth % 5 < 3 { nth } else { 0x2b_5a5a + nth * 4099 },
        )
    };
    let ids: Vec<u64> = (0..COUNT as u64).map(id).collect();
    check_all(&text("id,likes\n", &ids, |id| format!("{id},80")), "discord");
}

#[test]
fn a_paste_of_nothing_but_ids_gets_a_guess_that_is_marked_as_one() {
    let list = text("Could you tell me when these were made?\n", &listings(), |id| id.to_string());
    check_all(&list, "instagram");
    assert!(inspect(&list).iter().all(|finding| finding.is_ambiguous() && finding.readings().len() == 1));
}

#[test]
fn the_record_outweighs_a_reading_that_is_merely_recent() {
    for age_ms in [60_000, 2 * 86_400_000] {
        let id = id_at_unix_ms("default", NOW_UNIX_MS - age_ms, 1 << 17 | 2 << 12);
        let day = &iso8601::format((id >> 22) + 1_288_834_974_657)[..10];
        check_firsts(&format!(r#"{{"id":"{id}"}}"#), "default");
        check_firsts(&format!(r#"{{"id":"{id}","source":"Twitter Web Client"}}"#), "twitter");
        check_firsts(&format!("id={id} day={day}"), "twitter");
    }
    let account = id_at("tiktok", "2018-07-08", 0x1234_0006);
    check_firsts(&format!("id,profile\n{account},https://www.tiktok.com/@ann"), "tiktok");
}

#[test]
fn a_word_for_an_amount_hides_no_id_even_one_that_ends_in_zeros() {
    let id = |nth: u64| id_at_unix_ms("default", NOW_UNIX_MS - 9_000_000_000 + nth, 0);
    let ids: Vec<u64> = (0..2000).map(id).collect();
    assert!(ids.iter().any(|id| id.is_multiple_of(10_000)));
    for words in ["in total:", "moved card"] {
        assert_eq!(inspect(&text("", &ids, |id| format!(r#"{{"msg":"{words} {id}"}}"#))).len(), ids.len());
    }
    check(&[("total: {D}", "? {D}"), ("Total:\n{D}", "? {D}"), ("total: 601782299374362324", "")]);
    check_nothing_in(&["total: 1500000000000000000", "name,total\nAnn,{D}"]);
}

#[test]
fn names_and_pieces_of_hashes_are_no_codes() {
    check_nothing_in(&[
        "user_id,likes\n00xannax123,12\n",
        r#"{"blurhash":"LEHV6n%2VfQ0WBofayj0t7ofWBaykCofj0"}"#,
        "x*2VfQ0WBofayj0t7ofWBaykCofj0^9",
    ]);
}

#[test]
fn a_column_of_random_tokens_has_no_objectids() {
    let tokens: String = scattered(200).map(|bits| format!("{:024x},1\n", u128::from(bits) * 0x1_0000_0007)).collect();
    check_firsts(&format!("token,n\n{tokens}"), "");
    let ids: String = scattered(COUNT as u64).map(|bits| format!("65920080{bits:016x},1\n")).collect();
    check_all(&format!("token,n\n{ids}"), "objectid");
}

#[test]
fn links_of_threads_and_tiktok_and_links_that_touch_give_their_ids() {
    check(&[
        ("https://p16.tiktokcdn.com/obj/6980000882943328261~c5.jpeg", "tiktok 6980000882943328261"),
        ("https://www.threads.com/t/CAb3dEf9h-_", "instagram post 2313686723839008703"),
        ("https://discord.com/channels/@me/{D}https://x.com/a/status/{T}", "discord channel {D}, twitter post {T}"),
        (
            "instagram.com/p/CAb3dEf9h-_http://x.com/a/status/{T}",
            "instagram post 2313686723839008703, twitter post {T}",
        ),
    ]);
}

#[test]
fn numbers_packed_from_a_field_and_a_row_get_no_date_though_they_keep_to_one_node() {
    let table = |row_of: fn(u64) -> u64| {
        let row = |nth: u64| format!("{},GALAXY\n", 9010 << 42 | (260_000 + nth / 4 * 7) << 22 | row_of(nth));
        format!("targetid,kind\n{}", (0..60).map(row).collect::<String>())
    };
    assert_eq!(inspect(&table(|nth| 300 + nth * 1237 % 3700)).len(), 0);
    assert_eq!(inspect(&table(|nth| 3000 + nth)).len(), 60, "a counter that rolls on is a generator's");
}

#[test]
fn in_a_table_without_heads_a_cell_that_ends_in_a_digit_hides_no_id() {
    let table = "good,849667487180259329\nlove,850490912954351616\nI want iOS 5,848791766853668864\n";
    assert_eq!(inspect(table).len(), 3);
}

/// A table of the numbers as each kind of program writes them: whole, as floats, and cut to a spreadsheet's 15 digits.
fn in_each_notation(numbers: &[u64]) -> [String; 5] {
    fn cut(number: u64) -> u64 {
        number - number % 10_u64.pow(number.ilog10() - 14)
    }
    let notations: [fn(u64) -> String; 5] = [
        |number| number.to_string(),
        |number| format!("{:.1}", number as f64),
        |number| format!("{:e}", number as f64).replace('e', "e+"),
        |number| cut(number).to_string(),
        |number| format!("{:.14E}", cut(number) as f64).replace('E', "E+"),
    ];
    notations.map(|write| text("id,likes\n", numbers, |number| format!("{},80", write(number))))
}

#[test]
fn tweets_show_their_datacenters_in_any_notation_that_keeps_15_digits() {
    for year in [2016, 2023] {
        let first = late_tweet(&format!("{year}-03-04"));
        let ids: Vec<u64> = (0..COUNT as u64).map(|nth| first + ((nth * 999_983) << 22 | (nth % 20) << 12)).collect();
        in_each_notation(&ids).iter().for_each(|table| check_all(table, "twitter"));
    }
}

#[test]
fn numbers_that_all_end_in_one_version_get_no_date_in_any_notation() {
    for first_plate in [300, 1000] {
        let spectrum = |nth: u64| (first_plate + nth * 3) << 50 | (nth * 13) << 38 | (1600 + nth) << 24 | 26 << 10;
        let numbers: Vec<u64> = (0..COUNT as u64).map(spectrum).collect();
        in_each_notation(&numbers).iter().for_each(|table| check_firsts(table, ""));
    }
}

#[test]
fn numbers_that_end_in_zero_bits_get_no_date_in_the_first_weeks_of_a_layout() {
    let keys: Vec<u64> = (1..=COUNT as u64).map(|nth| 1 << 52 | (nth * 7_654_321).reverse_bits() >> 13).collect();
    check_firsts(&text("id,likes\n", &keys, |key| format!("{key},80")), "");
}

#[test]
fn a_zero_byte_speaks_for_sonyflake_only_where_its_machines_recur() {
    let table = |machine_of: fn(u64) -> u64| {
        let id = |nth: u64| id_at_unix_ms("sonyflake", NOW_UNIX_MS / 8 * 7 - nth * 999_999_937, machine_of(nth));
        text("id,likes\n", &(0..COUNT as u64).map(id).collect::<Vec<_>>(), |id| format!("{id},80"))
    };
    check_all(&table(|_| 0x5a5a), "sonyflake");
    check_all(&table(|nth| 0x1a5a + nth * nth / 3 % 4 * 0x3111), "sonyflake");
    check_firsts(&table(|nth| (nth * 40_503 + 99) & 0xffff), "");
}
