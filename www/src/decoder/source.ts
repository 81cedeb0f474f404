// Where the text comes from: typing, a paste, or a file that is picked or dropped.

import { EdgeflakeError } from "../../../js/src/error.js";
import {
  checkSize,
  checkTextSize,
  decodeFile,
  isUtf16,
  isWorkbook,
  refuseBinaryText,
} from "../../../js/src/inspect/files.js";
import { open } from "../address.js";
import { byId, count } from "../dom.js";
import { workbookText } from "./workbook.js";

/** A browser takes seconds to lay out a long text in a text area, so a longer one is held aside. */
const MAX_SHOWN_LENGTH = 50_000;
/** A shorter paste may be the rest of an ID. This is the length of one in base62. */
const SHORTEST_ID_LENGTH = 11;

export interface SourceFile {
  name: string;
  /** Where the text lacks some of its characters, as it does for Windows-1252. */
  bytes: Uint8Array | undefined;
}

interface Listener {
  /** The whole text is about to give way to another. */
  replacing(): void;
  changed(): void;
  refused(error: unknown): void;
}

export class Source {
  file: SourceFile | undefined;
  readonly #area = byId<HTMLTextAreaElement>("text");
  readonly #label = byId("attachment");
  readonly #listener: Listener;
  #held: string | undefined;
  #version = 0;

  constructor(listener: Listener) {
    this.#listener = listener;
    const [area, file] = [this.#area, byId<HTMLInputElement>("file")];
    const isAllSelected = () => area.selectionEnd - area.selectionStart === area.value.length;
    const insert = (event: Event, added: string) => {
      event.preventDefault();
      const text = area.value.slice(0, area.selectionStart) + added + area.value.slice(area.selectionEnd);
      if (isAllSelected()) this.replace(text);
      else if (this.#accepts(text)) this.set(text);
    };
    area.addEventListener("beforeinput", (event) => {
      const added = event.data ?? "";
      // Chromium inserts an input method's text line by line, in quadratic time.
      const hasManyLines = event.inputType === "insertText" && added.split("\n", 20).length === 20;
      if (added.length > MAX_SHOWN_LENGTH || hasManyLines) insert(event, added);
      else if (isAllSelected()) listener.replacing();
    });
    area.addEventListener("input", () => this.#hold(undefined, ""));
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (event.target instanceof HTMLInputElement || area.closest("[hidden]")) return;
      if (!text) this.#read(event.clipboardData?.files);
      else if (event.target !== area) this.replace(text);
      else {
        this.#makeRoomFor(text);
        if (text.length > MAX_SHOWN_LENGTH) insert(event, text);
      }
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

  /** Puts a new text in the place of the present one, unless it cannot be read. */
  replace(text: string, name?: string): void {
    if (!this.#accepts(text)) return;
    this.#listener.replacing();
    this.set(text, name);
  }

  set(text: string, name = "Pasted text"): void {
    const isLong = text.length > MAX_SHOWN_LENGTH;
    this.#area.value = isLong ? "" : text;
    this.#hold(isLong ? text : undefined, `${name}, ${count(text.length)} characters. Type or paste to replace it.`);
  }

  #accepts(text: string): boolean {
    try {
      checkTextSize(text);
      refuseBinaryText(text);
      return true;
    } catch (error) {
      this.#listener.refused(error);
      return false;
    }
  }

  /** Breaks the line where a paste would run into the ID or link beside it. Unlike a new value, this can be undone. */
  #makeRoomFor(pasted: string): void {
    if (pasted.length < SHORTEST_ID_LENGTH) return;
    const area = this.#area;
    const [before, after] = [area.value.slice(0, area.selectionStart), area.value.slice(area.selectionEnd)];
    const wouldJoin = (left: string, right: string) => /\w/.test(left.slice(-1)) && /^\w/.test(right);
    if (wouldJoin(before, pasted)) document.execCommand("insertText", false, "\n");
    if (wouldJoin(pasted, after)) {
      document.execCommand("insertText", false, "\n");
      area.selectionEnd--;
    }
  }

  #hold(text: string | undefined, label: string): void {
    this.#version++;
    this.#held = text;
    this.file = undefined;
    this.#label.hidden = text === undefined;
    this.#label.textContent = label;
    this.#listener.changed();
  }

  async #read(list: FileList | null | undefined): Promise<void> {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    const version = ++this.#version;
    try {
      checkSize(files.reduce((sum, { size }) => sum + size, 0));
      const contents = await Promise.all(files.map(bytesOf));
      const texts = await Promise.all(
        contents.map((bytes) => (isWorkbook(bytes) ? workbookText(bytes) : decodeFile(bytes))),
      );
      const [text, names] = [texts.join("\n"), files.map(({ name }) => name).join(", ")];
      if (!/\S/.test(text)) throw new EdgeflakeError("INVALID_ARGUMENT", `the file is empty: ${names}`);
      if (version !== this.#version || !this.#accepts(text)) return;
      this.replace(text, names);
      const keepsBytes = text.includes("\ufffd") && !isUtf16(contents[0]) && !isWorkbook(contents[0]);
      if (files.length === 1) this.file = { name: names, bytes: keepsBytes ? contents[0] : undefined };
    } catch (error) {
      this.#listener.refused(error);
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

async function bytesOf(file: File): Promise<Uint8Array> {
  const buffer = await file.arrayBuffer().catch(() => {
    throw new EdgeflakeError(
      "INVALID_ARGUMENT",
      `the browser cannot read ${file.name}; if it is a folder, pick a file in it`,
    );
  });
  return new Uint8Array(buffer);
}
