import { EdgeflakeError } from "../../../js/src/error.js";
import { open, type Screen, save } from "../address.js";
import { copy, toast } from "../clipboard.js";
import { button, byId, type Child, counted, fill, h, notice, refusal } from "../dom.js";
import { FORMATS, FormatPicker, formatLabel, formatOptions, OWN_LAYOUT } from "../formats.js";
import { setZone, zone, zonePicker } from "../time.js";
import { detail } from "./detail.js";
import { exportButtons } from "./downloads.js";
import { EXAMPLES } from "./examples.js";
import { listing } from "./listing.js";
import { leftOut } from "./remarks.js";
import { type Scanned, scan } from "./scan.js";
import { Source } from "./source.js";
import { type Controls, picksOf, viewOf } from "./view.js";

/** Chat and mail programs cut longer links short. */
const MAX_LINK_LENGTH = 8000;

const fitsLink = (text: string) =>
  text.length <= MAX_LINK_LENGTH && `${new URLSearchParams({ q: text })}`.length <= MAX_LINK_LENGTH;

export function startDecoder(): Screen & { useLayout(layout: string): void } {
  const [results, status] = [byId("results"), byId("status")];
  let running = new AbortController();
  let redraw = () => {};

  const picker = new FormatPicker("format", "custom", [new Option("Detect", ""), ...formatOptions(FORMATS)], changed);
  const source = new Source(changed, (error) => {
    running.abort();
    present("", () => [refusal("That cannot be read.", error)]);
  });

  /** Reads the text again, and keeps the keyboard's place on the choice that was made. */
  const choose = async (choice: string, change: Parameters<Controls["set"]>[0]) => {
    controls.set(change);
    await update();
    results.querySelector<HTMLElement>(`${choice} [aria-pressed="true"]`)?.focus({ preventScroll: true });
  };
  const controls: Controls = {
    view: viewOf(),
    set(change) {
      Object.assign(controls.view, change);
      record();
    },
    readAllAs: (format) => choose(".guesses", { prefer: format, picks: "" }),
    pick(index, format) {
      const picks = [...picksOf(controls.view).set(index, format)];
      choose(".choices", { picks: picks.map((pick) => pick.join(":")).join(" ") });
    },
  };

  /** Returns the address. It holds the text only if that fits a link. */
  function record(): string {
    const { text } = source;
    const format = picker.isCustom ? picker.value : picker.value || undefined;
    if (text === "" || !fitsLink(text)) return save("decode", { format });
    const view = Object.entries(controls.view).filter(([, value]) => value !== "");
    return save("decode", { q: text, zone, format, ...Object.fromEntries(view) });
  }

  function present(summary: string, draw: () => Child[]): void {
    redraw = () => fill(results, ...draw());
    redraw();
    status.textContent = summary;
    status.classList.remove("busy");
    byId("welcome").hidden = results.hasChildNodes();
  }

  function changed(): void {
    controls.view = viewOf();
    record();
    update();
  }

  async function update(): Promise<void> {
    running.abort();
    running = new AbortController();
    const { text } = source;
    const { signal } = running;
    byId("clear").hidden = byId("share").hidden = text === "";
    const onProgress = (share: number) => {
      status.classList.add("busy");
      status.textContent = `Reading… ${Math.floor(share * 10) * 10}%`;
    };
    try {
      if (picker.isCustom && picker.value.trim() === "") {
        throw new EdgeflakeError("INVALID_LAYOUT", "the layout text is empty; type one, or set the layout to Detect");
      }
      const [format, pick] = [picker.value || undefined, controls.view.prefer || undefined];
      const scanned = await scan(text, {
        format,
        prefer: OWN_LAYOUT,
        pick,
        picks: picksOf(controls.view),
        signal,
        onProgress,
      });
      if (!scanned || signal.aborted) return;
      if (!/\S/.test(text)) return present("", () => []);
      present(counted(scanned.entries.length, "result", "results"), drawing(scanned));
    } catch (error) {
      present("", () => [refusal("That layout cannot be used.", error)]);
    }
  }

  function drawing(scanned: Scanned): () => Child[] {
    const { entries } = scanned;
    if (entries.length > 1) {
      const draw = listing(scanned, controls);
      return () => [draw()];
    }
    const others = leftOut(scanned);
    if (entries.length === 1) {
      const exports =
        entries[0].readings.length > 0 &&
        h(
          "div",
          "toolbar",
          exportButtons(scanned, () => [0]),
        );
      return () => [h("div", "card", detail(scanned, 0, controls), exports), ...others];
    }
    const advice = picker.value
      ? `Nothing here reads as ${formatLabel(picker.value)}. Set the layout to Detect to look for every kind.`
      : "Most IDs have 17 to 19 digits. For a shorter one, pick its layout. Times, prices and hashes are left alone.";
    return () => [notice("info", "No IDs found.", advice), ...others];
  }

  zonePicker(byId("zone"), () => {
    record();
    redraw();
  });
  byId("share").addEventListener("click", () => {
    if (fitsLink(source.text)) copy("link", record());
    else toast("This is too much text for a link. Export the results, and share the file.");
  });
  byId("clear").addEventListener("click", () => {
    source.set("");
    source.focus();
  });
  for (const [label, text] of EXAMPLES) {
    const load = () => {
      picker.value = "";
      source.set(text());
    };
    byId("examples").append(button("chip", load, label));
  }
  // Text may have been typed before the script ran.
  changed();

  return {
    title: document.title,
    restore(state) {
      picker.value = state.get("format") ?? "";
      if (state.get("format") === "") picker.setText("");
      setZone(state.get("zone"));
      // A text too long for the address is still the one that it stands for.
      if (state.has("q") || fitsLink(source.text)) source.set(state.get("q") ?? "");
      controls.view = viewOf(state);
      record();
      update();
    },
    enter() {
      if (source.text === "" && document.activeElement === document.body && matchMedia("(hover: hover)").matches)
        source.focus();
    },
    useLayout(layout) {
      picker.value = layout;
      changed();
      open("decode");
      scrollTo(0, 0);
      source.focus();
    },
  };
}
