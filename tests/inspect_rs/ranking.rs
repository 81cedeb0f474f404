use super::*;

fn ranked(text: &str) -> Vec<String> {
    inspect(text)[0].readings().iter().map(|reading| reading.format().to_string()).collect()
}

#[test]
fn an_id_minted_lately_reads_as_its_own_layout_on_any_node() {
    for layout in ["default", "safe53", "twitter", "discord", "instagram", "sonyflake", "sonyflake2", "tsid"] {
        for (age_ms, low_bits) in [(0, 0), (5000, 1), (600_000, 0x7ff)] {
            let id = id_at_unix_ms(layout, NOW_UNIX_MS - age_ms, low_bits);
            assert_eq!(ranked(&id.to_string())[0], layout, "{id}");
        }
    }
    for node in 0..1024 {
        let id = id_at_unix_ms("default", NOW_UNIX_MS - 60_000, node << 12 | 3);
        assert_eq!(ranked(&format!("from discord or twitter:\n\nsee {id}"))[0], "default", "{id}");
    }
}

#[test]
fn the_low_bits_tell_the_platforms_apart() {
    for (layout, low_bits) in [
        ("discord", 1 << 17 | 42),
        ("twitter", 11 << 17 | 5 << 12),
        ("mastodon", 0xbeef),
        ("tiktok", 0x1234_5d02),
        ("linkedin", 0x2a_5001),
    ] {
        let id = id_at(layout, "2022-03-04T05:06:07Z", low_bits).to_string();
        assert_eq!(ranked(&id)[0], layout);
        assert!(inspect(&id)[0].is_ambiguous());
        assert!(inspect(&id)[0].readings().iter().all(|reading| reading.reason().ends_with('.')));
    }
}

#[test]
fn a_platform_named_earlier_leads_but_does_not_settle_it() {
    let id = id_at("discord", "2022-03-04T05:06:07Z", 20 << 17 | 999);
    assert_ne!(ranked(&id.to_string())[0], "discord");
    let text = format!("Our Discord bot crashed on {id}");
    assert_eq!((ranked(&text)[0].as_str(), inspect(&text)[0].is_ambiguous()), ("discord", true));
}

#[test]
fn a_future_date_ranks_last_after_a_few_seconds() {
    let ahead_by = |ms| ranked(&id_at_unix_ms("default", NOW_UNIX_MS + ms, 1).to_string());
    assert_eq!(ahead_by(5000)[0], "default");
    assert_eq!(ahead_by(60_000).last().unwrap(), "default");
}

#[test]
fn a_future_date_in_a_link_is_called_doubtful() {
    let text = format!("https://x.com/a/status/{}", id_at("twitter", "2040-01-01", 1));
    assert!(inspect(&text)[0].readings()[0].reason().contains("future"));
}

#[test]
fn a_number_that_fits_no_layout_is_read_only_on_its_own() {
    check(&[("the hash is 4912345678901234567", ""), ("4912345678901234567", "? 4912345678901234567")]);
}
