import { Store } from "#wasm/worker/glue.js";
import { EdgeflakeError } from "../error.js";
import { resetCount } from "../realm.js";
import { type Deployment, readDeployment } from "./deployment.js";
import { warn } from "./log.js";
import { answer, call, HOME } from "./objects.js";
import { forgetLeases, load, retire, type Stored, save } from "./rows.js";
import { wasm } from "./runtime.js";
import { type Storage, transact, withSql } from "./storage.js";
import type { Env } from "./variables.js";

interface Message {
  /** The name that the caller reached the object by. */
  name: string;
  /** Without one, the answer is the registry's figures. */
  ask?: object | null | undefined;
  /** The home wants this object's leases. The first release does not know the word, and answers the ask. */
  handOver?: true;
}

/** A host clock this far behind the registry's time is logged. */
const BEHIND_MS = 1000;

/** The Durable Object that divides the pool into leases. */
export class Registry {
  readonly #storage: Storage;
  readonly #env: Env;
  readonly #open = wasm.keep((): { store?: Store | undefined } => ({}));
  readonly #counts = { grants: 0, refusals: 0 };
  /** Its own, since an object may keep old variables in an isolate whose requests have new ones. */
  #deployment: Deployment | undefined;
  #resets = 0;

  constructor(state: { storage: Storage }, env: Env) {
    this.#storage = withSql(state.storage);
    this.#env = env;
  }

  fetch(request: Request): Promise<Response> {
    return answer(request, (message: Message) =>
      this.#decide(message).catch((error) => {
        this.#counts.refusals++;
        if (error instanceof EdgeflakeError) warn("registry_refused", error.code, { detail: error.message });
        throw error;
      }),
    );
  }

  async #decide({ name, ask, handOver }: Message): Promise<unknown> {
    if (name !== HOME && handOver) return { retired: transact(this.#storage, retire) };
    this.#deployment ??= readDeployment(this.#env);
    const deployment = this.#deployment;
    // Only the first release's isolates call another object, and only until they are replaced.
    if (name !== HOME) return this.#relay(deployment, { name: HOME, ask });
    let predecessor: Stored | undefined;
    for (;;) {
      const outcome = wasm.run(() => {
        if (this.#resets !== resetCount()) this.#undoFakedTime(this.#store(deployment, predecessor));
        const store = this.#store(deployment, predecessor);
        return store && (ask ? this.#grant(store, ask) : this.#stats(store));
      });
      if (outcome) return outcome;
      const reply = await this.#relay(deployment, { name: deployment.registryName, ask, handOver: true });
      predecessor = (reply as { retired?: Stored }).retired;
      // While that object still runs the first release, it is still the registry.
      if (!predecessor) return reply;
    }
  }

  async #relay(deployment: Deployment, message: Message): Promise<unknown> {
    const outcome = await call(this.#env, deployment, ["REGISTRY", message.name], message);
    if (!outcome.error) return outcome.body;
    // A plain error reaches the caller as a lost connection does, and is retried.
    throw outcome.transient ? new Error(outcome.error.message) : outcome.error;
  }

  #store(deployment: Deployment, predecessor: Stored | undefined): Store | undefined {
    const open = this.#open();
    if (open.store) return open.store;
    const [home, seed] = [transact(this.#storage, load), crypto.getRandomValues(new BigUint64Array(1))[0]];
    open.store = Store.open(deployment.config(), home, predecessor, seed);
    if (open.store && !home && !predecessor?.rows.length) {
      warn("registry_empty", "NO_STORAGE", {
        detail: "it knows no lease; unless this deployment is new, see the runbook on lost storage",
      });
    }
    return open.store;
  }

  /** The next message reads storage afresh. */
  #close(store: Store): void {
    this.#open().store = undefined;
    store.free();
  }

  /** After `reset` in this isolate, a time ahead of the clock is one that a test faked, and would never step back. */
  #undoFakedTime(store: Store | undefined): void {
    this.#resets = resetCount();
    if (!store || store.hostBehindMs() <= BEHIND_MS) return;
    transact(this.#storage, forgetLeases);
    this.#close(store);
  }

  /** Nothing can come between deciding on a lease and writing it. */
  #grant(store: Store, ask: object): unknown {
    const hostBehindMs = store.hostBehindMs();
    if (hostBehindMs > BEHIND_MS) warn("clock", "BEHIND", { hostBehindMs });
    const { grant, changes } = store.grant(ask);
    try {
      transact(this.#storage, (query) => save(query, changes));
    } catch (error) {
      // After a failed write, only storage knows what has been leased.
      this.#close(store);
      throw error;
    }
    this.#counts.grants++;
    return grant;
  }

  #stats(store: Store): unknown {
    return { ...store.stats(), ...this.#counts, storageBytes: this.#storage.sql.databaseSize };
  }
}
