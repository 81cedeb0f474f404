// The epoch of an unknown layout, from one ID whose time is known.

import { isoTime } from "../../../js/src/inspect/export.js";
import { describeLayout, inferEpoch } from "../../../js/src/inspect/layouts.js";
import { copyList } from "../clipboard.js";
import { button, byId, type Child, fill, h, refusal } from "../dom.js";
import { formatLabel, listedAs } from "../formats.js";
import { duration } from "../time.js";
import { knownTime } from "./known-time.js";

/** A value as it is copied out of JSON or a spreadsheet, without the marks around it. */
const unquoted = (text: string) => text.replace(/^[\s"'`“”‘’]+|[\s"'`“”‘’,;]+$/g, "");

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
    const [idText, timeText] = [unquoted(id.value), unquoted(time.value)];
    if (idText === "" || timeText === "") return [];
    const layout = withEpoch(designer.layout(), "0");
    const [knownUnixMs, precisionMs] = knownTime(timeText);
    const { unixMs, preset } = inferEpoch(layout, idText, knownUnixMs, precisionMs);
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
    const margin = `give or take ${duration(Math.max(precisionMs, describeLayout(layout).tickMs))}`;
    const verdict =
      likelyUnixMs === exactUnixMs
        ? `That is the result, ${margin}.`
        : `That is a guess: the usual epoch nearest to the result, ${isoTime(exactUnixMs)} ${margin}.`;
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
  const text = listedAs(layout) ? describeLayout(layout).text : layout;
  return [`epoch=${epoch}`, ...text.split(",").filter((part) => !/^\s*epoch\s*=/i.test(part))].join(",");
}
