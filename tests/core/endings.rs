//! Every call ends. Generators with a clock of their own share no cursor, so these drive the parts beneath them.

use edgeflake::ErrorCode::{ClockRollback, ClockStalled, Unavailable};
use edgeflake::machine::{Claim, Deadline, Minter, Options, Reach, Rules};
use edgeflake::{Error, Layout, OnRollback};
use proptest::prelude::*;

use crate::{T, refused, seeded};

const DAY_MS: u64 = 86_400_000;
const YEAR_MS: u64 = 365 * DAY_MS;

/// Several generators on one node, in virtual time.
struct Node {
    layout: Layout,
    cursor: Vec<u64>,
    now_unix_ms: u64,
}

impl Node {
    fn new(rollback_bits: u32) -> Self {
        let layout = format!("epoch=0,time:50,rollback:{rollback_bits},sequence:2").parse().unwrap();
        Self { layout, cursor: vec![0; 1 + (4 << rollback_bits)], now_unix_ms: T }
    }

    fn generator(&self, options: Options, after_unix_ms: Option<u64>) -> Minter {
        let after = after_unix_ms.map(|unix_ms| self.layout.compose(unix_ms, 0, 0).unwrap());
        Minter::private(Rules::new(&self.layout, 0, Options { after, ..options }).unwrap())
    }

    fn claim(&mut self, generator: &Minter, count: u64, reach: Reach) -> Result<Claim, Error> {
        generator.load(&self.cursor);
        let claim = generator.claim(None, &|| self.now_unix_ms, count, reach);
        generator.save(&mut self.cursor);
        claim
    }

    /// A call that waits, as a host makes it. The clock moves by `pace` for each millisecond that passes.
    fn call(&mut self, generator: &Minter, count: u64, blocking: bool, pace: u64) -> Result<Vec<u64>, Error> {
        let (mut deadline, mut waited_ms) = (Deadline::new(blocking), 0);
        loop {
            let pause_ms = match self.claim(generator, count, Reach::Allowed)? {
                Claim::Ids(run) => return Ok(run.collect()),
                Claim::Wait(wait) => deadline.pause_ms(generator.rules(), wait, waited_ms)?.max(1),
            };
            (waited_ms, self.now_unix_ms) = (waited_ms + pause_ms, self.now_unix_ms + pause_ms * pace);
            assert!(waited_ms <= if blocking { 61_000 } else { DAY_MS + 1000 }, "the wait never ends");
        }
    }
}

fn mode(on_rollback: OnRollback) -> Options {
    Options { on_rollback, ..Options::default() }
}

#[test]
fn a_flip_that_finds_every_value_ahead_of_the_clock_is_refused() {
    let mut node = Node::new(1);
    let (a, b) = (node.generator(mode(OnRollback::Flip), Some(T)), node.generator(mode(OnRollback::Flip), None));
    assert!(matches!(node.claim(&a, 1, Reach::ThisTick), Ok(Claim::Wait(_))));
    node.now_unix_ms = T - 5;
    node.call(&b, 1, true, 1).unwrap();
    node.now_unix_ms = T;
    assert!(matches!(node.claim(&a, 1, Reach::ThisTick), Ok(Claim::Wait(_))));
    node.now_unix_ms = T - 2;
    assert_eq!(refused(node.call(&b, 1, true, 1), ClockRollback, "2 ms").retry_after_ms(), Some(2));
    node.now_unix_ms = T;
    node.call(&b, 1, true, 1).unwrap();
}

#[test]
fn no_tolerance_of_rollbacks_waits_for_a_node_that_is_years_ahead() {
    let mut node = Node::new(1);
    let leading = node.generator(Options { max_lead_ms: u64::MAX, ..Options::default() }, Some(T + 3 * YEAR_MS));
    node.call(&leading, 1, true, 1).unwrap();
    let patient = node.generator(Options { max_rollback_ms: u64::MAX, ..Options::default() }, None);
    for blocking in [true, false] {
        refused(node.call(&patient, 1, blocking, 1), Unavailable, "taken for the next");
        assert_eq!(node.now_unix_ms, T);
    }
}

fn options() -> impl Strategy<Value = (Options, Option<i64>)> {
    let others = prop::sample::select(&[OnRollback::Continue, OnRollback::Wait, OnRollback::Error][..]);
    let modes = prop_oneof![2 => Just(OnRollback::Flip), 1 => others];
    let span = || prop_oneof![Just(0), 1..20_u64, Just(10_000), Just(u64::MAX)];
    let after_ms = prop::option::of(prop_oneof![4 => 2..6_i64, 1 => Just(YEAR_MS as i64)]);
    (modes, prop_oneof![Just(0), span()], prop_oneof![Just(10_000), span()], after_ms).prop_map(
        |(on_rollback, max_lead_ms, max_rollback_ms, after_ms)| {
            (Options { on_rollback, max_lead_ms, max_rollback_ms, after: None }, after_ms)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, ..seeded() })]

    #[test]
    fn every_call_ends_and_repeats_nothing(
        rollback_bits in 1..=2_u32,
        generators in prop::collection::vec(options(), 1..5),
        calls in prop::collection::vec(
            (any::<prop::sample::Index>(), prop_oneof![20 => -3..6_i64, 1 => Just(YEAR_MS as i64)], 1..9_u64, 0..4_u8, 0..2_u64),
            1..30,
        ),
    ) {
        let (mut node, mut all) = (Node::new(rollback_bits), Vec::new());
        let generators: Vec<_> = generators
            .into_iter()
            .map(|(options, after_ms)| node.generator(options, after_ms.map(|ms| T.saturating_add_signed(ms))))
            .collect();
        for (which, offset_ms, count, kind, pace) in calls {
            node.now_unix_ms = T.saturating_add_signed(offset_ms);
            let outcome = match kind {
                0 | 1 => node.call(which.get(&generators), count, kind == 0, pace),
                _ => node.claim(which.get(&generators), count, Reach::ThisTick).map(|claim| match claim {
                    Claim::Ids(run) => run.collect(),
                    Claim::Wait(_) => Vec::new(),
                }),
            };
            match outcome {
                Ok(ids) => all.extend(ids),
                Err(error) => prop_assert!([ClockRollback, ClockStalled, Unavailable].contains(&error.code()), "{error}"),
            }
        }
        all.sort_unstable();
        prop_assert!(all.is_sorted_by(|a, b| a < b));
    }
}
