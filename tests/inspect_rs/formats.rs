use edgeflake::Id;
use edgeflake::inspect::Format;

use super::*;

#[test]
fn every_preset_and_layout_text_reads_as_the_layout_does() {
    for name in Layout::presets().chain(["epoch=2020-01-01T00:00:00Z,tick=1s,time:30,shop:7,sequence:9"]) {
        let id = Id::new(id_at(name, "2025-08-09T10:11:12Z", 0x123));
        let layout: Layout = name.parse().unwrap();
        let fields: Vec<_> = layout.decode(id).fields().map(|(field, value)| (field.name(), value.into())).collect();
        for text in [id.to_string(), format!("id={id}"), id.to_base62().to_string(), format!("{:#x}", id.get())] {
            let [finding] = &inspect_as(name, &text)[..] else { panic!("{name} {text}") };
            let [reading] = finding.readings() else { panic!("{name} {text}") };
            assert_eq!((reading.format().name(), reading.to_id()), (name, Some(id)), "{text}");
            assert_eq!(time_of(finding), "2025-08-09T10:11:12.000Z");
            assert_eq!(reading.fields().map(|part| (part.name(), part.value())).collect::<Vec<_>>(), fields);
        }
    }
}

#[test]
fn other_spellings_of_64_bits_are_recognised() {
    check(&[
        ("0Czks0tP37X", "? {D}"),
        ("created 0Czks0tP37X just now", "? {D}"),
        (r#"{"ids":["0Czks0tP37X","0Czks0tP37X"]}"#, "? {D}, ? {D}"),
        ("Czks0tP37X", "? {D}"),
        ("at 0x0271065AC1020007,", "? {D}"),
        ("271065ac1020007", "? {D}"),
        ("saved 0AWE5HZP3SKTK", "tsid 392311864492347219"),
        ("0awe5hzp3sktk", "tsid 392311864492347219"),
        ("CAb3dEf9h-_", "? 2313686723839008703"),
        ("shortcode: CAAAAAAAAAb", "instagram post 2305843009213693979"),
    ]);
}

/// The UUIDs are the test vectors of RFC 9562, and the KSUID is from Segment's README.
#[test]
fn wider_formats_give_their_time_and_canonical_text() {
    for (text, expected, time) in [
        ("a 01hk153x00abcdefghjkmnpqrs b", "ulid 01HK153X00ABCDEFGHJKMNPQRS", "2024-01-01T00:00:00.000Z"),
        (
            "C232AB00-9414-11EC-B3C8-9F6BDECED846",
            "uuid c232ab00-9414-11ec-b3c8-9f6bdeced846",
            "2022-02-22T19:22:22.000Z",
        ),
        (
            "urn:uuid:1EC9414C-232A-6B00-B3C8-9F6BDECED846",
            "uuid 1ec9414c-232a-6b00-b3c8-9f6bdeced846",
            "2022-02-22T19:22:22.000Z",
        ),
        ("C232AB00941411ECB3C89F6BDECED846", "uuid c232ab00-9414-11ec-b3c8-9f6bdeced846", "2022-02-22T19:22:22.000Z"),
        ("x 017F22E279B07CC398C4DC0C0C07398F", "uuid 017f22e2-79b0-7cc3-98c4-dc0c0c07398f", "2022-02-22T19:22:22.000Z"),
        (
            r#"{"$oid":"00000001AABBCCDDEEFF0011"}"#,
            "objectid 00000001aabbccddeeff0011 IMPLAUSIBLE",
            "1970-01-01T00:00:01.000Z",
        ),
        ("doc 5e0be100aabbccddeeff0011", "objectid 5e0be100aabbccddeeff0011", "2020-01-01T00:00:00.000Z"),
        ("evt_0ujzPyRiIAffKhBux4PvQdDqMHY", "ksuid 0ujzPyRiIAffKhBux4PvQdDqMHY", "2017-10-10T04:46:20.000Z"),
        ("rev 3jzfcijpj2z2a", "tid 3jzfcijpj2z2a", "2023-06-30T15:03:01.887Z"),
    ] {
        let findings = inspect(text);
        assert_eq!((summary(&findings).as_str(), time_of(&findings[0]).as_str()), (expected, time));
    }
}

#[test]
fn the_fields_of_a_wider_format_are_its_bits() {
    let fields = |text| {
        let parts = |finding: &Finding<'_>| {
            finding.readings()[0].fields().map(|part| format!("{}={:x}", part.name(), part.value())).collect::<Vec<_>>()
        };
        parts(&inspect(text)[0]).join(" ")
    };
    assert_eq!(fields("5e0be100aabbccddeeff0011"), "time=5e0be100 random=aabbccddee counter=ff0011");
    assert_eq!(fields("0ujzPyRiIAffKhBux4PvQdDqMHY"), "time=66a029c random=73fc1aa3b2446246d6e89fcd909e8fe8");
    assert_eq!(
        fields("017f22e2-79b0-7cc3-98c4-dc0c0c07398f"),
        "time=17f22e279b0 version=7 rand_a=cc3 variant=2 rand_b=18c4dc0c0c07398f"
    );
}

#[test]
fn a_uuid_without_a_time_says_so_and_an_early_one_is_negative() {
    check(&[
        ("2ed6657d-e927-568b-95e1-2665a8aea6a2", "uuid 2ed6657d-e927-568b-95e1-2665a8aea6a2 NO_TIME"),
        ("00000000-0000-0000-0000-000000000000", "uuid 00000000-0000-0000-0000-000000000000 NO_TIME"),
    ]);
    assert_eq!(inspect("00000000-0000-1000-8000-000000000000")[0].readings()[0].unix_ms(), Some(-12_219_292_800_000));
}

