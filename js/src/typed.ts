import { __wbg_reset_state, initSync, IdType as Sealer } from "#wasm/typed/glue.js";
import load from "#wasm/typed/typed.wasm";
import { checkOptions, refuseUndefined, shown } from "./arguments.js";
import { EdgeflakeError } from "./error.js";
import { Instance } from "./instance.js";

export { EdgeflakeError, type ErrorCode } from "./error.js";

/** An ID that was parsed as that type. At run time it is a plain bigint. */
export type TypedId<Prefix extends string> = bigint & { readonly "~edgeflake": Prefix };

export interface IdTypeOptions {
  /** Secrets of 64 hexadecimal digits. The first seals, and any opens. Without them, anyone can decode the text. */
  keys?: readonly string[];
}

/** One kind of ID, as the outside sees it. Its methods need no `this`, so they can be passed around. */
export interface IdType<Prefix extends string> {
  readonly prefix: Prefix;
  /** The text for an ID below 2^63: a bigint, a decimal string or a safe integer, but no ID of another type. */
  format(id: (bigint & { readonly "~edgeflake"?: Prefix }) | string | number): `${Prefix}_${string}`;
  /** The ID that the text stands for, or `INVALID_ID`. */
  parse(text: string): TypedId<Prefix>;
  /** Whether {@link parse} would succeed. It never throws. */
  is(text: unknown): text is `${Prefix}_${string}`;
  /** Standard Schema v1, from text to the ID. */
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: "edgeflake";
    readonly validate: (value: unknown) => Validated<TypedId<Prefix>>;
    readonly types?: { readonly input: string; readonly output: TypedId<Prefix> } | undefined;
  };
}

export type Validated<Value> =
  { readonly value: Value; readonly issues?: undefined } | { readonly issues: readonly { readonly message: string }[] };

/** Past any prefix, text or key. The rest is not copied into wasm memory, which never shrinks. */
const MAX_LENGTH = 128;

const wasm = /* @__PURE__ */ new Instance({ initSync, __wbg_reset_state }, load);

/**
 * Defines a kind of ID by its prefix of 1 to 8 letters `a-z`. It does no I/O, so a Worker may call it in global scope.
 *
 * @example
 * const Order = idType("ord", { keys: [env.ID_KEY] });
 * Order.parse(Order.format(id)); // id
 */
export function idType<const Prefix extends string>(
  prefix: Prefix,
  ...rest: [options?: IdTypeOptions]
): IdType<Prefix> {
  // `secret && { keys }` gives undefined, which must not pass for no options.
  const options = rest.length > 0 ? rest[0] : {};
  // Any of these may be a key in the wrong place, so no message here shows what it was given.
  if (typeof prefix !== "string") throw misuse("the prefix must be a string of 1 to 8 letters a-z");
  if (typeof options !== "object" || Object.keys(options ?? {}).some((name) => name.length > 31)) {
    throw misuse("the options must be an object, like { keys: [key] }");
  }
  checkOptions(options, ["keys"]);
  refuseUndefined(options, "keys", "Leave it out only if anyone may decode and guess these IDs.");
  if (options.keys !== undefined && !Array.isArray(options.keys)) throw misuse("keys must be an array, like [key]");
  const keys = options.keys && Array.from(options.keys, checkKey);

  const sealer = wasm.keep(() => new Sealer(prefix.slice(0, MAX_LENGTH), keys));
  wasm.run(sealer);

  function parse(text: unknown): TypedId<Prefix> {
    if (typeof text !== "string") {
      throw new EdgeflakeError("INVALID_ID", `an ID of the type ${prefix} is a string, not ${shown(text)}`);
    }
    return wasm.run(() => sealer().parse(text.slice(0, MAX_LENGTH))) as TypedId<Prefix>;
  }

  function validate(value: unknown): Validated<TypedId<Prefix>> {
    try {
      return { value: parse(value) };
    } catch (error) {
      if (error instanceof EdgeflakeError && error.code === "INVALID_ID")
        return { issues: [{ message: error.message }] };
      throw error;
    }
  }

  return {
    prefix,
    format(id) {
      const bits = toBits(id);
      return `${prefix}_${wasm.run(() => sealer().digits(bits))}`;
    },
    parse,
    is: (text): text is `${Prefix}_${string}` =>
      typeof text === "string" && wasm.run(() => sealer().is(text.slice(0, MAX_LENGTH))),
    "~standard": { version: 1, vendor: "edgeflake", validate },
  };
}

const misuse = (message: string) => new EdgeflakeError("INVALID_ARGUMENT", message);

function checkKey(key: unknown, index: number): string {
  if (typeof key === "string") return key.slice(0, MAX_LENGTH);
  const hint = key === undefined ? "; is its variable set?" : "";
  throw misuse(`key ${index + 1} must be a string of 64 hexadecimal digits${hint}`);
}

function toBits(id: unknown): bigint {
  const isWhole = typeof id === "string" ? /^\d{1,20}$/.test(id) : Number.isSafeInteger(id);
  const bits = isWhole ? BigInt(id as string | number) : id;
  if (typeof bits === "bigint" && BigInt.asUintN(63, bits) === bits) return bits;
  const given = typeof id === "string" && id.length > 31 ? "such a long text" : shown(id);
  const allowed = "give a bigint from 0 to 2^63 - 1, a decimal string, or a safe integer";
  throw new EdgeflakeError("INVALID_ID", `${given} is not an ID; ${allowed}`);
}
