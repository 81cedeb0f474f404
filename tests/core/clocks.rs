use std::cell::Cell;
use std::time::Duration;

use edgeflake::ErrorCode::{ClockBeforeEpoch, ClockRollback, ClockStalled, InvalidArgument, LayoutExhausted};
use edgeflake::{Builder, Clock, Error, Generator, Id, Layout, MAX_BATCH, OnRollback};

use crate::{Dial, T, refused, rising};

const FLIPPING: &str = "epoch=2024-01-01,time:41,rollback:1,node:9,sequence:12";

fn on_dial(options: impl FnOnce(Builder) -> Builder) -> (Generator<Dial>, Dial) {
    let dial = Dial::at(T);
    (options(Generator::builder(1)).clock(dial.clone()).build().unwrap(), dial)
}

fn time_of(id: Id) -> u64 {
    Layout::default().decode(id).unix_ms()
}

/// Waits in virtual time, during which the clock runs or stands still.
fn batch_async(ids: &Generator<Dial>, dial: &Dial, count: usize, running: bool) -> Result<Vec<Id>, Error> {
    let sleep = |span: Duration| {
        dial.set(dial.unix_ms() + if running { span.as_millis() as u64 } else { 0 });
        std::future::ready(())
    };
    pollster::block_on(ids.batch_async(count, sleep))
}

#[test]
fn call_4097_of_a_tick_waits_for_the_next() {
    let readings = Cell::new(0);
    let clock = || T + u64::from(readings.replace(readings.get() + 1) > 4100);
    let generator = Generator::builder(1).clock(clock).build().unwrap();
    let ids: Vec<_> = (0..4097).map(|_| generator.next_id().unwrap()).collect();
    assert!(rising(&ids));
    assert_eq!((time_of(ids[4095]), time_of(ids[4096]), generator.stats().waits()), (T, T + 1, 1));
}

#[test]
fn a_batch_reads_the_clock_once() {
    let readings = Cell::new(0);
    let clock = || T + readings.replace(readings.get() + 1);
    let generator = Generator::builder(1).max_lead(Duration::MAX).clock(clock).build().unwrap();
    assert_eq!(readings.get(), 0);
    assert!(rising(&generator.batch(100_000).unwrap()));
    assert_eq!(readings.get(), 1);
}

#[test]
fn a_frozen_clock_ends_every_kind_of_wait() {
    let (ids, dial) = on_dial(|options| options);
    refused(ids.batch(10_000), ClockStalled, "not moving");
    refused(batch_async(&ids, &dial, 1, false), ClockStalled, "not moving");
    assert_eq!((ids.try_next().unwrap(), ids.try_batch(5).unwrap()), (None, vec![]));
    dial.set(T + 1);
    assert_eq!(time_of(ids.next_id().unwrap()), T + 1);
}

#[test]
fn lead_is_bounded_and_is_no_rollback() {
    let (ids, dial) = on_dial(|options| options.max_lead(Duration::from_millis(2)).on_rollback(OnRollback::Error));
    assert_eq!(time_of(ids.batch(3 * 4096).unwrap()[3 * 4096 - 1]), T + 2);
    assert_eq!((ids.stats().lead_ms(), ids.try_next().unwrap()), (2, None));
    assert_eq!(time_of(batch_async(&ids, &dial, 1, true).unwrap()[0]), T + 3);
    assert_eq!(dial.unix_ms(), T + 1);
}

#[test]
fn continue_rises_through_a_rollback_at_one_tick_for_each_tick() {
    let (ids, dial) = on_dial(|options| options);
    let first = ids.next_id().unwrap();
    dial.set(T - 2000);
    let during = batch_async(&ids, &dial, 10 * 4096, true).unwrap();
    assert!(first < during[0] && rising(&during));
    let (logical_ms, elapsed_ms) = (time_of(during[during.len() - 1]) - T, dial.unix_ms() - (T - 2000));
    assert!(logical_ms == 10 && (9..=10).contains(&elapsed_ms), "{logical_ms} ms in {elapsed_ms}");
    dial.set(T + 5);
    assert!(ids.next_id().unwrap() > during[during.len() - 1]);
    dial.set(T + 100);
    assert_eq!(time_of(ids.next_id().unwrap()), T + 100);
}

