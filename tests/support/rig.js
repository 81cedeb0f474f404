// The Worker, with its surroundings under a test's control. `POST /rig` changes the settings, and answers with them.
// The variable `RIG` gives the first ones.

import worker, { Registry as RealRegistry } from "./index.js";

export { Sequence } from "./index.js";

const rig = {
  /** "running"; "between I/O", as on Cloudflare; or "stopped". */
  clock: "running",
  /** Stops the clock at this time. */
  stoppedAtUnixMs: null,
  skewMs: 0,
  /** "up", "down", "overloaded" or "silent". */
  objects: "up",
  /** The name of one that is up all the same. */
  spared: null,
  replyDelayMs: 0,
  objectCalls: 0,
  hints: [],
  /** How many more requests the rate limiter allows, or null for no limiter. */
  allowance: null,
  limitedKeys: [],
  /**
   * What happens at the call out of the wasm that `callsLeft` counts down to: "trap", "stop", or "marked stop", where the
   * instance is also marked, as Cloudflare does at the CPU limit.
   */
  fault: null,
  callsLeft: 0,
  /** Variables in place of the deployment's, for requests but not for objects. */
  variables: {},
  /** Gives each request a copy of `env`, as a wrapper might. */
  copiesEnv: false,
  /** After so many more SQL statements of the registry, the process logs "halted" and spins, for a test to kill it. */
  statementsLeft: Number.MAX_SAFE_INTEGER,
};

const [realNow, realSetTimeout, realClearTimeout] = [Date.now, setTimeout, clearTimeout];
let lastReading = realNow();
function afterIo() {
  if (rig.clock !== "stopped") lastReading = realNow();
}
/** Ends the running request or object as the CPU limit does: at once, with no `catch` or `finally`. */
let stop;
Date.now = () => (rig.stoppedAtUnixMs ?? (rig.clock === "running" ? realNow() : lastReading)) + rig.skewMs;

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    const strike = () => {
      const { fault } = rig;
      rig.fault = null;
      const { memory, __instance_terminated: mark, __wbindgen_free: free } = this.exports;
      if (fault === "marked stop") new Int32Array(memory.buffer)[mark.value / 4] = 1;
      // Nothing is left to see the end of its calls.
      underWay.clear();
      if (fault !== "trap") stop();
      // A real trap, which wasm cannot catch.
      free(-16, 1, 1);
    };
    const calls = Object.values(imports).flatMap((functions) =>
      Object.keys(functions).map((name) => [functions, name]),
    );
    for (const [functions, name] of calls.filter(([, name]) => name.startsWith("__wbg_"))) {
      const real = functions[name];
      functions[name] = (...values) => (rig.fault && rig.callsLeft-- === 0 ? strike() : real(...values));
    }
    super(module, imports);
  }
};

/** When each unanswered call to an object began. No timer fires meanwhile, so a slow machine is no outage. */
const underWay = new Map();
/** A call can die with its request, unseen. Keeping it alive would hide a missing `waitUntil`. */
const DEAD_MS = 10_000;
const timers = new Map();
let timerCount = 0;
globalThis.setTimeout = (callback, ms) => {
  const id = ++timerCount;
  const start = () => timers.set(id, realSetTimeout(fire, ms));
  const fire = () => {
    if ([...underWay.values()].some((unixMs) => realNow() - unixMs < DEAD_MS)) return start();
    timers.delete(id);
    afterIo();
    callback();
  };
  start();
  return id;
};
globalThis.clearTimeout = (id) => {
  realClearTimeout(timers.get(id));
  timers.delete(id);
};

function holdingTimers(reply) {
  underWay.set(reply, realNow());
  return reply.finally(() => underWay.delete(reply));
}

/** One object's way to the others. */
const innerNamespace = (real, stopCaller) => ({
  getByName: (name, options) => ({
    async fetch(...request) {
      if (options) rig.hints.push(options.locationHint);
      const response = await holdingTimers(real.getByName(name, options).fetch(...request));
      stop = stopCaller;
      return response;
    },
  }),
});

const namespace = (real) => ({
  getByName: (name, options) => ({
    async fetch(...request) {
      const stopCaller = stop;
      rig.objectCalls++;
      const state = name === rig.spared ? "up" : rig.objects;
      if (options) rig.hints.push(options.locationHint);
      if (state === "down") throw Object.assign(new Error("Network connection lost."), { retryable: true });
      if (state === "overloaded") throw Object.assign(new Error("Durable Object is overloaded."), { overloaded: true });
      const response = await holdingTimers(real.getByName(name, options).fetch(...request));
      const delayMs = state === "silent" ? 60_000 : rig.replyDelayMs;
      if (delayMs > 0) await new Promise((resolve) => realSetTimeout(resolve, delayMs));
      afterIo();
      stop = stopCaller;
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
let isSetUp = false;

export default {
  async fetch(request, env, context) {
    if (!isSetUp) Object.assign(rig, JSON.parse(env.RIG ?? "{}"));
    isSetUp = true;
    afterIo();
    if (new URL(request.url).pathname === "/rig") {
      const settings = await request.json();
      if ("allowance" in settings || "variables" in settings) riggedEnv = undefined;
      const { object = "registry", sql } = settings;
      if (sql) return env.REGISTRY.getByName(object).fetch("https://object/sql", { method: "POST", body: sql });
      return Response.json({ ...Object.assign(rig, settings), pendingTimers: timers.size });
    }
    riggedEnv ??= {
      ...env,
      ...rig.variables,
      REGISTRY: namespace(env.REGISTRY),
      SEQUENCES: namespace(env.SEQUENCES),
      RATE_LIMITER: rig.allowance === null ? undefined : limiter,
    };
    stop = () => context.abort();
    return worker.fetch(request, rig.copiesEnv ? { ...riggedEnv } : riggedEnv, context);
  },
};

export class Registry extends RealRegistry {
  constructor(state, env) {
    const stopItself = () => state.abort();
    super(state, { ...env, REGISTRY: innerNamespace(env.REGISTRY, stopItself) });
    this.stop = stopItself;
    this.sql = state.storage.sql;
    const exec = this.sql.exec.bind(this.sql);
    this.sql.exec = (...statement) => {
      if (rig.statementsLeft-- === 0) for (console.log("halted"); ; );
      return exec(...statement);
    };
  }

  async fetch(request) {
    afterIo();
    stop = this.stop;
    if (!request.url.endsWith("/sql")) return super.fetch(request);
    return Response.json(this.sql.exec(await request.text()).toArray());
  }
}
