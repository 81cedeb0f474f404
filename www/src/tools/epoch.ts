// The epoch of an unknown layout, from one ID whose time is known.

import { invalid } from "../../../js/src/arguments.js";
import { isoTime } from "../../../js/src/inspect/export.js";
import { describeLayout, inferEpoch, parseIsoTime } from "../../../js/src/inspect/layouts.js";
import { copyList } from "../clipboard.js";
import { button, byId, type Child, fill, h, refusal } from "../dom.js";
import { formatLabel, presetOf } from "../formats.js";

const DAY_MS = 86_400_000;

/** A time as people and logs write it, and how far from it the true one can be. */
function knownTime(text: string): [unixMs: number, precisionMs: number] {
  const [, whole, fraction = ""] = /^(\d{9,10})(?:\.(\d+))?$/.exec(text) ?? [];
  const fractionMs = (digits: string) => 10 ** Math.max(0, 3 - digits.length);
  if (whole) return [Number(whole + fraction.padEnd(3, "0").slice(0, 3)), fractionMs(fraction)];
  if (/^\d{12,14}$/.test(text)) return [Number(text), 1];
  const iso = text
    .replace(/ ?(UTC|GMT)(?=[+-]|$)/i, "")
    .replace(/ (?=[+-]\d|Z$)/, "")
    .replace(",", ".");
  const unixMs = parseIsoTime(iso);
  if (unixMs === undefined)
    throw invalid("the time", "like 2025-03-04 10:15:30 +0100, or in Unix seconds or milliseconds", text);
  const [clock, seconds, digits = ""] = /[T ]\d\d:\d\d(:\d\d(?:\.(\d+))?)?/i.exec(iso) ?? [];
  if (!clock) return [unixMs + DAY_MS / 2, DAY_MS / 2];
  return [unixMs, seconds ? fractionMs(digits) : 60_000];
}

export interface EpochFinder {
  id: HTMLInputElement;
  time: HTMLInputElement;
  /** Works the epoch out again. */
  update(): void;
}

interface Designer {
  layout(): string;
  useEpoch(epoch: string): void;
  usePreset(preset: string): void;
}

export function startEpochFinder(designer: Designer): EpochFinder {
  const [id, time] = [byId<HTMLInputElement>("epoch-id"), byId<HTMLInputElement>("epoch-time")];
  const chip = (label: string, use: () => void) => {
    const adopt = () => {
      use();
      byId("designer-epoch").focus();
    };
    return button("chip", adopt, label);
  };

  function answer(): Child[] {
    const [idText, timeText] = [id.value.trim(), time.value.trim()];
    if (idText === "" || timeText === "") return [];
    const { unixMs, preset } = inferEpoch(withEpoch(designer.layout(), "0"), idText, ...knownTime(timeText));
    const fits = preset && h("span", "", `The ID and its time fit a known layout: ${formatLabel(preset)}.`);
    const known =
      preset &&
      h(
        "div",
        "chips",
        fits,
        chip("Start from that layout", () => designer.usePreset(preset)),
      );
    if (!unixMs) return [known];
    const [exactUnixMs, likelyUnixMs] = unixMs;
    const verdict =
      likelyUnixMs === exactUnixMs
        ? "It is as exact as the time that you gave."
        : `That is the usual epoch nearest to the exact result, ${isoTime(exactUnixMs)}.`;
    const values = copyList([
      ["Epoch", "epoch", isoTime(likelyUnixMs)],
      ["Unix ms", "epoch in Unix ms", `${likelyUnixMs}`],
    ]);
    const use = chip("Use it above", () => designer.useEpoch(isoTime(likelyUnixMs)));
    return [values, h("div", "chips", h("span", "", verdict), use), known];
  }

  function update(): void {
    try {
      fill(byId("epoch-result"), ...answer());
    } catch (error) {
      fill(byId("epoch-result"), refusal("No epoch.", error));
    }
  }

  return { id, time, update };
}

/** The layout with this epoch, whether its own is missing, wrong or fine. */
export function withEpoch(layout: string, epoch: string): string {
  const text = presetOf(layout) ? describeLayout(layout).text : layout;
  return [`epoch=${epoch}`, ...text.split(",").filter((part) => !/^\s*epoch\s*=/i.test(part))].join(",");
}
