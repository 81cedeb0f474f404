//! The migration from format 1, on rows made here. `tests/worker/released.test.js` has bytes that the releases wrote.

use edgeflake::service::Sql;
use edgeflake::service::Value::{Blob, Integer, Text};
use edgeflake::service::messages::{HOME, node_name};

use crate::{Cloud, PAST, T, TICK, long};

/// Under `name`, the nodes 0 to 3 had leased all but their top quarter for a minute.
fn upgraded(name: &str, seed: u64) -> Cloud {
    let mut cloud = Cloud::new("0-3", seed);
    cloud.with_disk(name, |disk| {
        disk.exec("CREATE TABLE registry (format, layout)", vec![]).unwrap();
        disk.exec("INSERT INTO registry VALUES (1, 'default')", vec![]).unwrap();
        disk.exec("CREATE TABLE nodes (node TEXT PRIMARY KEY, revision, state)", vec![]).unwrap();
        let state = postcard::to_allocvec(&(T, T, vec![(3072_u64, TICK + 60_000), (4096, 0)])).unwrap();
        for node in 0..4 {
            disk.exec("INSERT INTO nodes VALUES (?, 1, ?)", vec![Text(node.to_string()), Blob(state.clone())]).unwrap();
        }
    });
    cloud.deploy("0-3", &[("REGISTRY_NAME", name), PAST]);
    cloud
}

fn format(cloud: &Cloud, name: &str) -> i64 {
    match cloud.with_disk(name, |disk| disk.exec("SELECT format FROM registry", vec![])).unwrap()[0][0] {
        Integer(format) => format,
        _ => panic!("a format is a number"),
    }
}

#[test]
fn a_migration_that_is_cut_off_at_any_step_loses_no_lease() {
    for (name, final_format) in [(HOME, 2), ("second", 0)] {
        for steps in 0..8 {
            let cloud = upgraded(name, steps.into());
            cloud.steps_left.set(steps);
            let early = cloud.ask(long());
            assert!(early.is_err() || format(&cloud, name) == final_format, "old code must be stopped first");
            cloud.steps_left.set(u32::MAX);
            let grants: Vec<_> = early.into_iter().chain((0..20).map(|_| cloud.serve())).collect();
            assert!(grants.iter().flat_map(|grant| grant.leases()).all(|lease| lease.sequences.start >= 3072));
            crate::assert_apart(&grants);
        }
    }
}

#[test]
fn a_node_goes_on_from_the_time_of_format_1_even_if_it_had_no_row() {
    let mut cloud = Cloud { unix_ms: T - 3_600_000, ..upgraded(HOME, 1) };
    assert_eq!(cloud.deploy("9", &[]).serve().now_unix_ms, T);
}

#[test]
fn storage_that_is_damaged_or_newer_is_refused_and_left_alone() {
    let harms = [
        "UPDATE registry SET format = 3",
        "UPDATE records SET state = x'ff'",
        "DELETE FROM records",
        "DROP TABLE records",
    ];
    for harm in harms {
        for (name, pool) in [(node_name(7), "7"), (HOME.into(), "8")] {
            let mut cloud = Cloud::new("7", 1);
            cloud.serve();
            let written = cloud.with_disk(&name, |disk| disk.exec(harm, vec![]).map(|_| disk.rows_written())).unwrap();
            assert!(cloud.deploy(pool, &[]).ask(long()).unwrap_err().message().contains("damaged"), "{name}: {harm}");
            assert_eq!(cloud.with_disk(&name, |disk| disk.rows_written()), written);
        }
    }
}

#[test]
fn format_1_that_is_damaged_stays_as_it_was() {
    let cloud = upgraded(HOME, 1);
    cloud.with_disk(HOME, |disk| disk.exec("UPDATE nodes SET state = x'ff' WHERE node = '2'", vec![])).unwrap();
    assert!(cloud.ask(long()).unwrap_err().message().contains("damaged"));
    assert_eq!(format(&cloud, HOME), 1);
}
