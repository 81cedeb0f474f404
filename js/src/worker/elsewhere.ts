import { EdgeflakeError } from "../error.js";

/** What every call does outside workerd. SvelteKit's `vite dev` loads workerd's own build in Node. */
export function refuse(): never {
  const message =
    'edgeflake/worker runs only in a Worker that exports its Registry. Elsewhere, as in SvelteKit, use connect from "edgeflake/database" or connect from "edgeflake/client", and in tests fakeIds from "edgeflake/testing"';
  throw new EdgeflakeError("CONFIG_INVALID", message);
}