#[test]
fn a_line_that_is_nearly_an_id_is_invalid() {
    check(&[
        ("18446744073709551616", "18446744073709551616 INVALID"),
        ("-{D}", "-{D} INVALID"),
        ("8ZZZZZZZZZ0123456789ZZZZZZ", "8ZZZZZZZZZ0123456789ZZZZZZ INVALID"),
        ("017f22e2-79b0-7cc3-98c4-dc0c0c07398", "017f22e2-79b0-7cc3-98c4-dc0c0c07398 INVALID"),
        ("https://x.com/a/status/{T}99", "{T}99 INVALID"),
    ]);
    for (format, text) in [
        ("ulid", "90000000000000000000000000"),
        ("ksuid", "zzzzzzzzzzzz000zzzzzzzzzzzz"),
        ("uuid", DISCORD),
        ("discord", "1759288472991l7063"),
    ] {
        assert_eq!(summary(&inspect_as(format, text)), format!("{text} INVALID"));
    }
}

#[test]
fn a_given_layout_overrules_links_and_any_other_format_filters() {
    let text = format!("name\nx.com/a/status/{TWEET} 01HK153X00ABCDEFGHJKMNPQRS took 41 at 1700000000");
    assert_eq!(
        summary(&inspect_as("discord", &text)),
        format!("discord post {TWEET}, ulid 01HK153X00ABCDEFGHJKMNPQRS")
    );
    assert_eq!(summary(&inspect_as("ulid", &text)), "ulid 01HK153X00ABCDEFGHJKMNPQRS");
    assert_eq!(time_of(&inspect_as("objectid", "ffffffff0000000000000000")[0]), "2106-02-07T06:28:15.000Z");
}

#[test]
fn an_unknown_format_lists_the_known_ones() {
    let message = "flickr".parse::<Format>().unwrap_err().to_string();
    assert!(message.contains("\"flickr\"") && Format::names().all(|name| message.contains(name)), "{message}");
    assert!("time:41".parse::<Format>().unwrap_err().message().contains("no epoch"));
}

/// The samples are from the TypeID specification, and from the READMEs of xid and CUID and Firebase's blog.
#[test]
fn typeids_xids_cuids_and_push_ids_give_their_time() {
    for (id, format, time) in [
        ("prefix_01h455vb4pex5vsknk084sn02q", "typeid", "2023-06-30T03:34:18.518Z"),
        ("9m4e2mr0ui3e8a215n4g", "xid", "2011-03-22T17:50:19.000Z"),
        ("cjld2cjxh0000qzrmn831i7rn", "cuid", "2018-08-28T01:59:12.101Z"),
        ("-JhLeOlGIEjaIOFHR0xd", "pushid", "2015-02-04T22:15:31.153Z"),
    ] {
        let text = format!(r#"{{"ref":"{id}"}}"#);
        for findings in [inspect(&text), inspect_as(format, id)] {
            assert_eq!((summary(&findings), time_of(&findings[0])), (format!("{format} {id}"), time.into()));
        }
    }
    assert_eq!(inspect("team_member_01h455vb4pex5vsknk084sn02q")[0].prefix(), Some("team_member"));
    check_nothing_in(&["tz4a98xxat96iws9zmbrgj3a", "counterrevolutionarygroup", "pwsh -NoProfileOrBanners1"]);
}

#[test]
fn a_date_that_cannot_be_true_is_implausible() {
    check(&[
        ("bec5a7f0-1234-7abc-8def-0123456789ab", "uuid bec5a7f0-1234-7abc-8def-0123456789ab IMPLAUSIBLE"),
        ("00000000-0000-1000-8000-000000000000", "uuid 00000000-0000-1000-8000-000000000000 IMPLAUSIBLE"),
        ("<@9123456789012345679>", "discord user 9123456789012345679 IMPLAUSIBLE"),
    ]);
}

#[test]
fn a_typed_id_reads_as_the_default_layout_on_any_node() {
    for node in 0..1024 {
        let id = Id::new(id_at("default", "2025-02-03T04:05:06Z", node << 12 | 3));
        let text = format!("GET https://shop.example/orders/ord_{}?page=2", id.to_base62());
        let [finding] = &inspect(&text)[..] else { panic!("{text}") };
        assert_eq!((finding.prefix(), finding.readings()[0].to_id()), (Some("ord"), Some(id)));
        assert_eq!(time_of(finding), "2025-02-03T04:05:06.000Z", "{text}");
    }
    check(&[("ord_3uIi5eDzhSOxzAOUChIecU", "ord_3uIi5eDzhSOxzAOUChIecU NO_TIME")]);
    check_nothing_in(&["user_information", "invoice_00000000123", "see ord_3uIi5eDzhSOxzAOUChIecU"]);
}

#[test]
fn with_a_format_every_unpadded_base62_id_is_found() {
    let ids =
        (0..5000).map(|nth| id_at_unix_ms("default", 1_710_000_000_000 + nth * 13_999_999, nth * 4099 % (1 << 22)));
    let words: Vec<String> = ids.map(|id| Id::new(id).to_base62().to_string().trim_start_matches('0').into()).collect();
    for text in [words.join("\n"), format!("id,n\n{},1", words.join(",1\n")), words.join(", "), format!("{words:?}")] {
        assert_eq!(inspect_as("default", &text).iter().map(Finding::input).collect::<Vec<_>>(), words);
    }
    assert_eq!(inspect_as("default", "Important Documents\nHttpClient failed"), []);
}
