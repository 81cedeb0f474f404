// The types of `edgeflake/endpoint`, and what it is outside workerd, where it refuses every call as `worker.ts` does.

import { ids } from "./worker.js";

export { Registry, Sequence } from "./worker.js";

/** The whole ID endpoint. */
const endpoint: { fetch(request: Request, env: unknown, context?: unknown): Response | Promise<Response> } = {
  fetch: ids.ready as () => Promise<never>,
};
export default endpoint;
