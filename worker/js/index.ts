import { accepts_plain_text, fetch as answer, warm, warm_headers } from "#wasm/worker/glue.js";
import { rethrow, soundInstance } from "./instance.js";

export { Registry, Sequence } from "./objects.js";

interface Context {
  waitUntil(promise: Promise<unknown>): void;
}

const JSON_INIT: ResponseInit = { headers: JSON.parse(warm_headers(false)) };
const TEXT_INIT: ResponseInit = { headers: JSON.parse(warm_headers(true)) };

/** The `env` whose configuration the wasm has read. */
let knownEnv: unknown;
let [knownAccept, plainText]: [string | null, boolean] = [null, false];

function answerWarm({ url, headers }: Request): Response | undefined {
  const accept = headers.get("accept");
  if (accept !== knownAccept) [knownAccept, plainText] = [accept, accepts_plain_text(accept ?? "")];
  const body = warm(url, plainText, headers.get("authorization"), Date.now());
  return body === undefined ? undefined : new Response(body, plainText ? TEXT_INIT : JSON_INIT);
}

export default {
  fetch(request: Request, env: unknown, context: Context): Response | Promise<Response> {
    try {
      soundInstance();
      const response = env === knownEnv && request.method === "GET" ? answerWarm(request) : undefined;
      if (response) return response;
      knownEnv = env;
      const pending = answer(request, env, context);
      // If the caller hangs up, the Rust future must still run to its end, or its memory would never be freed.
      context.waitUntil(pending);
      return pending;
    } catch (thrown) {
      rethrow(thrown);
    }
  },
};
