import { isoTime } from "../src/inspect/export.js";
import { capacity, describeLayout } from "../src/inspect/layouts.js";
import type { Command } from "./command.js";
import { print } from "./output.js";

export const layoutCommand: Command = {
  usage: "layout L",
  summary: "Check a layout, and show its fields, capacity and expiry.",
  help: `
  L   a preset such as discord, or text such as epoch=2024-01-01,tick=1ms,time:41,node:10,sequence:12
`,
  values: [],
  flags: [],
  words: 1,
  run({ words: [layout] }) {
    const facts = describeLayout(layout);
    const rows = [
      ["Layout", facts.text],
      ["Epoch", `${isoTime(facts.epochUnixMs)} (Unix ms ${facts.epochUnixMs})`],
      ["Bits", facts.fields.map(([name, bits]) => `${name} ${bits}`).join(", ")],
      ...capacity(facts).map(([label, value, note]) => [label, `${value} (${note})`]),
    ];
    return print(rows.map(([label, value]) => `${label.padEnd(14)}${value}\n`).join(""));
  },
};
