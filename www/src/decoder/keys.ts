// What each ID stands under in the text, such as `order_id`, so that one kind can be told from the others.

import type { Details } from "../../../js/src/inspect/tape.js";
import type { Entry } from "../../../js/src/inspect/types.js";

/** The key that ends at a place, as `order_id=` or `"order_id": "` does. */
const KEY_BEFORE = /(?<=([\p{L}_][\p{L}\w.-]{0,63})["']? ?[:=] ?["'[]{0,2})/uy;

export class Keys {
  /** By entry: its key, its head or its role, else what the first of its list has. */
  readonly names: string[] = [];
  readonly counts = new Map<string, number>();
  readonly #text: string;
  readonly #ofGroup = new Map<number, string>();

  constructor(text: string) {
    this.#text = text;
  }

  add({ role, input }: Entry, { start, group, head }: Details): void {
    KEY_BEFORE.lastIndex = start;
    const own = KEY_BEFORE.exec(this.#text)?.[1] ?? (head || role);
    if (!this.#ofGroup.has(group)) this.#ofGroup.set(group, own ?? `like ${input}`);
    const name = own ?? this.#ofGroup.get(group) ?? "";
    this.names.push(name);
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
  }
}