#[test]
fn wait_blocks_for_at_most_a_second_but_an_async_call_sits_it_out() {
    let (ids, dial) = on_dial(|options| options.on_rollback(OnRollback::Wait));
    let first = ids.next_id().unwrap();
    dial.set(T - 2000);
    assert_eq!(refused(ids.next_id(), ClockRollback, "2000 ms").retry_after_ms(), Some(2000));
    assert_eq!(batch_async(&ids, &dial, 1, true).unwrap()[0].get(), first.get() + 1);
    assert_eq!(dial.unix_ms(), T);
}

#[test]
fn error_refuses_and_leaves_the_state_untouched() {
    let (ids, dial) = on_dial(|options| options.on_rollback(OnRollback::Error));
    let first = ids.next_id().unwrap();
    dial.set(T - 1);
    refused(ids.next_id(), ClockRollback, "1 ms");
    dial.set(T);
    assert_eq!(ids.next_id().unwrap().get(), first.get() + 1);
}

#[test]
fn flip_follows_the_clock_and_refuses_to_reenter_used_time() {
    let (ids, dial) = on_dial(|options| options.layout(FLIPPING.parse().unwrap()).on_rollback(OnRollback::Flip));
    let mint_at = |unix_ms| {
        dial.set(unix_ms);
        ids.next_id().map(|id| ids.layout().decode(id)).map(|id| (id.unix_ms(), id.field("rollback").unwrap()))
    };
    assert_eq!((mint_at(T), mint_at(T - 500)), (Ok((T, 0)), Ok((T - 500, 1))));
    refused(mint_at(T - 600), ClockRollback, "went back");
    assert_eq!((mint_at(T + 900), mint_at(T + 800)), (Ok((T + 900, 1)), Ok((T + 800, 0))));
    refused(Generator::builder(1).on_rollback(OnRollback::Flip).build(), InvalidArgument, "rollback field");
}

#[test]
fn a_step_past_the_limit_is_refused_in_every_mode() {
    for mode in [OnRollback::Continue, OnRollback::Wait, OnRollback::Error, OnRollback::Flip] {
        let (ids, dial) = on_dial(|options| options.layout(FLIPPING.parse().unwrap()).on_rollback(mode));
        ids.next_id().unwrap();
        dial.set(T - 10_001);
        assert_eq!(refused(ids.next_id(), ClockRollback, "10001").retry_after_ms(), Some(10_001));
    }
}

#[test]
fn after_skips_its_whole_tick_and_suspects_a_wrong_epoch() {
    let (earlier, _) = on_dial(|options| options.max_lead(Duration::MAX));
    let after = earlier.batch(5 * 4096 + 1).unwrap().pop().unwrap();
    let (ids, dial) = on_dial(|options| options.after(after));
    assert_eq!(time_of(batch_async(&ids, &dial, 1, true).unwrap()[0]), T + 6);

    let of_twitter = "twitter".parse::<Layout>().unwrap().bounds(T, T + 1).unwrap().into_inner().0;
    refused(on_dial(|options| options.after(of_twitter)).0.next_id(), ClockRollback, "epoch");
}

#[test]
fn the_clock_must_lie_within_the_layouts_life() {
    let dial = Dial::at(0);
    let ids = Generator::builder(1).max_lead(Duration::MAX).clock(dial.clone()).build().unwrap();
    refused(ids.next_id(), ClockBeforeEpoch, "2024-01-01");
    dial.set(u64::MAX);
    refused(ids.next_id(), LayoutExhausted, "2093-09-06");
    dial.set(T);
    assert_eq!(time_of(ids.next_id().unwrap()), T);
    dial.set(ids.layout().end_unix_ms() - 1);
    assert!(ids.batch(4096).unwrap()[4095].get() < 1 << 63);
    refused(ids.next_id(), LayoutExhausted, "2093-09-06");
}

#[test]
fn a_batch_past_the_limit_consumes_nothing() {
    let (ids, _) = on_dial(|options| options);
    refused(ids.batch(MAX_BATCH + 1), InvalidArgument, "10000000");
    refused(ids.try_batch(usize::MAX), InvalidArgument, "10000000");
    assert_eq!(ids.try_batch(5000).unwrap().len(), 4096);
}

#[test]
fn the_system_clock_agrees_with_the_standard_library() {
    use edgeflake::{Clock, SystemClock};
    let standard = || std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    let readings = [standard(), SystemClock::new().unix_ms(), standard()];
    assert!(readings.is_sorted(), "{readings:?}");
}
