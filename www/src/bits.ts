// The coloured bar of an ID's bits, and its legend.

import { h, styled } from "./dom.js";

export interface Part {
  name: string;
  /** A 0 or 1 for each bit. */
  binary: string;
  value?: string;
  intact?: boolean;
}

const OTHER_HUES = ["amber", "pink", "violet", "cyan"];

/** Time and sequence keep their colours in every layout. */
export function hues(names: string[]): string[] {
  let others = 0;
  const hue = (name: string) => {
    if (/^time(_|$)/.test(name)) return "blue";
    return name === "sequence" || name === "counter" ? "green" : OTHER_HUES[others++ % OTHER_HUES.length];
  };
  return names.map((name) => `hue-${hue(name)}`);
}

export function bitBar(parts: Part[]): HTMLElement {
  const colours = hues(parts.map(({ name }) => name));
  const classes = parts.map(({ intact }, index) => `${colours[index]}${intact === false ? " lost" : ""}`);
  const runs = parts.map(({ binary }, index) => {
    const cells = [...binary].map((bit) => h("i", bit === "1" ? "one" : ""));
    return styled(h("span", classes[index], ...cells), { bits: binary.length });
  });
  const isWide = parts.reduce((sum, { binary }) => sum + binary.length, 0) > 64;
  const bar = h("div", isWide ? "bits dense" : "bits", ...runs);
  bar.role = "img";
  bar.ariaLabel = `Bits: ${parts.map(({ name, binary }) => `${binary.length} of ${name}`).join(", ")}`;

  const legend = parts.map(({ name, binary, value, intact }, index) => {
    const width = `${binary.length} ${binary.length === 1 ? "bit" : "bits"}`;
    const note = value && h("dd", "note", intact === false ? "unreliable" : width);
    const item = h("div", classes[index], h("dt", "", name), h("dd", "mono", value ?? width), note);
    return styled(item, { bits: binary.length });
  });
  const fitsUnder = !isWide && parts.every(({ name, binary }) => name.length <= binary.length * 2);
  return h("div", "anatomy", bar, h("dl", fitsUnder ? "legend aligned" : "legend", ...legend));
}
