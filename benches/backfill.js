// A million rows of seven years, in no order, 10,000 of them on one timestamp.

import { backfill } from "edgeflake";
import { elapsedMs, figure, table } from "./lib/measure.js";

const [FROM, TO] = [Date.UTC(2019, 0, 1), Date.UTC(2026, 0, 1)];
const layout = "epoch=2015-01-01,time:41,datacenter:5,machine:5,sequence:12";

const times = new Float64Array(1e6).map((_, row) => (row % 100 ? FROM + Math.random() * (TO - FROM) : FROM));
const ids = new BigUint64Array(times.length);
const ms = elapsedMs(() => {
  const old = backfill({ layout, node: 900 });
  for (let row = 0; row < times.length; row++) ids[row] = old.at(times[row]);
});
const peakMb = (process.resourceUsage().maxRSS * 1024) / 1e6;
const duplicates = ids.sort().filter((id, index) => index > 0 && id === ids[index - 1]).length;
table(
  "Backfilling",
  ["rows", "ms", "peak memory of the process, MB", "duplicates"],
  [[figure(times.length), figure(ms), figure(peakMb), duplicates]],
);
