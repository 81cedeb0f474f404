import { describeLayout } from "../../js/src/inspect/layouts.js";
import { call } from "../../js/src/inspect/runtime.js";
import { byId } from "./dom.js";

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
  }),
);
const CUSTOM = "custom";

export const FORMATS: string[] = call((wasm) => wasm.format_names());
export const PRESETS = FORMATS.slice(0, FORMATS.indexOf("ulid"));

export const formatLabel = (format: string) => LABELS.get(format) ?? (format.includes("=") ? "Custom layout" : format);

export const formatOptions = (formats: string[]) => formats.map((format) => new Option(formatLabel(format), format));

/** A list of formats whose last choice opens a field for layout text. The empty value is that of a first choice, if any. */
export class FormatPicker {
  readonly #select: HTMLSelectElement;
  readonly #text: HTMLInputElement;

  constructor(selectId: string, textId: string, options: HTMLOptionElement[], onChange: () => void) {
    this.#select = byId(selectId);
    this.#text = byId(textId);
    this.#select.append(...options, new Option("Custom layout…", CUSTOM));
    this.#text.value = describeLayout("default").text;
    this.#select.addEventListener("change", () => {
      this.#showText();
      onChange();
    });
    this.#text.addEventListener("input", onChange);
  }

  get value(): string {
    return this.#select.value === CUSTOM ? this.#text.value : this.#select.value;
  }

  set value(format: string) {
    const listed = format !== CUSTOM && [...this.#select.options].some(({ value }) => value === format);
    this.#select.value = listed ? format : CUSTOM;
    if (!listed) this.#text.value = format;
    this.#showText();
  }

  #showText(): void {
    byId(`${this.#text.id}-field`).hidden = this.#select.value !== CUSTOM;
  }
}
