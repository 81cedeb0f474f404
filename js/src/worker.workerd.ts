// `edgeflake/worker` in workerd. `worker.ts` describes it.

import { fetch } from "./worker/endpoint.js";

export { EdgeflakeError } from "./error.js";
export { ids, sequence } from "./worker/inside.js";
export { Registry } from "./worker/registry.js";
export { Sequence } from "./worker/sequence.js";
export default { fetch };
