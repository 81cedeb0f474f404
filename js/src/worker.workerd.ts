// `edgeflake/worker` in workerd. `worker.ts` describes it.

export { EdgeflakeError } from "./error.js";
export { ids, sequence } from "./worker/inside.js";
export { Registry, Sequence } from "./worker/objects.js";
