use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use edgeflake::ErrorCode::{InvalidArgument, InvalidLayout, LayoutExhausted};
use edgeflake::{Backfill, Clock, Generator, Id, Layout, SystemClock, is_id};
use proptest::prelude::*;

use crate::{refused, seeded};

fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}

#[test]
fn is_id_takes_one_spelling() {
    assert!(["1", "9223372036854775807"].into_iter().all(is_id));
    assert!(!["", "0", "01", "+1", " 1", "1.0", "9223372036854775808", "99999999999999999999"].into_iter().any(is_id));
}

#[test]
fn what_does_not_fit_is_refused() {
    let (default, may_2019) = (Layout::default(), 1_557_126_489_000);
    refused(default.compose(may_2019, 0, 0), InvalidArgument, "epoch=2019-01-01T00:00:00Z,tick=1ms,time:41,datacenter");
    refused(default.compose(default.end_unix_ms(), 0, 0), InvalidArgument, "after the layout's end");
    refused(default.compose(default.epoch_unix_ms(), 1024, 0), InvalidArgument, "node must be from 0 to 1023");
    refused(default.compose(default.epoch_unix_ms(), 0, 4096), InvalidArgument, "sequence must be from 0 to 4095");

    let soon = SystemClock::new().unix_ms() + 60_000;
    refused(Backfill::new(default.clone(), 901).unwrap().at(soon), InvalidArgument, "in the future");
    refused(Backfill::new(layout("tiktok"), 1), InvalidLayout, "only decodes");
    Generator::new(902).unwrap();
    refused(Backfill::new(default, 902), InvalidArgument, "a generator of this process has node 902");
    refused(Generator::new(901), InvalidArgument, "a backfill of this process has node 901");

    let mut tiny = Backfill::new(layout("epoch=0,time:1,node:1,sequence:1"), 1).unwrap();
    assert_eq!([1, 1].map(|unix_ms| tiny.at(unix_ms).unwrap().get()), [6, 7]);
    refused(tiny.at(1), LayoutExhausted, "no IDs from");
}

#[test]
fn backfills_of_one_node_go_on_from_one_another_in_any_thread() {
    let fill = |name| {
        let mut old = Backfill::new(layout(name), 903).unwrap();
        (0..500).map(|nth| old.at(1_750_000_000_000 + nth % 7).unwrap()).collect::<Vec<_>>()
    };
    let lists = std::thread::scope(|scope| {
        ["default", "default", "snowid"].map(|name| scope.spawn(move || fill(name))).map(|run| run.join().unwrap())
    });
    assert_eq!(lists.concat().into_iter().collect::<HashSet<_>>().len(), 1500);
}

/// A layout whose nodes this process has not used. Such layouts differ only in their epoch, so they mint the same bits.
fn fresh_layout() -> Layout {
    static EPOCH_UNIX_MS: AtomicU64 = AtomicU64::new(0);
    layout(&format!("epoch={},tick=10ms,time:30,sequence:2,node:2", EPOCH_UNIX_MS.fetch_add(1, Relaxed)))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn compose_is_the_inverse_of_decode(bits in 0..1_u64 << 63, name in prop::sample::select(&["default", "sonyflake", "tiktok"][..])) {
        let layout = layout(name);
        let decoded = layout.decode(Id::new(bits));
        prop_assert_eq!(layout.compose(decoded.unix_ms(), decoded.node(), decoded.sequence()), Ok(Id::new(bits)));
    }

    #[test]
    fn each_row_gets_the_first_free_id_from_its_time_on_and_resuming_changes_nothing(
        times in prop::collection::vec(0..150_u64, 1..200),
        cut: prop::sample::Index,
        node in 0..4_u64,
    ) {
        let layout = fresh_layout();
        let (mut whole, mut used) = (Backfill::new(layout.clone(), node).unwrap(), HashSet::from([Id::new(0)]));
        let mut ids = Vec::new();
        for unix_ms in times.iter().map(|ms| layout.epoch_unix_ms() + ms) {
            let mut candidates = (0..).map(|nth| layout.compose(unix_ms + nth / 4 * 10, node, nth % 4).unwrap());
            ids.push(candidates.find(|id| used.insert(*id)).unwrap());
            prop_assert_eq!(whole.at(unix_ms).ok(), ids.last().copied());
        }
        let cut = cut.index(times.len());
        let of_another_node = layout.compose(layout.epoch_unix_ms(), node ^ 1, 3).unwrap();
        let taken = ids[..cut].iter().rev().copied().chain([of_another_node]);
        let later = fresh_layout();
        let mut resumed = Backfill::new(later.clone(), node).unwrap().taken(taken);
        let rest: Vec<_> = times[cut..].iter().map(|ms| resumed.at(later.epoch_unix_ms() + ms).unwrap()).collect();
        prop_assert_eq!(rest, &ids[cut..]);
    }
}
