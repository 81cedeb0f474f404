//! What all nodes must agree on: `REGISTRY_NAME`, `LAYOUT` and `AFTER`.

use edgeflake::ErrorCode;
use edgeflake::service::messages::{HOME, node_name};

use crate::{Cloud, PAST, T, TICK, assert_apart, long, time};

const DAY_MS: u64 = 86_400_000;
const TWITTER: (&str, &str) = ("LAYOUT", "twitter");

fn named(name: &str) -> (&str, &str) {
    ("REGISTRY_NAME", name)
}

#[test]
fn names_take_turns_at_one_instant_without_overlap() {
    let mut cloud = Cloud::new("7", 1);
    assert_apart(
        &[HOME, "second", "third", HOME, "second"].map(|name| cloud.deploy("7", &[named(name), PAST]).serve()),
    );
}

#[test]
fn only_a_new_name_may_bring_a_new_layout_and_the_old_one_can_come_back() {
    let mut cloud = Cloud::new("7", 1);
    let first = cloud.serve();
    for pool in ["7", "8"] {
        assert_eq!(cloud.deploy(pool, &[TWITTER]).ask(long()).unwrap_err().code(), ErrorCode::ConfigInvalid);
    }
    let second = cloud.deploy("7", &[TWITTER, named("second"), PAST]).serve();
    assert_apart(&[first, cloud.deploy("7", &[]).serve()]);
    assert_apart(&[second, cloud.deploy("7", &[TWITTER, named("third"), PAST]).serve()]);
}

#[test]
fn variables_that_never_served_bind_nothing() {
    let mut cloud = Cloud::new("7", 1);
    assert!(cloud.deploy("7", &[TWITTER, ("AFTER", &time(T + DAY_MS))]).ask(long()).is_err());
    assert_eq!(cloud.deploy("7", &[]).serve().standing.unwrap().ticks.start, TICK);
}

#[test]
fn a_clock_that_jumped_stays_with_its_node() {
    let mut cloud = Cloud { unix_ms: T + DAY_MS, ..Cloud::new("7", 1) };
    cloud.serve();
    cloud.unix_ms = T;
    assert_eq!(cloud.deploy("8", &[]).serve().now_unix_ms, T);
    assert_eq!(cloud.deploy("7", &[named("second"), PAST]).serve().now_unix_ms, T + DAY_MS);
}

#[test]
fn an_after_that_has_served_outlasts_a_rollback_on_every_node() {
    let mut cloud = Cloud::new("8", 1);
    cloud.ask(long()).unwrap();
    cloud.deploy("7", &[("AFTER", &time(T))]).serve();
    cloud.unix_ms += 1;
    for (pool, which) in [("7", "it served it"), ("8", "it had started"), ("9", "it is new")] {
        assert!(cloud.deploy(pool, &[]).serve().leases().all(|lease| lease.sequences.start >= 2048), "{which}");
    }
}

#[test]
fn so_does_one_that_first_served_under_a_clock_that_had_jumped() {
    let mut cloud = Cloud::new("8", 1);
    cloud.ask(long()).unwrap();
    cloud.unix_ms = T + DAY_MS;
    cloud.deploy("7", &[("AFTER", &time(T))]).serve();
    cloud.unix_ms = T + 1;
    assert!(cloud.deploy("8", &[]).serve().leases().all(|lease| lease.sequences.start >= 2048));
}

#[test]
fn a_fresh_after_serves_only_once_every_node_that_has_started_knows_it() {
    let mut cloud = Cloud::new("8", 1);
    cloud.serve();
    cloud.down = vec![node_name(8)];
    assert!(cloud.deploy("7", &[("AFTER", &time(T))]).ask(long()).is_err());
    assert!(cloud.deploy("7", &[PAST]).ask(long()).is_err(), "the home remembers the later one");
    cloud.unix_ms += 600_002;
    assert!(cloud.ask(long()).is_ok(), "it can no longer hold a lease back");
}
