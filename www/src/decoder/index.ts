import { EdgeflakeError } from "../../../js/src/error.js";
import { open, type Screen, save, visit } from "../address.js";
import { copy, toast } from "../clipboard.js";
import { button, byId, type Child, count, counted, fill, h, notice, refusal } from "../dom.js";
import { FORMATS, FormatPicker, formatLabel, formatOptions, listedAs, OWN_LAYOUT } from "../formats.js";
import { setZone, zone } from "../time.js";
import { ZonePicker } from "../zones.js";
import { detail } from "./detail.js";
import { exportButtons } from "./downloads.js";
import { EXAMPLES } from "./examples.js";
import { listing } from "./listing.js";
import { leftOut } from "./remarks.js";
import { type Scanned, scan } from "./scan.js";
import { Source } from "./source.js";
import { type Controls, picksOf, type View, viewOf } from "./view.js";

/** Chat and mail programs cut longer links short. */
const MAX_LINK_LENGTH = 8000;

const PRESSED = '[aria-pressed="true"]';

const fitsLink = (text: string) =>
  text.length <= MAX_LINK_LENGTH && `${new URLSearchParams({ q: text })}`.length <= MAX_LINK_LENGTH;

export function startDecoder(): Screen & { useLayout(layout: string): void } {
  const [results, status] = [byId("results"), byId("status")];
  let running = new AbortController();
  let redraw = () => {};
  /** The last text that was too long for the address, which holds only its length. */
  let longText = "";

  const options = [new Option("Detect", ""), ...formatOptions(FORMATS)];
  const picker = new FormatPicker("format", "custom", options, layoutChosen);
  const zones = new ZonePicker("zone", () => {
    setZone(zones.value);
    record();
    redraw();
  });
  const source = new Source({
    replacing() {
      if (source.text !== "") open("decode");
      // The layout and zone that came with a link belong to its text.
      picker.value = visit.ownFormat;
      showZone(null);
    },
    changed: () => show(viewOf()),
    refused(error) {
      running.abort();
      present("", () => [refusal("That cannot be read.", error)]);
    },
  });

  /** Reads the text again, and keeps the keyboard's place on the choice that was made. */
  const choose = async (choice: string, change: Parameters<Controls["set"]>[0]) => {
    controls.set(change);
    await update();
    results.querySelector<HTMLElement>(choice)?.focus({ preventScroll: true });
  };
  const controls: Controls = {
    view: viewOf(),
    set(change) {
      Object.assign(controls.view, change);
      record();
    },
    readAllAs: (format) => choose(`.guesses ${PRESSED}`, { prefer: format, picks: "" }),
    readAnyway: (isOn) => choose(".anyway button", { anyway: isOn ? "1" : "", picks: "", row: "" }),
    file: () => source.file,
    pick(index, format) {
      const picks = [...picksOf(controls.view).set(index, format)];
      choose(`.choices ${PRESSED}`, { picks: picks.map((pick) => pick.join(":")).join(" ") });
    },
  };

  /** Returns the address. It holds the text only if that fits a link. */
  function record(): string {
    const { text } = source;
    const format = picker.isCustom ? picker.value : picker.value || undefined;
    if (text === "") return save("decode", { format });
    const isLong = !fitsLink(text);
    if (isLong) longText = text;
    const content = isLong ? { omitted: `${text.length}` } : { q: text };
    const view = Object.entries(controls.view).filter(([, value]) => value !== "");
    return save("decode", { ...content, zone, format, ...Object.fromEntries(view) });
  }

  function present(summary: string, draw: () => Child[]): void {
    redraw = () => fill(results, ...draw());
    redraw();
    status.textContent = summary;
    status.classList.remove("busy");
    byId("welcome").hidden = results.hasChildNodes();
  }

  function show(view: View): void {
    controls.view = view;
    record();
    update();
  }

  function showZone(name: string | null): void {
    zones.show(name);
    setZone(zones.value);
  }

  /** The filters and the sort stay. What names single entries or their readings does not. */
  function layoutChosen(): void {
    visit.ownFormat = picker.value;
    show({ ...controls.view, prefer: "", picks: "", page: "", row: "" });
  }

  function explainOmission(length: number): void {
    running.abort();
    const why = `Its ${count(length)} characters are too many for the address, and the page stores nothing.`;
    present("", () => [notice("info", "The text was not kept.", `${why} Open or paste it again.`)]);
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
        ownPicks: [...picksOf(controls.view)],
        guessesAnyway: controls.view.anyway !== "",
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
    const others = leftOut(scanned, controls);
    if (entries.length === 1) {
      const exports =
        entries[0].readings.length > 0 &&
        h(
          "div",
          "toolbar",
          exportButtons(scanned, controls, () => [0]),
        );
      return () => [h("div", "card", detail(scanned, 0, controls), exports), ...others];
    }
    const advice = picker.value
      ? `Nothing here reads as ${formatLabel(picker.value)}. Set the layout to Detect to look for every kind.`
      : "Most IDs have 17 to 19 digits. For a shorter one, pick its layout. Times, prices and hashes are left alone.";
    return () => [notice("info", "No IDs found.", scanned.unsupported > 0 ? "" : advice), ...others];
  }

  byId("share").addEventListener("click", () => {
    if (fitsLink(source.text)) copy("link", record());
    else toast("This is too much text for a link. Export the results, and share the file.");
  });
  byId("clear").addEventListener("click", () => {
    source.replace("");
    source.focus();
  });
  for (const [label, text] of EXAMPLES) {
    const load = () => {
      visit.ownFormat = "";
      source.replace(text());
    };
    byId("examples").append(button("chip", load, label));
  }
  // Text may have been typed before the script ran.
  show(viewOf());

  return {
    title: document.title,
    restore(state) {
      picker.value = state.get("format") ?? "";
      if (state.get("format") === "") picker.setText("");
      showZone(state.get("zone"));
      const omitted = Number(state.get("omitted"));
      const text = state.get("q") ?? (omitted === longText.length ? longText : "");
      // An address with a layout and no text is a bookmark, for whatever is pasted next.
      if (text === "") visit.ownFormat = picker.value;
      source.set(text);
      show(viewOf(state));
      if (text === "" && omitted > 0) explainOmission(omitted);
    },
    enter() {
      if (source.text === "" && document.activeElement === document.body && matchMedia("(hover: hover)").matches)
        source.focus();
    },
    useLayout(layout) {
      picker.value = listedAs(layout) ?? layout;
      layoutChosen();
      open("decode");
      scrollTo(0, 0);
      source.focus();
    },
  };
}
