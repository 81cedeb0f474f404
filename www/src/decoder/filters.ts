// The search box and the filters above the table.

import { commonestFirst } from "../../../js/src/inspect/summary.js";
import { count, h } from "../dom.js";
import { formatLabel } from "../formats.js";
import { SHOWN_ONLY } from "./order.js";
import type { Scanned } from "./scan.js";
import type { Controls } from "./view.js";

/** As many as the default layout has nodes. */
const MOST_LISTED = 1024;

export type NodeCount = [value: string, label: string, ids: number];

/** The busiest first. */
export function nodeCounts({ counts }: Scanned): NodeCount[] {
  const isMixed = counts.nodes.some(([format]) => format !== counts.nodes[0][0]);
  const all = counts.nodes.map(([format, node, ids]): NodeCount => {
    const label = node.replaceAll(" ", ", ").replaceAll("=", " ");
    return [`${format} ${node}`, isMixed ? `${formatLabel(format)}: ${label}` : label, ids];
  });
  return all.sort((a, b) => b[2] - a[2]).slice(0, MOST_LISTED);
}

/** Returns the bar, and a function that makes it follow the view. */
export function filters(scanned: Scanned, controls: Controls, onChange: () => void): [HTMLElement, () => void] {
  const field = (
    key: "find" | "only" | "key" | "kind" | "node",
    label: string,
    input: HTMLInputElement | HTMLSelectElement,
  ) => {
    input.id = `filter-${key}`;
    input.addEventListener(key === "find" ? "input" : "change", () => {
      controls.set({ [key]: input.value, page: "" });
      onChange();
    });
    const element = h("div", "field", Object.assign(h("label", "", label), { htmlFor: input.id }), input);
    return { key, input, element };
  };
  const select = (all: string, options: string[][]) =>
    h("select", "", new Option(all, ""), ...options.map(([value, label]) => new Option(label, value)));

  const formats = commonestFirst(scanned.counts.formats).map(([name, ids]) => [
    name,
    `${formatLabel(name)} (${count(ids)})`,
  ]);
  const keys = commonestFirst(scanned.keys.counts)
    .slice(0, MOST_LISTED)
    .map(([name, ids]) => [name, `${name} (${count(ids)})`]);
  const nodes = nodeCounts(scanned).map(([value, label, ids]) => [value, `${label} (${count(ids)})`]);
  const search = Object.assign(h("input", "mono"), { type: "search", autocomplete: "off", spellcheck: false });
  const fields = [
    field("find", "Search for an ID or key", search),
    field(
      "only",
      "Show",
      select(
        "All",
        Object.entries(SHOWN_ONLY).map(([value, [label]]) => [value, label]),
      ),
    ),
    field("key", "Key or role", select("Any", keys)),
    field("kind", "Of format", select("Any", formats)),
    field("node", "On node", select("Any", nodes)),
  ];
  const follow = () => {
    for (const { key, input } of fields) {
      input.value = controls.view[key];
      // A filter for what these results lack would hide them all, with no sign of why.
      if (input.value !== controls.view[key]) {
        input.value = "";
        controls.set({ [key]: "" });
      }
    }
  };
  follow();
  return [h("div", "filters", ...fields.map(({ element }) => element)), follow];
}
