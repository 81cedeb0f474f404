// The epoch of an unknown layout, from one ID whose time is known.

import { invalid } from "../../../js/src/arguments.js";
import { isoTime } from "../../../js/src/inspect/export.js";
import { inferEpoch, parseIsoTime } from "../../../js/src/inspect/layouts.js";
import { copyList } from "../clipboard.js";
import { button, byId, type Child, fill, h, refusal } from "../dom.js";
import { formatLabel } from "../formats.js";

/** Returns the function that works the epoch out again, for when the layout changes. */
export function startEpochFinder(
  layout: () => string,
  use: (epoch: string, preset: string | null) => void,
): () => void {
  const [id, time] = [byId<HTMLInputElement>("epoch-id"), byId<HTMLInputElement>("epoch-time")];

  function answer(): Child[] {
    const [idText, timeText] = [id.value.trim(), time.value.trim()];
    if (idText === "" || timeText === "") return [];
    const unixMs = /^\d{12,14}$/.test(timeText) ? Number(timeText) : parseIsoTime(timeText);
    if (unixMs === undefined) throw invalid("the time", "like 2025-03-04 10:15:30, or Unix milliseconds", timeText);
    const { exactUnixMs, likelyUnixMs, preset } = inferEpoch(layout(), idText, unixMs);
    let verdict = "It is as exact as the time that you gave.";
    if (likelyUnixMs !== exactUnixMs)
      verdict = `That is the round time nearest to the exact result, ${isoTime(exactUnixMs)}.`;
    if (preset) verdict = `The ID and its time fit a known layout: ${formatLabel(preset)}.`;
    const values = copyList([
      ["Epoch", "epoch", isoTime(likelyUnixMs)],
      ["Unix ms", "epoch in Unix ms", `${likelyUnixMs}`],
    ]);
    const adopt = () => {
      use(isoTime(likelyUnixMs), preset);
      byId("designer-epoch").focus();
    };
    return [values, h("div", "chips", h("span", "", verdict), button("chip", adopt, "Use it above"))];
  }

  function update(): void {
    try {
      fill(byId("epoch-result"), ...answer());
    } catch (error) {
      fill(byId("epoch-result"), refusal("No epoch.", error));
    }
  }

  byId("epoch-form").addEventListener("input", update);
  return update;
}
