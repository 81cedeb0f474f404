use std::collections::HashSet;
use std::time::Duration;

use edgeflake::ErrorCode::{ClockRollback, ClockStalled, Unavailable};
use edgeflake::{Clock, Generator, Id, Layout, OnRollback};
use proptest::prelude::*;

use crate::{Dial, T, rising, seeded};

/// Layouts that can mint at `T`, with their fields in any order after the time.
fn layouts() -> impl Strategy<Value = Layout> {
    let fields = (1..=8, 1..=6, 1..=6, 1..=2).prop_flat_map(|(sequence, a, b, rollback)| {
        Just(vec![("sequence", sequence), ("a", a), ("b", b), ("rollback", rollback)]).prop_shuffle()
    });
    (T / 2..T - 100_000_000, prop_oneof![Just(1), 2..50], 41..=42, fields).prop_map(|(epoch, tick, time, fields)| {
        let rest: String = fields.iter().map(|(name, bits)| format!(",{name}:{bits}")).collect();
        format!("epoch={epoch},tick={tick}ms,time:{time}{rest}").parse().unwrap()
    })
}

/// Steps of the clock, each followed by a call: its count, and whether the clock runs while it waits.
fn histories() -> impl Strategy<Value = Vec<(i64, usize, bool)>> {
    let step = prop_oneof![3 => Just(0), 3 => 1..4_i64, 2 => -60..0_i64, 1 => -15_000..15_000_i64];
    prop::collection::vec((step, prop_oneof![Just(1), 1..600_usize], any::<bool>()), 1..50)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_history_of_the_clock_repeats_an_id(
        layout in layouts(),
        node: u64,
        mode in prop::sample::select(&[OnRollback::Continue, OnRollback::Wait, OnRollback::Error, OnRollback::Flip][..]),
        lead_ms in prop_oneof![Just(0), 1..100_u64, Just(u64::MAX)],
        after_ms in prop::option::of(-100..100_i64),
        history in histories(),
    ) {
        let (node, dial) = (node & layout.max_node(), Dial::at(T));
        let mut builder = Generator::builder(node).layout(layout.clone()).on_rollback(mode).max_lead(Duration::from_millis(lead_ms));
        let after = after_ms.map(|ms| *layout.bounds(T.saturating_add_signed(ms), T + 1000).unwrap().start());
        if let Some(after) = after {
            builder = builder.after(after);
        }
        let generator = builder.clock(dial.clone()).build().unwrap();
        let (mut all, mut ever_behind) = (Vec::new(), after.is_some());

        for (step_ms, count, running) in history {
            dial.set(dial.unix_ms().saturating_add_signed(step_ms));
            ever_behind |= step_ms < 0;
            let sleep = |span: Duration| {
                dial.set(dial.unix_ms() + u64::from(running) * span.as_millis() as u64);
                std::future::ready(())
            };
            match pollster::block_on(generator.batch_async(count, sleep)) {
                Ok(ids) => {
                    prop_assert!(ids.len() == count && rising(&ids));
                    let lead = layout.decode(ids[count - 1]).unix_ms().saturating_sub(dial.unix_ms());
                    prop_assert!(lead <= lead_ms || ever_behind && mode == OnRollback::Continue);
                    all.extend(ids);
                }
                Err(error) => prop_assert!([ClockRollback, ClockStalled, Unavailable].contains(&error.code()), "{error}"),
            }
            if lead_ms == u64::MAX && mode != OnRollback::Wait {
                all.extend(generator.next_id());
            }
            all.extend(generator.try_batch(count / 8).unwrap_or_default());
        }
        prop_assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
        prop_assert!(mode == OnRollback::Flip || rising(&all));
        let floor_ms = after.map_or(0, |after| layout.decode(after).unix_ms());
        let sound = |id: &Id| id.get() < 1 << 63 && layout.decode(*id).node() == node && layout.decode(*id).unix_ms() > floor_ms;
        prop_assert!(all.iter().all(sound));
    }

    #[test]
    fn a_layout_survives_its_text_and_its_fields_hold_every_bit(layout in layouts(), bits: u64) {
        prop_assert_eq!(&layout.to_string().parse::<Layout>().unwrap(), &layout);
        let id = Id::new(bits >> (64 - layout.bits()));
        prop_assert_eq!(layout.decode(id).fields().map(|(field, value)| value << field.shift()).sum::<u64>(), id.get());
    }

    #[test]
    fn bounds_hold_exactly_the_ids_of_the_span(layout in layouts(), from in T..T + 1000, length in 50..1000_u64) {
        let (min, max) = layout.bounds(from, from + length).unwrap().into_inner();
        let inside = |bits: u64| (from..from + length).contains(&layout.decode(Id::new(bits)).unix_ms());
        prop_assert_eq!([min.get() - 1, min.get(), max.get(), max.get() + 1].map(inside), [false, true, true, false]);
    }

    #[test]
    fn no_layout_text_panics(text in "(epoch=|tick=|time:|sequence:|[0-9]{1,21}|[-:,=TZ.+é ]|ms|2024-01-01){0,14}", bits: u64) {
        if let Ok(layout) = text.parse::<Layout>() {
            prop_assert!(layout.decode(Id::new(bits)).unix_ms() >= layout.epoch_unix_ms());
        }
    }
}
