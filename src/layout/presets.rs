/// Name and layout text. Stored IDs depend on these, so an entry never changes.
pub(super) const PRESETS: [(&str, &str); 12] = [
    ("default", "epoch=1704067200000,time:41,datacenter:5,machine:5,sequence:12"),
    ("snowid", "epoch=1704067200000,time:42,node:10,sequence:12"),
    ("safe53", "epoch=1704067200000,time:41,node:4,sequence:8"),
    ("twitter", "epoch=1288834974657,time:41,datacenter:5,worker:5,sequence:12"),
    ("discord", "epoch=1420070400000,time:42,worker:5,process:5,sequence:12"),
    ("instagram", "epoch=1314220021721,time:41,shard:13,sequence:10"),
    ("mastodon", "epoch=0,time:48,sequence:16"),
    ("sonyflake", "epoch=1409529600000,tick=10ms,time:39,sequence:8,machine:16"),
    ("sonyflake2", "epoch=1735689600000,tick=10ms,time:39,sequence:8,machine:16"),
    ("tsid", "epoch=1577836800000,time:42,node:10,sequence:12"),
    ("linkedin", "epoch=0,time:41,rest:22"),
    ("tiktok", "epoch=0,tick=1s,time:32,rest:32"),
];
