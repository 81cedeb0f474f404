// From a request to a response: the route, then access, then the work.

import description from "../../../worker/openapi.json";
import { shown } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { ANYONE, admit } from "./access.js";
import { type Deployment, deploymentOf } from "./deployment.js";
import { fetchLease } from "./leasing.js";
import { warn } from "./log.js";
import { pageFile } from "./page.js";
import { JSON_TYPE, problem, type Reply, respond } from "./reply.js";
import { Target } from "./request.js";
import { type Exchange, findRoute } from "./routes.js";
import type { Env } from "./variables.js";

interface Context {
  waitUntil(promise: Promise<unknown>): void;
}

export async function fetch(request: Request, env: Env, context: Context): Promise<Response> {
  const [target, { method }] = [new Target(request.url), request];
  const { path } = target;
  const route = findRoute(path);
  let [deployment, invalid]: [Deployment?, unknown?] = [];
  try {
    deployment = deploymentOf(env);
  } catch (error) {
    invalid = error;
  }
  if ((path === "/" || !(route || path.startsWith("/v1/"))) && (method === "GET" || method === "HEAD")) {
    const file = await pageFile(request, env, path, deployment?.layout);
    if (file) return file;
  }

  let reply: Reply;
  try {
    if (!route)
      throw new EdgeflakeError("NOT_FOUND", `there is no route ${shown(path)}; try /v1/id, or see /openapi.json`);
    if (method === "OPTIONS" || !route.methods.includes(method)) {
      reply = allowed(route.methods.join(", "), method);
    } else if (path === "/openapi.json") {
      reply = describe(deployment);
    } else if (deployment) {
      // Only a promise is awaited: a warm request for an ID makes none.
      const role = admit(request, env, deployment, route.needs(deployment, method));
      const anonymous = (typeof role === "number" ? role : await role) === ANYONE;
      const served = route.serve(exchange(request, target, env, deployment, context), anonymous);
      reply = served instanceof Promise ? await served : served;
    } else {
      throw invalid;
    }
  } catch (error) {
    if (!(error instanceof EdgeflakeError)) throw error;
    reply = refuse(error);
  }
  return respond(reply, request, deployment ? deployment.origins : []);
}

function exchange(request: Request, target: Target, env: Env, deployment: Deployment, context: Context): Exchange {
  return {
    request,
    target,
    env,
    deployment,
    fetch: (ask) => fetchLease(env, deployment, ask),
    keepAlive(work) {
      // A wrapper may not pass the context on.
      context?.waitUntil(work);
      return context !== undefined;
    },
  };
}

/** The answer to a preflight, or to a method that the route does not take. */
function allowed(allow: string, method: string): Reply {
  if (method !== "OPTIONS") {
    const error = new EdgeflakeError("METHOD_NOT_ALLOWED", `this route takes ${allow}, not ${shown(method)}`);
    return { ...refuse(error), headers: { allow } };
  }
  const headers = {
    allow,
    "access-control-allow-methods": allow,
    "access-control-allow-headers": "Authorization, Content-Type",
    "access-control-max-age": "86400",
  };
  return { status: 204, headers };
}

/** The OpenAPI document, with this deployment's limit on `count`. */
function describe(deployment: Deployment | undefined): Reply {
  const copy = structuredClone(description);
  if (deployment) copy.components.parameters.count.schema.maximum = deployment.maxBatch;
  // A Number has rounded the greatest 64-bit integer up.
  return { type: JSON_TYPE, body: JSON.stringify(copy).replaceAll(`${2 ** 64}`, `${2n ** 64n - 1n}`) };
}

function refuse(error: EdgeflakeError): Reply {
  const reply = problem(error);
  // The message of a 4xx quotes the caller's text, which might hold a secret.
  warn("refused", error.code, { status: reply.status, detail: reply.status >= 500 ? error.message : null });
  return reply;
}
