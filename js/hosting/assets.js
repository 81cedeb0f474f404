// Serves the page where there are no Cloudflare static assets: on plain workerd, which has its files as data modules.

/** @type {Record<string, string>} */
const TYPES = {
  html: "text/html; charset=utf-8",
  css: "text/css; charset=utf-8",
  js: "text/javascript; charset=utf-8",
  svg: "image/svg+xml",
  png: "image/png",
  wasm: "application/wasm",
};

/**
 * @param {string} name
 * @returns {Promise<ArrayBuffer | undefined>}
 */
function file(name) {
  // In a variable, so that the bundler leaves it to workerd.
  const path = `./www/${name}`;
  return import(path).then(
    (module) => module.default,
    () => undefined,
  );
}

export default {
  /** @param {Request} request */
  async fetch(request) {
    const name = new URL(request.url).pathname.slice(1) || "index.html";
    const type = TYPES[name.match(/^[\w/-]+(?:\.[\w-]+)*\.(\w+)$/)?.[1] ?? ""];
    const body = type && (await file(name));
    if (!body) return new Response(null, { status: 404 });
    // `_headers` has one rule, for every path.
    const lines = new TextDecoder().decode(await file("_headers")).matchAll(/^[ \t]+([\w-]+):(.*)$/gm);
    const headers = new Headers({ "content-type": type, "cache-control": "no-cache" });
    for (const [, header, value] of lines) headers.set(header, value);
    return new Response(body, { headers });
  },
};
