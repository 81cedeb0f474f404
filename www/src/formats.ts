import { describeLayout } from "../../js/src/inspect/layouts.js";
import { call } from "../../js/src/inspect/runtime.js";
import { byId, told } from "./dom.js";

const LABELS = new Map(
  Object.entries({
    default: "Edgeflake default",
    snowid: "SnowID",
    safe53: "Edgeflake safe53",
    twitter: "X (Twitter)",
    discord: "Discord",
    instagram: "Instagram",
    mastodon: "Mastodon",
    sonyflake: "Sonyflake",
    sonyflake2: "Sonyflake 2",
    tsid: "TSID",
    linkedin: "LinkedIn",
    tiktok: "TikTok",
    ulid: "ULID",
    uuid: "UUID",
    objectid: "MongoDB ObjectId",
    ksuid: "KSUID",
    tid: "Bluesky TID",
    typeid: "TypeID",
    xid: "xid",
    cuid: "CUID",
    pushid: "Firebase push ID",
  }),
);
const CUSTOM = "custom";

const NAMES: string[] = call((wasm) => wasm.format_names());
const PRESETS = NAMES.slice(0, NAMES.indexOf("ulid"));

/** The preset's name, or the text as readings give it. */
function nameOf(layout: string): string | undefined {
  try {
    const { text } = describeLayout(layout);
    return PRESETS.find((preset) => describeLayout(preset).text === text) ?? text;
  } catch {
    return undefined;
  }
}

/** The layout of the Worker that serves this page. */
export const OWN_LAYOUT = nameOf(told("layout"));
/** What the lists offer. */
export const LAYOUTS = OWN_LAYOUT && !PRESETS.includes(OWN_LAYOUT) ? [OWN_LAYOUT, ...PRESETS] : PRESETS;
export const FORMATS = [...new Set([...LAYOUTS, ...NAMES])];

/** The choice in a list that means the same as this layout. */
export function listedAs(layout: string): string | undefined {
  const name = nameOf(layout);
  return LAYOUTS.find((listed) => listed === name);
}

export function formatLabel(format: string): string {
  return (
    LABELS.get(format) ??
    (format === OWN_LAYOUT ? "This Worker's layout" : format.includes("=") ? "Custom layout" : format)
  );
}

export const formatOptions = (formats: string[]) => formats.map((format) => new Option(formatLabel(format), format));

/** A list of formats whose last choice opens a field for layout text. The empty value is that of a first choice, if any. */
export class FormatPicker {
  readonly #select: HTMLSelectElement;
  readonly #text: HTMLInputElement;

  constructor(selectId: string, textId: string, options: HTMLOptionElement[], onChange: () => void) {
    this.#select = byId(selectId);
    this.#text = byId(textId);
    this.#select.append(...options, new Option("Custom layout…", CUSTOM));
    this.#text.value = describeLayout(OWN_LAYOUT ?? "default").text;
    this.#select.addEventListener("change", () => {
      this.#showText();
      onChange();
    });
    this.#text.addEventListener("input", onChange);
  }

  get isCustom(): boolean {
    return this.#select.value === CUSTOM;
  }

  get value(): string {
    return this.isCustom ? this.#text.value : this.#select.value;
  }

  set value(format: string) {
    const listed = format !== CUSTOM && [...this.#select.options].some(({ value }) => value === format);
    if (listed) this.#select.value = format;
    else this.setText(format);
    this.#showText();
  }

  setText(text: string): void {
    this.#select.value = CUSTOM;
    this.#text.value = text;
    this.#showText();
  }

  #showText(): void {
    byId(`${this.#text.id}-field`).hidden = !this.isCustom;
  }
}
