// A layout as a form and as text, each following the other, and what the layout can do.

import { capacity, describeLayout, type LayoutFacts } from "../../../js/src/inspect/layouts.js";
import { bitBar, hues } from "../bits.js";
import { copy } from "../clipboard.js";
import { button, byId, fill, h, notice, refusal, stats } from "../dom.js";
import { formatOptions, PRESETS } from "../formats.js";
import { startEpochFinder } from "./epoch.js";

export function startDesigner(decodeWith: (layout: string) => void): void {
  const [epoch, tick, text] = ["epoch", "tick", "text"].map((name) => byId<HTMLInputElement>(`designer-${name}`));
  const [rows, add, preset] = [
    byId("designer-fields"),
    byId("designer-add"),
    byId<HTMLSelectElement>("designer-preset"),
  ];
  const fields = () => [...rows.children].map((row) => [...row.querySelectorAll("input")].map(({ value }) => value));
  const findEpoch = startEpochFinder(
    () => text.value,
    (epochText, layout) => {
      if (layout) load(layout);
      epoch.value = epochText;
      fromForm();
    },
  );

  function fieldRow(name: string, bits: number): HTMLElement {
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
    findEpoch();
    try {
      const facts = describeLayout(text.value);
      const bar = bitBar(facts.fields.map(([name, bits]) => ({ name, binary: "1".repeat(bits) })));
      const expired =
        facts.endUnixMs <= Date.now() &&
        notice("warn", "Already expired.", "Give time more bits, or a longer tick or a later epoch.");
      const early =
        facts.epochUnixMs > Date.now() && notice("warn", "Not begun.", "No ID can be made before the epoch.");
      fill(byId("designer-result"), bar, stats(capacity(facts)), expired, early);
      return facts;
    } catch (error) {
      fill(byId("designer-result"), refusal("Not a layout yet.", error));
      return undefined;
    }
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

  function fromText(): void {
    const facts = evaluate();
    if (!facts) return;
    epoch.value = facts.text.slice("epoch=".length, facts.text.indexOf(","));
    tick.value = `${facts.tickMs}`;
    fill(rows, ...facts.fields.map(([name, bits]) => fieldRow(name, bits)));
    labelRows();
  }

  function load(layout: string): void {
    preset.value = layout;
    text.value = describeLayout(layout).text;
    fromText();
  }

  preset.append(...formatOptions(PRESETS));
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
  byId("designer-actions").append(
    button("", () => copy("layout", text.value), "Copy"),
    button("primary", () => decodeWith(text.value), "Decode with it"),
  );
  load("default");
}
