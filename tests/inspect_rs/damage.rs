use super::*;

fn message(format: &str, text: &str) -> String {
    inspect_as(format, text)[0].warnings()[0].message().into()
}

#[test]
fn rounding_is_flagged() {
    check(&[
        ("1585841080431320000", "? 1585841080431320000 ROUNDED"),
        ("175928847299117000", "? 175928847299117000 ROUNDED"),
        ("<@81384788765712300>", "discord user 81384788765712300 ROUNDED"),
        (r#"{"id":1585841080431321000,"id_str":"{T}"}"#, "? 1585841080431321000 ROUNDED, ? {T}"),
        ("712345678901234600", "? 712345678901234600 ROUNDED"),
        ("175928847299117060", "? 175928847299117060 ROUNDED"),
        ("id\n{T}.0\n{D}.0", "? {T} ROUNDED, ? {D}"),
        ("id\n1585841080431320000.00", "? 1585841080431320000 ROUNDED"),
        ("1585841080431320000.00", ""),
        ("1,585,841,080,431,320,000", "? 1585841080431320000 ROUNDED"),
        ("1,500,000,000,000,000,000\n101,202,303,404,505,606", ""),
        ("id;n\n1.585.841.080.431.320.000;2", "? 1585841080431320000 ROUNDED"),
        ("id,n\n\"1,585,841,080,431,320,000\",2", "? 1585841080431320000 ROUNDED"),
    ]);
}

#[test]
fn fitting_a_double_is_no_evidence() {
    let first_of_tick = |ms: u64| id_at_unix_ms("twitter", 1_650_000_000_000 + ms, 10 << 17);
    for id in (0..5000).map(first_of_tick).filter(|id| id % 1_000_000 != 0) {
        assert_eq!(id as f64 as u64, id);
        assert_eq!(inspect_as("twitter", &id.to_string())[0].warnings(), [], "{id}");
    }
}

#[test]
fn a_sound_batch_is_hardly_ever_flagged_and_a_rounded_one_nearly_always() {
    let ids = || (0..4096).map(|sequence| id_at("default", "2026-05-06T07:08:09Z", 247 << 12 | sequence));
    let flagged = |texts: Vec<String>| inspect(&texts.join("\n")).iter().filter(|id| !id.warnings().is_empty()).count();
    assert!(flagged(ids().map(|id| id.to_string()).collect()) <= 1);
    let rounded: Vec<String> = ids().map(|id| (id as f64).to_string()).collect();
    let is_no_double = |text: &&String| text.parse::<u64>().unwrap() != text.parse::<f64>().unwrap() as u64;
    let showing_it = rounded.iter().filter(is_no_double).count();
    assert!(showing_it > 3500);
    assert_eq!(flagged(rounded), showing_it);
}

#[test]
fn the_warning_says_which_fields_survive() {
    let message = message("twitter", "1585841080431320000");
    assert!(message.contains("survive: time, datacenter. Not to be trusted: worker, sequence."), "{message}");
    let findings = inspect_as("twitter", "1585841080431320000");
    assert_eq!(
        findings[0].readings()[0].fields().map(|part| part.is_intact()).collect::<Vec<_>>(),
        [true, true, false, false]
    );
}

#[test]
fn scientific_notation_gives_a_range_of_times() {
    check(&[
        ("1.58584E+18", "? 1585840000000000000 SCIENTIFIC"),
        ("a;1,58584E+18;b", "? 1585840000000000000 SCIENTIFIC"),
        ("7,1.58584E+18,2", "? 1585840000000000000 SCIENTIFIC"),
        ("tweet_id: 1.585841080431321e+18", "twitter post 1585841080431321000 SCIENTIFIC"),
        ("price;time\n1,58584E+18;1,58584E+18", ""),
        ("<@8.13848E+16>", "discord user 81384800000000000 SCIENTIFIC"),
        ("x.com/a/status/1.6e18", "twitter post 1600000000000000000 SCIENTIFIC"),
        ("id\n2E+18", "? 2000000000000000000 SCIENTIFIC"),
        ("2E+18", ""),
        ("9.9E+19", ""),
    ]);
    let message = message("twitter", "1.58584E+18");
    assert!(message.contains("between 2022-10-28T03:25:02.046Z and 2022-10-28T04:04:46.232Z"), "{message}");
}

#[test]
fn a_sound_id_that_ends_in_four_zeros_is_cleared_by_its_list() {
    let is_sound = |ids: Vec<u64>| {
        assert!(ids.iter().any(|id| id % 10_000 == 0));
        let text: String = ids.iter().map(|id| format!("{id}\n")).collect();
        inspect(&text).iter().all(|finding| finding.warnings().is_empty())
    };
    let at = |ms: u64, sequence: u64| id_at_unix_ms("default", 1_750_000_000_000 + ms, 247 << 12 | sequence);
    assert!(is_sound((0..20_000).map(|nth| at(nth / 4096, nth % 4096)).collect()));
    assert!(is_sound((0..5000).map(|ms| at(ms, 16)).collect()));
}
