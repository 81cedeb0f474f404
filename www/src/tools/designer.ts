// A layout as a form and as text, each following the other, and what the layout can do.

import { capacity, describeLayout, type LayoutFacts } from "../../../js/src/inspect/layouts.js";
import { type Screen, save } from "../address.js";
import { bitBar, hues } from "../bits.js";
import { copy } from "../clipboard.js";
import { button, byId, type Child, fill, h, notice, refusal, stats } from "../dom.js";
import { formatOptions, LAYOUTS, listedAs, OWN_LAYOUT } from "../formats.js";
import { duration, presentUnixMs } from "../time.js";
import { startEpochFinder, withEpoch } from "./epoch.js";

const MAX_FIELDS = 64;
const LONGEST_USUAL_TICK_MS = 1000;

export function startDesigner(decodeWith: (layout: string) => void, findRangeWith: (layout: string) => void): Screen {
  const [epoch, tick, text] = ["epoch", "tick", "text"].map((name) => byId<HTMLInputElement>(`designer-${name}`));
  const [rows, add, preset] = [
    byId("designer-fields"),
    byId("designer-add"),
    byId<HTMLSelectElement>("designer-preset"),
  ];
  const fields = () => [...rows.children].map((row) => [...row.querySelectorAll("input")].map(({ value }) => value));
  const finder = startEpochFinder({
    layout: () => text.value,
    useEpoch(found) {
      text.value = withEpoch(text.value, found);
      fromText();
    },
    usePreset: load,
  });
  const actions = [
    button("", () => copy("layout", text.value), "Copy"),
    button("", () => findRangeWith(text.value), "Find a range with it"),
    button("primary", () => decodeWith(text.value), "Decode with it"),
  ];

  function fieldRow(name: string, bits: number | string): HTMLElement {
    const isTime = name === "time";
    const nameInput = Object.assign(h("input", ""), {
      value: name,
      readOnly: isTime,
      ariaLabel: "Field name",
      spellcheck: false,
    });
    const bitsInput = Object.assign(h("input", ""), { type: "number", min: "1", max: "53", value: `${bits}` });
    const remove = () => {
      row.remove();
      add.focus();
      fromForm();
    };
    const row = h("div", "", nameInput, bitsInput, !isTime && button("quiet", remove, "×"));
    return row;
  }

  /** Shows what the text's layout can do, and returns that unless the layout is wrong. */
  function evaluate(): LayoutFacts | undefined {
    save("designer", { layout: text.value, id: finder.id.value || undefined, time: finder.time.value || undefined });
    finder.update();
    preset.value = listedAs(text.value) ?? "";
    let facts: LayoutFacts | undefined;
    try {
      facts = describeLayout(text.value);
      const bar = bitBar(facts.fields.map(([name, bits]) => ({ name, binary: "1".repeat(bits) })));
      fill(byId("designer-result"), bar, bitsUsed(facts), stats(capacity(facts)), ...cautions(text.value, facts));
    } catch (error) {
      fill(byId("designer-result"), refusal("Not a layout yet.", error));
    }
    for (const action of actions) action.disabled = !facts;
    return facts;
  }

  function labelRows(): void {
    const names = fields().map(([name]) => name);
    for (const [index, hue] of hues(names).entries()) {
      const row = rows.children[index];
      row.className = hue;
      row.children[1].ariaLabel = `Bits of ${names[index]}`;
      row.children[2]?.setAttribute("aria-label", `Remove ${names[index]}`);
    }
  }

  function fromForm(): void {
    text.value = [`epoch=${epoch.value}`, `tick=${tick.value}ms`, ...fields().map((field) => field.join(":"))].join(
      ",",
    );
    labelRows();
    evaluate();
  }

  /** The form follows even a text that is no layout yet, as far as it has the parts of one. */
  function fromText(): void {
    const parts = (evaluate()?.text ?? text.value).split(",").map((part) => part.trim());
    const setting = (name: string) => parts.find((part) => part.startsWith(`${name}=`))?.slice(name.length + 1);
    const [, ticks = "1", unit] = /^(\d*)(m?s)?/.exec(setting("tick") ?? "1ms") ?? [];
    epoch.value = setting("epoch") ?? "";
    tick.value = unit === "s" ? `${ticks}000` : ticks;
    const named = parts.filter((part) => /^[^=]*:\d*$/.test(part)).map((part) => part.split(":"));
    if (named[0]?.[0] === "time") fill(rows, ...named.slice(0, MAX_FIELDS).map(([name, bits]) => fieldRow(name, bits)));
    labelRows();
  }

  function load(layout: string): void {
    text.value = describeLayout(layout).text;
    fromText();
  }

  preset.append(...formatOptions(LAYOUTS), Object.assign(new Option("Your own", ""), { disabled: true }));
  preset.addEventListener("change", () => load(preset.value));
  for (const element of [epoch, tick, rows]) element.addEventListener("input", fromForm);
  text.addEventListener("input", fromText);
  add.addEventListener("click", () => {
    const names = fields().map(([name]) => name);
    const row = fieldRow(
      ["region", "shard", "worker"].find((name) => !names.includes(name)) ?? `field${names.length}`,
      1,
    );
    rows.insertBefore(row, rows.children[names.indexOf("sequence")] ?? null);
    row.querySelector("input")?.select();
    fromForm();
  });
  byId("epoch-form").addEventListener("input", evaluate);
  byId("designer-actions").append(...actions);
  load(OWN_LAYOUT ?? "default");

  return {
    title: "Design a layout: Edgeflake",
    restore(state) {
      [finder.id.value, finder.time.value] = [state.get("id") ?? "", state.get("time") ?? ""];
      text.value = state.get("layout") ?? text.value;
      fromText();
    },
  };
}

function bitsUsed({ fields }: LayoutFacts): HTMLElement {
  const total = fields.reduce((sum, [, bits]) => sum + bits, 0);
  const why = "The top bit is never set, so that every ID stays positive in a signed 64-bit column.";
  if (total < 64) return h("p", "muted", `${total} of 64 bits are used. ${why}`);
  const effect = `So ${fields[0][1]} bits of time last no longer than ${fields[0][1] - 1}.`;
  return notice("info", "All 64 bits are used.", `${why} ${effect} For more years, take a bit from another field.`);
}

/** What is allowed, and is most likely a slip. */
function cautions(text: string, { epochUnixMs, endUnixMs, tickMs }: LayoutFacts): Child[] {
  const number = /epoch\s*=\s*([1-9]\d{0,10})\s*(,|$)/i.exec(text)?.[1];
  const meant = number?.length === 4 ? `the year, write ${number}-01-01` : `Unix seconds, write ${number}000`;
  const wait = `A generator that fills a tick, or restarts, waits up to ${duration(tickMs)}, and IDs tell no finer time.`;
  return [
    number && notice("warn", "The epoch is in 1970.", `A number counts milliseconds. If you mean ${meant}.`),
    tickMs > LONGEST_USUAL_TICK_MS && notice("warn", "A long tick.", wait),
    endUnixMs <= presentUnixMs() &&
      notice("warn", "Already expired.", "Give time more bits, or a longer tick or a later epoch."),
    epochUnixMs > presentUnixMs() && notice("warn", "Not begun.", "No ID can be made before the epoch."),
  ];
}
