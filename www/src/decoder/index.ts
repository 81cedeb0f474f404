import { copy, toast } from "../clipboard.js";
import { button, byId, count, fill, h, notice, refusal } from "../dom.js";
import { FORMATS, FormatPicker, formatLabel, formatOptions } from "../formats.js";
import { setZone, zone, zonePicker } from "../time.js";
import { detail } from "./detail.js";
import { EXAMPLES } from "./examples.js";
import { listing } from "./listing.js";
import { type Scanned, scan } from "./scan.js";
import { Source } from "./source.js";

/** Chat and mail programs cut longer links short. */
const MAX_LINK_LENGTH = 8000;

export interface Decoder {
  /** Opens the decoder, with the paste of a share link if the fragment holds one. */
  show(fragment: URLSearchParams): void;
  useLayout(layout: string): void;
}

export function startDecoder(): Decoder {
  const [results, status] = [byId("results"), byId("status")];
  let running = new AbortController();
  let preferred: string | undefined;
  let redraw = () => {};

  const picker = new FormatPicker("format", "custom", [new Option("Detect", ""), ...formatOptions(FORMATS)], changed);
  const source = new Source(changed, (error) => {
    running.abort();
    present("", () => refusal("That cannot be read.", error));
  });

  function present(summary: string, draw: () => HTMLElement | undefined): void {
    redraw = () => fill(results, draw());
    redraw();
    status.textContent = summary;
    status.classList.remove("busy");
    byId("welcome").hidden = results.hasChildNodes();
  }

  function changed(): void {
    preferred = undefined;
    // The address must not go on showing a paste that is no longer the one on the page.
    if (location.hash.includes("=")) history.replaceState(null, "", "#decode");
    update();
  }

  async function update(): Promise<void> {
    running.abort();
    running = new AbortController();
    const { text } = source;
    byId("clear").hidden = byId("share").hidden = text === "";
    const onProgress = (share: number) => {
      status.classList.add("busy");
      status.textContent = `Reading… ${Math.floor(share * 10) * 10}%`;
    };
    try {
      const scanned = await scan(text, {
        format: picker.value || undefined,
        preferred,
        signal: running.signal,
        onProgress,
      });
      if (!scanned) return;
      if (!/\S/.test(text)) return present("", () => undefined);
      const { length } = scanned.entries;
      present(`${count(length)} ${length === 1 ? "result" : "results"}`, view(scanned));
    } catch (error) {
      present("", () => refusal("That layout cannot be used.", error));
    }
  }

  function view(scanned: Scanned): () => HTMLElement {
    const { entries } = scanned;
    const prefer = async (format: string) => {
      preferred = format;
      await update();
      results.querySelector<HTMLElement>('.chips [aria-pressed="true"]')?.focus();
    };
    if (entries.length > 1) return listing(scanned, preferred, prefer);
    if (entries.length === 1) return () => h("div", "card", detail(entries[0], true));
    const advice = picker.value
      ? `Nothing here reads as ${formatLabel(picker.value)}. Set the layout to Detect to look for every kind.`
      : "Most IDs have 17 to 19 digits. For a shorter one, pick its layout. Times, prices and hashes are left alone.";
    return () => notice("info", "No IDs found.", advice);
  }

  function share(): void {
    const fragment = new URLSearchParams({ q: source.text.slice(0, MAX_LINK_LENGTH), zone });
    if (picker.value) fragment.set("format", picker.value);
    if (preferred) fragment.set("prefer", preferred);
    if (`${fragment}`.length > MAX_LINK_LENGTH) {
      toast("This is too much text for a link. Export the results, and share the file.");
      return;
    }
    history.replaceState(null, "", `#${fragment}`);
    copy("link", location.href);
  }

  zonePicker(byId("zone"), () => redraw());
  byId("share").addEventListener("click", share);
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
  // Text may have been typed, or restored by the browser, before the script ran.
  update();

  return {
    show(fragment) {
      const text = fragment.get("q");
      if (text === null) {
        if (document.activeElement === document.body && matchMedia("(hover: hover)").matches) source.focus();
        return;
      }
      picker.value = fragment.get("format") ?? "";
      setZone(fragment.get("zone"));
      source.set(text);
      history.replaceState(null, "", `#${fragment}`);
      preferred = fragment.get("prefer") ?? undefined;
      if (preferred) update();
    },
    useLayout(layout) {
      picker.value = layout;
      location.hash = "decode";
      changed();
    },
  };
}
