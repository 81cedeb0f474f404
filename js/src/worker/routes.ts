// What each route does, once its caller has been admitted.

import { decode, listIds, listWide } from "#wasm/worker/glue.js";
import { shown } from "../arguments.js";
import type { Supplier } from "../client/queue.js";
import { checkName, checkStart, MAX_VALUE } from "../client/sequence.js";
import { EdgeflakeError } from "../error.js";
import { ANYONE, APPLICATION, OPERATOR } from "./access.js";
import type { Deployment } from "./deployment.js";
import { totals } from "./log.js";
import { call, HOME, withRetries } from "./objects.js";
import { JSON_TYPE, json, listing, type Reply } from "./reply.js";
import { prefersText, type Reviver, readObject, type Target } from "./request.js";
import { wasm } from "./runtime.js";
import { type Counted, type Order, rangeOf } from "./sequence.js";
import type { Env } from "./variables.js";

/** One request. It is also the supplier of the leases that it has to wait for. */
export interface Exchange extends Supplier {
  request: Request;
  target: Target;
  env: Env;
  deployment: Deployment;
}

export interface Route {
  methods: string[];
  /** The least role that may call it. */
  needs(deployment: Deployment, method: string): number;
  serve(exchange: Exchange, anonymous: boolean): Reply | Promise<Reply>;
}

const READING = ["GET", "HEAD", "OPTIONS"];
const anyone = () => ANYONE;
const minters = ({ requireToken }: Deployment) => (requireToken ? APPLICATION : ANYONE);

/** Plain data, so that a Worker which serves no route carries none. */
const ROUTES = new Map<string, Route>([
  ["/v1/id", { methods: READING, needs: minters, serve: id }],
  ["/v1/ids", { methods: READING, needs: minters, serve: ids }],
  ["/v1/ulids", { methods: READING, needs: minters, serve: (exchange) => wide(exchange, undefined) }],
  ["/v1/uuids", { methods: READING, needs: minters, serve: uuids }],
  ["/v1/decode/", { methods: READING, needs: anyone, serve: decodeId }],
  ["/v1/leases", { methods: ["POST", "OPTIONS"], needs: () => APPLICATION, serve: lease }],
  [
    "/v1/sequences/",
    {
      methods: ["GET", "HEAD", "POST", "PUT", "OPTIONS"],
      needs: (_, method) => (method === "PUT" ? OPERATOR : APPLICATION),
      serve: sequence,
    },
  ],
  ["/v1/stats", { methods: READING, needs: () => OPERATOR, serve: stats }],
  ["/healthz", { methods: READING, needs: anyone, serve: health }],
  // The endpoint answers these two itself, even with a bad configuration.
  ["/openapi.json", { methods: READING, needs: anyone, serve: noPage }],
  ["/", { methods: READING, needs: anyone, serve: noPage }],
]);

/** A path that ends in a slash here takes one more segment. */
export const findRoute = (path: string): Route | undefined =>
  ROUTES.get(path) ?? (path.startsWith("/v1/") ? ROUTES.get(path.slice(0, path.lastIndexOf("/") + 1)) : undefined);

const asText = ({ request }: Exchange) => prefersText(request.headers.get("accept"));

function id(exchange: Exchange, anonymous: boolean): Reply | Promise<Reply> {
  const { isBase62 } = exchange.target;
  const reply = (id: bigint) =>
    listing(asText(exchange), "id", () =>
      isBase62 ? wasm.run(() => listIds(BigUint64Array.of(id), true, "")) : `${id}`,
    );
  const id = exchange.deployment.holder.next(exchange, anonymous);
  return typeof id === "bigint" ? reply(id) : id.then(reply);
}

async function ids(exchange: Exchange, anonymous: boolean): Promise<Reply> {
  const { target, deployment } = exchange;
  const [count, isBase62] = [target.count(deployment.maxBatch), target.isBase62];
  const ids = await deployment.holder.batch(exchange, count, anonymous);
  return listing(asText(exchange), "ids", (separator) => wasm.run(() => listIds(ids, isBase62, separator)));
}

