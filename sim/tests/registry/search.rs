use std::collections::BTreeSet;

use edgeflake::lease::{Ask, Lease};
use edgeflake::service::messages::{HOME, node_name};

use crate::{Cloud, TICK, assert_apart, long, overlap};

fn standing(cloud: &Cloud, follows: Option<&Lease>) -> Lease {
    cloud.ask(Ask { follows: follows.cloned(), ..long() }).unwrap().standing.unwrap()
}

#[test]
fn a_node_that_has_started_needs_no_other_object() {
    let mut cloud = Cloud::new("7", 1);
    cloud.serve();
    assert_eq!(cloud.called.take(), [node_name(7), HOME.into()]);
    cloud.down = vec![HOME.into()];
    cloud.serve();
    assert_eq!(cloud.called.take(), [node_name(7)]);
}

#[test]
fn a_renewal_goes_to_its_own_node_unless_that_is_down_or_has_left_the_pool() {
    let mut cloud = Cloud::new("0-31", 1);
    let lease = standing(&cloud, None);
    assert!((0..20).all(|_| standing(&cloud, Some(&lease)).node == lease.node));
    cloud.down = vec![node_name(lease.node)];
    assert_ne!(standing(&cloud, Some(&lease)).node, lease.node);
    assert_eq!(standing(cloud.deploy("32", &[]), Some(&lease)).node, 32);
}

#[test]
fn large_batches_use_the_whole_pool_before_one_is_refused() {
    let cloud = Cloud::new("0-7", 1);
    let batch = Ask { count: 1_000_000, standing: 0, ..long() };
    let grants: Vec<_> = std::iter::from_fn(|| cloud.ask(batch.clone()).ok()).collect();
    assert_apart(&grants);
    let bursts: Vec<_> = grants.iter().filter_map(|grant| grant.batch.as_ref()).collect();
    let at_once: BTreeSet<_> = bursts.iter().filter(|it| it.ticks.start == TICK).map(|it| it.node).collect();
    assert_eq!((at_once.len(), bursts.len()), (8, 8 * 12), "each node is booked for 3 s");
    assert!(cloud.ask(batch).unwrap_err().message().contains("booked"));
}

#[test]
fn a_holder_whose_ids_are_far_ahead_is_led_to_the_node_that_gave_them() {
    let mut cloud = Cloud::new("5", 1);
    cloud.unix_ms += 3_600_000;
    cloud.serve();
    cloud.unix_ms -= 3_600_000;
    let ask = Ask { count: 100_000, standing: 0, from_tick: TICK + 3_600_000, from_node: Some(5), ..long() };
    assert_eq!(cloud.deploy("0-1023", &[]).ask(ask).unwrap().batch.unwrap().node, 5);
    assert_eq!(cloud.called.take()[1..], [HOME.into(), node_name(5)], "after one node at random");
}

#[test]
fn a_search_of_a_great_pool_that_is_down_is_short() {
    let mut cloud = Cloud::new("0-1023", 1);
    cloud.down = (0..1024).map(node_name).collect();
    assert!(cloud.ask(long()).unwrap_err().message().contains("it is down"));
    assert_eq!(cloud.called.take().len(), 11);
}

#[test]
fn two_registries_on_one_pool_seldom_overlap() {
    let leases = |seed| {
        let cloud = Cloud::new("992-1023", seed);
        [(); 4].map(|()| standing(&cloud, None))
    };
    let collide = |seed: &u64| {
        let (ours, theirs) = (leases(2 * seed), leases(2 * seed + 1));
        ours.iter().any(|a| theirs.iter().any(|b| overlap(a, b)))
    };
    let collisions = (0..1000).filter(collide).count();
    println!("{collisions} of 1,000 seeds");
    assert!((1..10).contains(&collisions), "{collisions} of 1,000");
}
