// What each ID stands under in the text, such as `order_id`, so that one kind can be told from the others.

import { countIn } from "../../../js/src/inspect/summary.js";
import type { Entry } from "../../../js/src/inspect/types.js";

/** The key that ends at a place, as `order_id=` or `"order_id": "` does. */
const KEY_BEFORE = /(?<=([\p{L}_][\p{L}\w.-]{0,63})["']? ?[:=] ?["'[]{0,2})/uy;

export class Keys {
  /** By entry: its key, else its role, else what the first of its list or column has. */
  readonly names: string[] = [];
  readonly counts = new Map<string, number>();
  readonly #text: string;
  readonly #ofGroup = new Map<number, string>();

  constructor(text: string) {
    this.#text = text;
  }

  add({ role, input }: Entry, start: number, group: number): void {
    KEY_BEFORE.lastIndex = start;
    const own = KEY_BEFORE.exec(this.#text)?.[1] ?? role;
    if (!this.#ofGroup.has(group)) this.#ofGroup.set(group, own ?? `like ${input}`);
    const name = own ?? this.#ofGroup.get(group) ?? "";
    this.names.push(name);
    countIn(this.counts, name);
  }
}
