use edgeflake::ErrorCode::InvalidArgument;
use edgeflake::{Id, Layout, shard};

use crate::{T, refused};

#[test]
fn it_gives_the_manuals_vectors() {
    let rows = include_str!("../../docs/storing-ids.md").lines().filter_map(|line| {
        line.strip_prefix('|')?.split_terminator('|').map(|cell| cell.trim().parse().ok()).collect::<Option<Vec<u64>>>()
    });
    let rows: Vec<_> = rows.collect();
    assert!(rows.len() >= 5);
    for row in rows {
        assert_eq!(shard(Id::new(row[0]), row[1] as u32), Ok(row[2] as u32));
    }
    refused(shard(Id::new(1), 0), InvalidArgument, "at least 1");
}

#[test]
fn shards_fill_evenly_at_any_rate_in_any_layout() {
    for name in ["default", "safe53", "sonyflake", "instagram"] {
        let layout: Layout = name.parse().unwrap();
        for (gap_ms, ids_a_tick) in [(10, 1), (1000, 1), (1024, 1), (3_600_000, 1), (10, 3), (10, 256)] {
            let id = |nth: u64| layout.compose(T + nth / ids_a_tick * gap_ms, 7, nth % ids_a_tick).unwrap();
            for count in [2, 3, 4, 10, 16] {
                let mut rows = vec![0; count as usize];
                (0..2000 * u64::from(count)).for_each(|nth| rows[shard(id(nth), count).unwrap() as usize] += 1);
                assert!(rows.iter().all(|rows| (1800..2200).contains(rows)), "{name}, {gap_ms} ms: {rows:?}");
            }
        }
    }
}
