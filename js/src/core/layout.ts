import { Layout } from "#wasm/core/glue.js";
import { checkInteger, invalid, shown } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { type FieldNamer, fieldNamer } from "./fields.js";
import { wasm } from "./wasm.js";

/** @internal */
export interface LayoutInfo {
  /** Good until the next call of {@link openLayout}. */
  parsed: Layout;
  /** Where `parsed` puts the parts of an ID. */
  parts: Float64Array | undefined;
  text: string;
  bits: number;
  maxNode: number;
  idsPerTick: number;
  fieldCount: number;
  nameFields: FieldNamer;
  identity: { name: string; bits: number }[];
}

/** Layout text may come from a program's own users, so the cache has a limit. */
const MAX_CACHED = 256;
/** Longer than any layout, so the parser still refuses it. */
const MAX_TEXT_LENGTH = 2048;

const cache = /* @__PURE__ */ wasm.keep(() => new Map<unknown, LayoutInfo>());

/**
 * The layout of that name or text.
 * @internal
 */
export function openLayout(text: unknown = "default"): LayoutInfo {
  wasm.enter();
  const cached = cache().get(text);
  wasm.leave();
  return cached ?? wasm.run(() => parse(text, cache()));
}

function parse(text: unknown, layouts: Map<unknown, LayoutInfo>): LayoutInfo {
  if (typeof text !== "string" || text.length > MAX_TEXT_LENGTH) {
    const allowed = "a preset name or up to 1024 characters of layout text";
    throw new EdgeflakeError("INVALID_LAYOUT", `layout must be ${allowed}, not ${shown(text)}`);
  }
  if (layouts.size === MAX_CACHED) {
    for (const { parsed } of layouts.values()) parsed.free();
    layouts.clear();
  }
  const parsed = new Layout(text);
  const layout = describe(parsed);
  layouts.set(text, layout);
  return layout;
}

/** Reads the fields from the layout's own text, which costs the download a kilobyte less than passing them. */
function describe(parsed: Layout): LayoutInfo {
  const text = parsed.text();
  const fields = [...text.matchAll(/,([\w-]+):(\d+)/g)].map(([, name, bits]) => ({ name, bits: Number(bits) }));
  const width = (some: typeof fields) => some.reduce((sum, { bits }) => sum + bits, 0);
  const identity = fields.filter(({ name }) => !/^(time|sequence|rollback)$/.test(name));
  return {
    parsed,
    parts: undefined,
    text,
    bits: width(fields),
    maxNode: 2 ** width(identity) - 1,
    idsPerTick: 2 ** width(fields.filter(({ name }) => name === "sequence")),
    fieldCount: fields.length,
    nameFields: fieldNamer(fields.map(({ name }) => name)),
    identity,
  };
}

/**
 * A node that was given as one number, or as a value for each identity field.
 * @internal
 */
export function nodeOf({ identity, maxNode }: LayoutInfo, node: unknown): number {
  if (typeof node !== "object" || node === null || Array.isArray(node)) return checkInteger("node", node, 0, maxNode);
  const names = identity.map(({ name }) => name);
  for (const key in node) {
    if (!names.includes(key)) throw invalid("a field of node", `one of the layout's (${names.join(", ")})`, key);
  }
  return identity.reduce(
    (high, { name, bits }) =>
      high * 2 ** bits + checkInteger(`node.${name}`, Reflect.get(node, name), 0, 2 ** bits - 1),
    0,
  );
}
