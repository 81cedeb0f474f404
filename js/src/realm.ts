// All that copies of the package in one realm share: `import` beside `require`, two bundles, or two versions.
//
// This is version 1 of that interface. Every release must keep to it exactly, or two would mint the same IDs. One that
// needs more puts it under a new symbol, and goes on using this one too.

/** @internal */
export interface Realm {
  /**
   * What each node has issued. A key is seven decimal numbers with a space between: the layout's epoch and tick in ms,
   * the shifts of its time and sequence, the sequence's width, the rollback field's mask, and the node's bits in place.
   *
   * A cursor starts as zeros. It holds the rollback value that `flip` generators are on, and then four words for each
   * value of that field, up to 256, or for the one value 0 where there is none:
   *
   * 1. the first position never issued: a tick, shifted left by the sequence's width, plus a sequence value
   * 2. the clock's highest reading, in Unix ms
   * 3. the tick that logical time has reached during rollbacks
   * 4. the Unix ms at which logical time may next move
   *
   * A copy moves the cursor past an ID before it hands that out, and never replaces or removes a cursor.
   */
  readonly cursors: Map<string, BigUint64Array>;
  /** The source of the first copy to need one, so that these rise whichever copy is asked. It may be deleted. */
  rising?: { ulid(): string; uuidV7(): string } | undefined;
}

/** @internal */
export const NEXT = 1;
/** @internal */
export const HIGH_UNIX_MS = 2;

/**
 * The rest of what they share, under a symbol of its own and on the same terms.
 * @internal
 */
export interface RealmExtras {
  /** What backfills have issued, under the keys of `cursors`: for each tick, how many IDs are taken from its start on. */
  readonly tallies: Map<string, { get(tick: number): number; set(tick: number, count: number): void }>;
  /** What `reset` of `edgeflake/testing` calls. */
  readonly onReset: (() => void)[];
}

const KEY = Symbol.for("edgeflake.realm.1");
const EXTRAS_KEY = Symbol.for("edgeflake.realm.extras.1");
const global = globalThis as { [KEY]?: Realm; [EXTRAS_KEY]?: RealmExtras };

/** @internal */
export function realm(): Realm {
  global[KEY] ??= { cursors: new Map() };
  return global[KEY];
}

/** @internal */
export function realmExtras(): RealmExtras {
  global[EXTRAS_KEY] ??= { tallies: new Map(), onReset: [] };
  return global[EXTRAS_KEY];
}

let resets: number | undefined;

/**
 * How often `reset` has been called since this was first asked.
 * @internal
 */
export function resetCount(): number {
  if (resets !== undefined) return resets;
  resets = 0;
  realmExtras().onReset.push(() => {
    resets = resetCount() + 1;
  });
  return resets;
}

/** @internal */
export const hasTally = (key: string): boolean => global[EXTRAS_KEY]?.tallies.has(key) ?? false;
