//! `edgeflake::inspect` through its public API, at a fixed present.

mod damage;
mod formats;
mod groups;
mod links;
mod properties;
mod ranking;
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
