// Where the text comes from: typing, a paste, or a file that is picked or dropped.

import { EdgeflakeError } from "../../../js/src/error.js";
import { checkSize, checkTextSize, decodeFile, isWorkbook, refuseBinaryText } from "../../../js/src/inspect/files.js";
import { open } from "../address.js";
import { byId, count } from "../dom.js";
import { workbookText } from "./workbook.js";

/** A browser takes seconds to lay out a long text in a text area, so a longer one is held aside. */
const MAX_SHOWN_LENGTH = 50_000;

export class Source {
  readonly #area = byId<HTMLTextAreaElement>("text");
  readonly #label = byId("attachment");
  readonly #onChange: () => void;
  readonly #onRefusal: (error: unknown) => void;
  #held: string | undefined;
  #version = 0;

  constructor(onChange: () => void, onRefusal: (error: unknown) => void) {
    this.#onChange = onChange;
    this.#onRefusal = onRefusal;
    const [area, file] = [this.#area, byId<HTMLInputElement>("file")];
    const insert = (event: Event, added: string) => {
      event.preventDefault();
      this.set(area.value.slice(0, area.selectionStart) + added + area.value.slice(area.selectionEnd));
    };
    area.addEventListener("beforeinput", (event) => {
      const added = event.data ?? "";
      // Chromium inserts an input method's text line by line, in quadratic time.
      const hasManyLines = event.inputType === "insertText" && added.split("\n", 20).length === 20;
      if (added.length > MAX_SHOWN_LENGTH || hasManyLines) insert(event, added);
    });
    area.addEventListener("input", () => this.#hold(undefined, ""));
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (event.target instanceof HTMLInputElement || area.closest("[hidden]")) return;
      if (!text) this.#read(event.clipboardData?.files);
      else if (event.target !== area) this.set(text);
      else if (text.length > MAX_SHOWN_LENGTH) insert(event, text);
    });
    byId("open").addEventListener("click", () => file.click());
    file.addEventListener("change", async () => {
      await this.#read(file.files);
      // Picking the same file again must count as a change.
      file.value = "";
    });
    this.#acceptDrops();
  }

  get text(): string {
    return this.#held ?? this.#area.value;
  }

  focus(): void {
    this.#area.focus();
  }

  set(text: string, name = "Pasted text"): void {
    try {
      checkTextSize(text);
      refuseBinaryText(text);
    } catch (error) {
      this.#onRefusal(error);
      return;
    }
    const isLong = text.length > MAX_SHOWN_LENGTH;
    this.#area.value = isLong ? "" : text;
    this.#hold(isLong ? text : undefined, `${name}, ${count(text.length)} characters. Type or paste to replace it.`);
  }

  #hold(text: string | undefined, label: string): void {
    this.#version++;
    this.#held = text;
    this.#label.hidden = text === undefined;
    this.#label.textContent = label;
    this.#onChange();
  }

  async #read(list: FileList | null | undefined): Promise<void> {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    const version = ++this.#version;
    try {
      checkSize(files.reduce((sum, { size }) => sum + size, 0));
      const texts = await Promise.all(files.map(textOf));
      const [text, names] = [texts.join("\n"), files.map(({ name }) => name).join(", ")];
      if (!/\S/.test(text)) throw new EdgeflakeError("INVALID_ARGUMENT", `the file is empty: ${names}`);
      if (version === this.#version) this.set(text, names);
    } catch (error) {
      this.#onRefusal(error);
    }
  }

  #acceptDrops(): void {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
    const highlight = (on: boolean) => document.body.classList.toggle("dropping", on);
    document.addEventListener("dragover", (event) => {
      if (highlight(hasFiles(event))) event.preventDefault();
    });
    document.addEventListener("dragleave", () => highlight(false));
    document.addEventListener("drop", (event) => {
      highlight(false);
      if (!hasFiles(event)) return;
      event.preventDefault();
      if (this.#area.closest("[hidden]")) open("decode");
      this.#read(event.dataTransfer?.files);
    });
  }
}

async function textOf(file: File): Promise<string> {
  const buffer = await file.arrayBuffer().catch(() => {
    throw new EdgeflakeError(
      "INVALID_ARGUMENT",
      `the browser cannot read ${file.name}; if it is a folder, pick a file in it`,
    );
  });
  const bytes = new Uint8Array(buffer);
  return isWorkbook(bytes) ? workbookText(bytes) : decodeFile(bytes);
}
