//! On the real clock. Generators of a process share a node's cursor, so each test has nodes of its own.

use std::time::Duration;

use edgeflake::{Clock, Generator, Id, Layout, SystemClock};

use crate::rising;

#[test]
fn ten_million_calls_rise_fit_a_signed_column_and_never_lead() {
    let generator = Generator::new(1).unwrap();
    let ids: Vec<_> = (0..10_000_000).map(|_| generator.next_id().unwrap()).collect();
    let last = ids[ids.len() - 1];
    assert!(rising(&ids) && ids[0].get() > 0 && last.get() < 1 << 63);
    assert!(generator.layout().decode(last).unix_ms() <= SystemClock::new().unix_ms());
}

#[test]
fn eight_threads_on_one_generator_never_meet() {
    for (node, lead) in [(2, Duration::ZERO), (3, Duration::MAX)] {
        let generator = Generator::builder(node).max_lead(lead).build().unwrap();
        let mint = |nth: usize| match nth % 1000 {
            0 => generator.batch(25).unwrap(),
            _ => vec![generator.next_id().unwrap()],
        };
        let lists: Vec<Vec<Id>> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..8).map(|_| scope.spawn(|| (0..125_000).flat_map(mint).collect())).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        assert!(lists.iter().all(|ids| rising(ids)));
        let mut all = lists.concat();
        all.sort_unstable();
        assert!(all.len() > 1_000_000 && rising(&all));
    }
}

#[test]
fn a_generator_made_for_each_call_goes_on_from_the_last_under_any_name_for_its_layout() {
    let shorter = "epoch=2024-01-01,time:40,node:10,sequence:12";
    let layouts: [Layout; 3] = ["default", "snowid", shorter].map(|name| name.parse().unwrap());
    let mint = |nth: usize| Generator::builder(4).layout(layouts[nth % 3].clone()).build().unwrap().next_id().unwrap();
    assert!(rising(&(0..20_000).map(mint).collect::<Vec<_>>()));
}

#[test]
fn datacenter_and_machine_survive_a_round_trip() {
    let layout = Layout::default();
    let generator = Generator::new(layout.node(&[("machine", 23), ("datacenter", 7)]).unwrap()).unwrap();
    let decoded = layout.decode(generator.next_id().unwrap());
    assert_eq!((decoded.field("datacenter"), decoded.field("machine"), decoded.node()), (Some(7), Some(23), 247));
}

#[test]
fn two_machines_never_collide() {
    let mint = |node| Generator::builder(node).max_lead(Duration::MAX).clock(|| crate::T).build()?.batch(100_000);
    let mut all = [mint(246).unwrap(), mint(247).unwrap()].concat();
    all.sort_unstable();
    assert!(rising(&all));
}