function wide(exchange: Exchange, uuidVersion: number | undefined): Reply {
  const count = exchange.target.count(exchange.deployment.maxBatch);
  return listing(asText(exchange), "ids", (separator) => wasm.run(() => listWide(count, uuidVersion, separator)));
}

function uuids(exchange: Exchange): Reply {
  return wide(exchange, exchange.target.isOther("version", "4", "7") ? 7 : 4);
}

function noPage(): never {
  throw new EdgeflakeError("NOT_FOUND", "this deployment has no page; try /v1/id");
}

function decodeId({ target, deployment }: Exchange): Reply {
  const [layout, isBase62] = [target.parameter("layout") || deployment.layout, target.isBase62];
  return { type: JSON_TYPE, body: wasm.run(() => decode(target.last, isBase62, layout)) };
}

async function health(exchange: Exchange, anonymous: boolean): Promise<Reply> {
  await exchange.deployment.holder.next(exchange, anonymous);
  return json({ status: "ok" });
}

const askRegistry = ({ env, deployment }: Exchange, ask?: object) =>
  withRetries((leftMs) => call(env, deployment, ["REGISTRY", HOME], { name: HOME, ask }, leftMs));

async function lease(exchange: Exchange): Promise<Reply> {
  // Any number may have 64 bits. The largest all mean "as much as there is", but `id` must be echoed to the digit.
  let longId: string | undefined;
  const reviver: Reviver = (key, value, context) => {
    if (!Number.isInteger(value) || (value as number) <= Number.MAX_SAFE_INTEGER) return value;
    if (key === "id") longId = context?.source;
    return Number.MAX_SAFE_INTEGER;
  };
  const ask = await readObject(exchange.request, '{"protocol":1}', reviver);
  const reply = json(await askRegistry(exchange, { ...ask, anonymous: false }));
  return longId ? { ...reply, body: `${reply.body}`.replace(/"id":\d+/, `"id":${longId}`) } : reply;
}

async function sequence({ request, target, env, deployment }: Exchange): Promise<Reply> {
  const name = checkName(target.last);
  const take = request.method === "POST" ? target.count(deployment.maxBatch) : 0;
  const order: Order = request.method === "PUT" ? { start: `${await readStart(request, target)}` } : { take };
  const counted = (await withRetries((leftMs) => call(env, deployment, ["SEQUENCES", name], order, leftMs))) as Counted;
  if (take > 0) return json(rangeOf(counted, take));
  return json({ name, next: BigInt(counted.next) <= MAX_VALUE ? counted.next : null }, counted.created ? 201 : 200);
}

async function readStart(request: Request, target: Target): Promise<bigint> {
  const misplaced = (what: string) =>
    new EdgeflakeError("INVALID_ARGUMENT", `the body must be like {"start":"1"}, not ${what}`);
  // Ignored like other parameters, it would start the counter at 1, among values already in use.
  if (target.parameter("start") !== undefined) throw misplaced("with start in the URL");
  const { start = 1, ...others } = await readObject(request, '{"start":"1"}');
  const [other] = Object.keys(others);
  if (other !== undefined) throw misplaced(`with the key ${shown(other)}`);
  return checkStart(start);
}

/** Answers without the registry too, since that is when it is most wanted. */
async function stats(exchange: Exchange): Promise<Reply> {
  const registry = await askRegistry(exchange).catch(({ code, message }) => ({ code, detail: message }));
  const { leases, leadMs } = exchange.deployment.holder.stats();
  const [refusals, failedLeases] = [totals("refused"), totals("lease_failed")];
  const wasmMemoryBytes = wasm.run(() => wasm.memory.buffer.byteLength);
  return json({ registry, isolate: { leases, leadMs, refusals, failedLeases, wasmMemoryBytes } });
}
