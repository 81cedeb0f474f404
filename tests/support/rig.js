// The Worker, with its surroundings under a test's control. `POST /rig` changes the settings, and answers with them.

import worker, { Registry as RealRegistry } from "./index.js";

export { Sequence } from "./index.js";

const rig = {
  /** "running"; "between I/O", as on Cloudflare; or "stopped". */
  clock: "running",
  skewMs: 0,
  /** "up", "down", "overloaded" or "silent". */
  objects: "up",
  replyDelayMs: 0,
  objectCalls: 0,
  /** How many more requests the rate limiter allows, or null for no limiter. */
  allowance: null,
  limitedKeys: [],
  /** Makes the next reading of the clock inside the wasm trap. */
  trap: false,
};

const [realNow, realSetTimeout] = [Date.now, setTimeout];
let lastReading = realNow();
function afterIo() {
  if (rig.clock !== "stopped") lastReading = realNow();
}
Date.now = () => {
  if (rig.trap) {
    rig.trap = false;
    throw new WebAssembly.RuntimeError("unreachable");
  }
  return (rig.clock === "running" ? realNow() : lastReading) + rig.skewMs;
};
globalThis.setTimeout = (callback, ms) =>
  realSetTimeout(() => {
    afterIo();
    callback();
  }, ms);

const namespace = (real) => ({
  getByName: (name) => ({
    async fetch(...request) {
      rig.objectCalls++;
      if (rig.objects === "down") throw Object.assign(new Error("Network connection lost."), { retryable: true });
      if (rig.objects === "overloaded")
        throw Object.assign(new Error("Durable Object is overloaded."), { overloaded: true });
      const response = await real.getByName(name).fetch(...request);
      const delayMs = rig.objects === "silent" ? 60_000 : rig.replyDelayMs;
      if (delayMs > 0) await new Promise((resolve) => setTimeout(resolve, delayMs));
      afterIo();
      return response;
    },
  }),
});

const limiter = {
  async limit({ key }) {
    rig.limitedKeys.push(key);
    return { success: rig.allowance-- > 0 };
  },
};

let riggedEnv;

export default {
  async fetch(request, env, context) {
    afterIo();
    if (new URL(request.url).pathname === "/rig") {
      const settings = await request.json();
      if ("allowance" in settings) riggedEnv = undefined;
      if (settings.sql)
        return env.REGISTRY.getByName("registry").fetch("https://object/sql", { method: "POST", body: settings.sql });
      return Response.json(Object.assign(rig, settings));
    }
    riggedEnv ??= {
      ...env,
      REGISTRY: namespace(env.REGISTRY),
      SEQUENCES: namespace(env.SEQUENCES),
      RATE_LIMITER: rig.allowance === null ? undefined : limiter,
    };
    return worker.fetch(request, riggedEnv, context);
  },
};

export class Registry extends RealRegistry {
  constructor(state, env) {
    super(state, env);
    this.sql = state.storage.sql;
  }

  async fetch(request) {
    afterIo();
    if (!request.url.endsWith("/sql")) return super.fetch(request);
    return Response.json(this.sql.exec(await request.text()).toArray());
  }
}
