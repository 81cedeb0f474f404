//! `edgeflake::inspect` through its public API, at a fixed present.

mod damage;
mod evidence;
mod formats;
mod groups;
mod links;
mod properties;
mod ranking;
mod tables;
mod text;

use edgeflake::inspect::{Finding, Inspector};
use edgeflake::{Layout, iso8601};

/// 2026-06-01.
const NOW_UNIX_MS: u64 = 1_780_272_000_000;

/// The example in Discord's API reference.
const DISCORD: &str = "175928847299117063";
/// As a Unix time in nanoseconds it would be a plausible one, like most IDs from X.
const TWEET: &str = "1585841080431321088";

fn inspector() -> Inspector {
    Inspector::new().now_unix_ms(NOW_UNIX_MS)
}

fn inspect(text: &str) -> Vec<Finding<'_>> {
    inspector().inspect(text).unwrap()
}

fn inspect_as<'a>(format: &str, text: &'a str) -> Vec<Finding<'a>> {
    inspector().format(format.parse().unwrap()).inspect(text).unwrap()
}

/// The ID of a layout with this time and these bits below it.
fn id_at(layout: &str, time: &str, low_bits: u64) -> u64 {
    id_at_unix_ms(layout, iso8601::parse(time).unwrap(), low_bits)
}

fn id_at_unix_ms(layout: &str, unix_ms: u64, low_bits: u64) -> u64 {
    let layout: Layout = layout.parse().unwrap();
    ((unix_ms - layout.epoch_unix_ms()) / layout.tick_ms()) << layout.fields()[0].shift() | low_bits
}

/// Each finding in a few words: its format or `?` if that is open, its role, its ID and its warnings.
fn summary(findings: &[Finding<'_>]) -> String {
    let words = |finding: &Finding<'_>| {
        let best = finding.readings().first();
        let format = best.map(|best| if finding.is_ambiguous() { "?".into() } else { best.format().to_string() });
        let warnings = finding.warnings().iter().map(|warning| warning.code().as_str().into());
        let id = best.map_or_else(|| finding.input().into(), |best| best.id());
        format
            .into_iter()
            .chain(finding.role().map(Into::into))
            .chain([id])
            .chain(warnings)
            .collect::<Vec<_>>()
            .join(" ")
    };
    findings.iter().map(words).collect::<Vec<_>>().join(", ")
}

/// Checks texts against their summaries. In both, `{D}` and `{T}` stand for the two sample IDs.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let spell = |text: &str| text.replace("{D}", DISCORD).replace("{T}", TWEET);
    let failure = |(text, expected): &(&str, &str)| {
        let found = summary(&inspect(&spell(text)));
        (found != spell(expected)).then(|| format!("{text:?}\n  expected: {}\n  found:    {found}\n", spell(expected)))
    };
    let failures: String = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[track_caller]
fn check_nothing_in(texts: &[&str]) {
    check(&texts.iter().map(|text| (*text, "")).collect::<Vec<_>>());
}

fn time_of(finding: &Finding<'_>) -> String {
    iso8601::format(finding.readings()[0].unix_ms().unwrap() as u64)
}

/// The format of each first reading, or `-` where that has no time.
fn firsts(inspector: Inspector, text: &str) -> String {
    let findings = inspector.inspect(text).unwrap();
    let bests = findings.iter().filter_map(|finding| finding.readings().first());
    bests.map(|best| best.unix_ms().map_or("-", |_| best.format().name())).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check_firsts(text: &str, expected: &str) {
    assert_eq!(firsts(inspector(), text), expected, "{text}");
}

/// A tweet from before X moved to the datacenters that tell its IDs from Discord's.
fn early_tweet(time: &str) -> u64 {
    id_at("twitter", time, 1 << 17)
}

fn late_tweet(time: &str) -> u64 {
    id_at("twitter", time, 11 << 17 | 3 << 12 | 1)
}

/// Numbers of 63 bits with no pattern.
fn scattered(count: u64) -> impl Iterator<Item = u64> {
    (1..=count).map(|nth| nth.wrapping_mul(0x9e37_79b9_7f4a_7c15)).map(|n| (n ^ n >> 29).wrapping_mul(n | 1) >> 1)
}
