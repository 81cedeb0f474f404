use edgeflake::ErrorCode::{InvalidArgument, InvalidLayout};
use edgeflake::{Generator, Id, Layout};

use crate::{T, refused};

fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}

#[test]
fn presets_never_change() {
    let texts: Vec<_> = Layout::presets().map(|name| format!("{name} {}", layout(name))).collect();
    assert_eq!(
        texts,
        [
            "default epoch=2024-01-01T00:00:00Z,tick=1ms,time:41,datacenter:5,machine:5,sequence:12",
            "snowid epoch=2024-01-01T00:00:00Z,tick=1ms,time:42,node:10,sequence:12",
            "safe53 epoch=2024-01-01T00:00:00Z,tick=1ms,time:41,node:4,sequence:8",
            "twitter epoch=2010-11-04T01:42:54.657Z,tick=1ms,time:41,datacenter:5,worker:5,sequence:12",
            "discord epoch=2015-01-01T00:00:00Z,tick=1ms,time:42,worker:5,process:5,sequence:12",
            "instagram epoch=2011-08-24T21:07:01.721Z,tick=1ms,time:41,shard:13,sequence:10",
            "mastodon epoch=1970-01-01T00:00:00Z,tick=1ms,time:48,sequence:16",
            "sonyflake epoch=2014-09-01T00:00:00Z,tick=10ms,time:39,sequence:8,machine:16",
            "sonyflake2 epoch=2025-01-01T00:00:00Z,tick=10ms,time:39,sequence:8,machine:16",
            "tsid epoch=2020-01-01T00:00:00Z,tick=1ms,time:42,node:10,sequence:12",
            "linkedin epoch=1970-01-01T00:00:00Z,tick=1ms,time:41,rest:22",
            "tiktok epoch=1970-01-01T00:00:00Z,tick=1s,time:32,rest:32",
        ]
    );
}

#[test]
fn layouts_are_the_same_when_their_bits_are() {
    assert_eq!(layout("default"), layout(" SnowID "));
    assert_eq!(layout("default"), layout("Time:41, a:3, b:7, SEQUENCE:12, Epoch = 1704067200000"));
    assert_ne!(layout("default"), layout("tsid"));
    assert_ne!(layout("default"), layout("epoch=2024-01-01,time:41,sequence:12,node:10"));
}

#[test]
fn bad_text_says_what_is_wrong() {
    for (text, words) in [
        ("", "unknown layout"),
        ("discrod", "discord"),
        ("time:41,sequence:12", "no epoch"),
        ("epoch=soon,time:41", "ISO date"),
        ("epoch=2023-02-29,time:41", "ISO date"),
        ("epoch=0,tick=0ms,time:41", "tick"),
        ("epoch=0,tick=1h,time:41", "tick"),
        ("epoch=0,node:10,time:41", "first field must be time"),
        ("epoch=0,time:42,node:11,sequence:12", "65 bits"),
        ("epoch=0,time:54", "1 to 53"),
        ("epoch=0,time:41,node:0", "1 to 53"),
        ("epoch=0,time:4,a:30,b:30", "at most 53"),
        ("epoch=0,time:41,a:1,a:1", "repeats"),
        ("epoch=0,time:41,__proto__:1", "name"),
        (&"a:1,".repeat(300), "1024"),
    ] {
        refused(text.parse::<Layout>(), InvalidLayout, words);
    }
}

#[test]
fn a_node_must_fit_and_a_layout_without_a_sequence_only_decodes() {
    refused(Generator::new(1024), InvalidArgument, "0 to 1023");
    refused(Generator::builder(1).layout(layout("mastodon")).build(), InvalidArgument, "0 to 0");
    refused(Generator::builder(0).layout(layout("tiktok")).build(), InvalidLayout, "only decodes");
    refused(Layout::default().node(&[("datacenter", 32), ("machine", 0)]), InvalidArgument, "0 to 31");
    refused(Layout::default().node(&[("datacenter", 1)]), InvalidArgument, "lacks machine");
    refused(Layout::default().node(&[("worker", 1)]), InvalidArgument, "worker");
}

#[test]
fn bounds_are_cut_to_the_layouts_life() {
    let layout = Layout::default();
    assert_eq!(layout.bounds(0, u64::MAX).unwrap(), Id::new(0)..=Id::new(i64::MAX as u64));
    refused(layout.bounds(0, layout.epoch_unix_ms()), InvalidArgument, "before the layout's epoch");
    refused(layout.bounds(T, T), InvalidArgument, "after its start");
}

#[test]
fn decodes_as_the_snowid_crate_does() {
    for node_bits in [6, 10, 16] {
        let config = snowid::SnowIDConfig::builder().node_bits(node_bits).unwrap().build();
        let theirs = snowid::SnowID::with_config(57, config).unwrap();
        let ours = layout(&format!("epoch=2024-01-01,time:42,node:{node_bits},sequence:{}", 22 - node_bits));
        let minted = Generator::builder(57).layout(ours.clone()).clock(|| T).build().unwrap().try_batch(64).unwrap();
        for id in (0..5000).map(|_| Id::new(theirs.generate())).chain(minted) {
            let (decoded, (ms, node, sequence)) = (ours.decode(id), theirs.extract.decompose(id.get()));
            assert_eq!(decoded.unix_ms() - ours.epoch_unix_ms(), ms);
            assert_eq!((decoded.node(), decoded.sequence()), (node.into(), sequence.into()));
            assert_eq!(edgeflake::base62::encode_unpadded(id).as_str(), snowid::base62::encode(id.get()));
        }
    }
}
