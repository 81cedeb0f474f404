// The decoder page, from the static assets that are bound as ASSETS.

import { binding, type Env } from "./variables.js";

declare const HTMLRewriter: new () => {
  on(selector: string, handlers: { element(element: Element): void }): { transform(response: Response): Response };
};

/** One of its files, if it has that one. The page itself is told the deployment's layout, since it may fetch nothing. */
export async function pageFile(request: Request, env: Env, path: string, layout = ""): Promise<Response | undefined> {
  const assets = binding(env, "ASSETS") as { fetch(request: Request): Promise<Response> } | undefined;
  const isPage = path === "/" || path === "/index.html";
  // The file's own validators would keep an old layout in a browser's cache.
  const file = await assets?.fetch(
    isPage ? new Request(request.url, { method: request.method, redirect: "manual" }) : request,
  );
  if (!file || file.status === 404) return undefined;
  if (!isPage) return file;
  const page = new HTMLRewriter()
    .on('meta[name="edgeflake-layout"]', { element: (meta) => void meta.setAttribute("content", layout) })
    .transform(file);
  page.headers.delete("etag");
  return page;
}
