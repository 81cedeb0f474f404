// What the text holds beyond its list of IDs: repeats, nodes, and what was left out.

import { linesText, type Repeat } from "../../../js/src/inspect/summary.js";
import { button, type Child, count, counted, h, notice } from "../dom.js";
import { exportPassed } from "./downloads.js";
import { nodeCounts } from "./filters.js";
import { identityOf, type Scanned } from "./scan.js";
import type { Controls, View } from "./view.js";

const REPEATS_SHOWN = 5;
const LINES_SHOWN = 8;
const MOST_NODES_OPEN = 12;
const PASSED_PER_STEP = 100;

/** The IDs that repeat under each key. The key with the fewest leads: users recur in any log, but an order should not. */
function repeatsByKey({ entries, keys, repeats }: Scanned): [key: string, repeats: Set<Repeat>][] {
  const [byKey, seen] = [new Map<string, Set<Repeat>>(), new Set<string>()];
  for (const [index, key] of keys.names.entries()) {
    const repeat = repeats.get(identityOf(entries[index]) ?? "");
    if (!repeat) continue;
    // An ID that recurs under another key may stand only once under this one.
    if (seen.has(`${key} ${repeat.id}`)) byKey.set(key, (byKey.get(key) ?? new Set<Repeat>()).add(repeat));
    seen.add(`${key} ${repeat.id}`);
  }
  return [...byKey].sort(([, a], [, b]) => a.size - b.size);
}

export function repeatsRemark(scanned: Scanned, filter: (change: Partial<View>) => void): HTMLElement {
  const { repeats, counts } = scanned;
  const caveat = counts.damaged > 0 ? " Damaged IDs cannot be compared." : "";
  if (repeats.size === 0) return h("p", "repeats muted", `No ID repeats.${caveat}`);
  const byKey = repeatsByKey(scanned).slice(0, REPEATS_SHOWN);
  const lists = [...byKey.map(([, found]) => found), repeats.values()];
  const first = new Set(lists.flatMap((found) => [...found].slice(0, REPEATS_SHOWN)));
  const items = [...first].slice(0, REPEATS_SHOWN).map((repeat) => {
    const where = ` occurs ${count(repeat.count)} times, on ${linesText(repeat, LINES_SHOWN)}`;
    return h("li", "", h("span", "mono", repeat.id), where);
  });
  if (repeats.size > items.length) items.push(h("li", "", `and ${count(repeats.size - items.length)} more`));
  const chip = (key: string, label: string) =>
    button("chip", () => filter({ only: "repeated", key, sort: "id" }), label);
  const ofKeys = byKey.length > 1 ? byKey.map(([key, { size }]) => chip(key, `${key}: ${count(size)}`)) : [];
  const chips = h("div", "chips", chip("", "Show the repeats"), ...ofKeys);
  const title = h("strong", "", `${counted(repeats.size, "ID repeats", "IDs repeat")}.`);
  return h("div", "repeats notice info", h("div", "", title, caveat, h("ul", "", ...items)), chips);
}

export function nodesRemark(scanned: Scanned, filter: (change: Partial<View>) => void): Child {
  const nodes = nodeCounts(scanned);
  if (nodes.length === 0) return false;
  const total = scanned.counts.nodes.length;
  const title = `IDs on each of ${scanned.counts.hasMoreNodes ? "more than " : ""}${count(total)} nodes`;
  const element = h("details", "nodes", h("summary", "", total === 1 ? "All on one node" : title));
  const fill = () => {
    const chips = nodes.map(([node, label, ids]) =>
      button("chip", () => filter({ node }), `${label} `, h("strong", "", count(ids))),
    );
    element.append(h("div", "chips", ...chips, total > nodes.length && h("span", "", "and others")));
  };
  element.open = nodes.length <= MOST_NODES_OPEN && nodes[0][2] > 2;
  if (element.open) fill();
  else element.addEventListener("toggle", fill, { once: true });
  return element;
}

/** The short links and the long numbers that are not among the entries. */
export function leftOut({ shortLinks, passed, passedCount, unsupported }: Scanned, controls: Controls): Child[] {
  const links = `${counted(shortLinks, "short link is", "short links are")} not listed.`;
  const list = h("ol", "");
  const showMore = () => {
    for (const { input, line, reason } of passed.slice(list.children.length, list.children.length + PASSED_PER_STEP)) {
      const number = h("span", "mono", input.length > 60 ? `${input.slice(0, 60)}…` : input);
      list.append(h("li", "", h("span", "muted", `line ${count(line)}`), number, h("span", "muted", reason)));
    }
    more.hidden = list.children.length === passed.length;
  };
  const more = button("", showMore, "Show more");
  const advice = h("p", "muted", "If they are IDs, pick their layout above, or paste them without their key or head.");
  const actions = h(
    "div",
    "actions",
    more,
    button("", () => exportPassed(passed), "Export these numbers"),
  );
  const title = h("summary", "", `${counted(passedCount, "long number was", "long numbers were")} passed over`);
  const numbers = h("details", "passed", title, advice, list, actions);
  showMore();
  const isAnyway = controls.view.anyway !== "";
  const toggle = button("chip", () => controls.readAnyway(!isAnyway), isAnyway ? "Undo" : "Read them anyway");
  const why = isAnyway
    ? "Numbers that nothing speaks for are read too, so their dates may be false."
    : `${counted(unsupported, "number has", "numbers have")} no date, since nothing shows a platform or layout.`;
  return [
    (isAnyway || unsupported > 0) && h("div", "chips anyway", h("span", "", why), toggle),
    shortLinks > 0 && notice("info", links, "A short link holds no ID until it is opened."),
    passedCount > 0 && numbers,
  ];
}
