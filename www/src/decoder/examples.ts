import { idBounds } from "../../../js/src/inspect/layouts.js";
import { presentUnixMs } from "../time.js";

/** Datacenter 7 and machine 23, in place. */
const NODE_BITS = 247n << 12n;

function log(): string {
  const agesS = [3540, 3533, 3490, 3310, 3302, 3295, 2880, 1260, 1254, 1190, 610, 42];
  const line = (ageS: number, index: number) => {
    const unixMs = presentUnixMs() - ageS * 1000 - ((index * 373) % 1000);
    const id = BigInt(idBounds("default", unixMs, unixMs + 1)[0]) + NODE_BITS + 1n;
    return `INFO ts=${unixMs} order_id=${id + (id % 10n === 0n ? 1n : 0n)} total=$${19 + index * 7}.99`;
  };
  return agesS.map(line).join("\n");
}

export const EXAMPLES: [label: string, text: () => string][] = [
  ["A post on X", () => "https://x.com/example/status/1585841080431321088"],
  ["A Discord link", () => "https://discord.com/channels/81384788765712384/381887113391505410/1187429361290248243"],
  ["A bare number", () => "175928847299117063"],
  ["A UUID", () => "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"],
  ["A log", log],
  [
    "A damaged spreadsheet",
    () => "tweet_id;likes\n1585841080431321088;12\n1519480761749010000;340\n1,34913E+18;7\n20;95",
  ],
];
