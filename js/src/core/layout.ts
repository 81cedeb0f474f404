import { shown } from "../arguments.js";
import { EdgeflakeError, fromWasm } from "../error.js";
import { glue, type LayoutInfo, layouts, wasm } from "./runtime.js";

type Opened = [handle: number, text: string, bits: number, maxNode: number, fields: [string, number, boolean][]];

/** Layout text may come from a program's own users, so the cache has a limit. */
const MAX_CACHED = 256;
/** Longer than any layout, so the parser still refuses it. */
const MAX_TEXT_LENGTH = 2048;

/** The layout of that name or text. Its handle is good until the next call. */
export function openLayout(text: unknown = "default"): LayoutInfo {
  return layouts.get(text as string) ?? parse(text);
}

function parse(text: unknown): LayoutInfo {
  if (typeof text !== "string" || text.length > MAX_TEXT_LENGTH) {
    const allowed = "a preset name or up to 1024 characters of layout text";
    throw new EdgeflakeError("INVALID_LAYOUT", `layout must be ${allowed}, not ${shown(text)}`);
  }
  if (layouts.size === MAX_CACHED) {
    for (const { handle } of layouts.values()) wasm.close_layout(handle);
    layouts.clear();
  }
  try {
    const [handle, canonical, bits, maxNode, fields]: Opened = glue.open_layout(text);
    const layout = {
      handle,
      text: canonical,
      bits,
      maxNode,
      names: fields.map(([name]) => name),
      identity: fields.filter(([, , isIdentity]) => isIdentity).map(([name, max]) => ({ name, max })),
    };
    layouts.set(text, layout);
    return layout;
  } catch (thrown) {
    throw fromWasm(thrown);
  }
}
