import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { launchChromium, noChromium } from "../support/chromium.js";

export const WWW = new URL("../../build/www/", import.meta.url);
export const NOW = new Date("2026-06-01T00:00:00Z");

const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
const FOLDER = "/some/folder/";

/** A plain file host, with the page in a folder and the headers of `_headers`. It tells a layout and a time, as a Worker does. */
async function serve() {
  const lines = readFileSync(new URL("_headers", WWW), "utf8").matchAll(/^ +([\w-]+): (.*)$/gm);
  const headers = Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
  const server = createServer(({ url, headers: { layout = "", time = "" } }, response) => {
    const name = url.slice(FOLDER.length) || "index.html";
    const file = new URL(name, WWW);
    if (!url.startsWith(FOLDER) || !existsSync(file)) return response.writeHead(404).end();
    const told = { layout, "unix-ms": time };
    const text = readFileSync(file, "utf8").replace(
      /(<meta name="edgeflake-(layout|unix-ms)" content=")/g,
      (_, start, name) => start + told[name],
    );
    response.writeHead(200, { ...headers, "Content-Type": TYPES[name.split(".").pop()] }).end(text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

let shared;
after(async () => {
  const [browser, server] = (await shared) ?? [];
  await browser?.close();
  server?.close();
});

/** Runs in the page. A write to the clipboard ends after its click, and a toast may be gone before a test can look. */
function watch() {
  const { clipboard } = navigator;
  const writeText = clipboard?.writeText.bind(clipboard);
  if (clipboard) {
    clipboard.writeText = (text) => {
      globalThis.copying = writeText(text);
      return globalThis.copying;
    };
  }
  globalThis.toasts = [];
  addEventListener("DOMContentLoaded", () => {
    const toast = document.getElementById("toast");
    const note = () => globalThis.toasts.push(toast.textContent);
    if (toast) new MutationObserver(note).observe(toast, { childList: true });
  });
}

/** A test on a fresh page in Berlin at `NOW`. It fails on any error or breach of the CSP, and any other request. */
export function pageTest(name, body, options = {}) {
  test(name, { skip: noChromium }, async () => {
    shared ??= Promise.all([launchChromium(), serve()]);
    const [browser, server] = await shared;
    const url = `http://127.0.0.1:${server.address().port}${FOLDER}`;
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ timezoneId: "Europe/Berlin", permissions, ...options });
    const problems = [];
    context.on("weberror", (error) => problems.push(error.error().stack));
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on("request", (request) => {
      if (!/^(file:.*|(app\.js|workbook\.js|style\.css|icon\.svg)?)$/.test(request.url().replace(url, "")))
        problems.push(request.url());
    });
    try {
      await context.clock.setFixedTime(NOW);
      await context.addInitScript(watch);
      const page = await context.newPage();
      await page.goto(url);
      await body(page);
      assert.deepEqual(problems, []);
    } finally {
      await context.close();
    }
  });
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const clipboard = (page) =>
  page.evaluate(() => Promise.allSettled([globalThis.copying]).then(() => navigator.clipboard.readText()));
export const toasted = (page, part) =>
  page.waitForFunction((part) => globalThis.toasts.some((text) => text.includes(part)), part);
export const column = (page, name) => page.locator(`tr.row td.${name}`).allInnerTexts();

/** Waits until the element's text, with its white space folded, holds each of the parts. */
export async function shows(page, selector, ...parts) {
  for (const part of parts) {
    const element = page.locator(selector).first();
    const read = async () => (await element.innerText()).replace(/\s+/g, " ");
    const deadline = performance.now() + 20_000;
    while (!(await read()).includes(part))
      assert.ok(performance.now() < deadline, `"${part}" is not in "${await read()}"`);
  }
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await file.path(), "utf8");
}

/** A screen follows the address in a later event than the click. */
export async function open(page, name) {
  const link = page.getByRole("link", { name });
  await link.click();
  await link.and(page.locator("[aria-current=page]")).waitFor();
}

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.press("textarea", "ControlOrMeta+V");
}

export const visit = (page, state) => page.goto(`${page.url().split("#")[0]}#${new URLSearchParams(state)}`);
export const pick = (page, buffer) => page.setInputFiles("#file", { name: "ids.csv", mimeType: "text/csv", buffer });
export const formats = (page) => page.locator("td.format span:first-child").allInnerTexts();

/** Loads the page's present address afresh, as someone does who is sent it. */
export async function reopen(page) {
  // `page.url()` can lag behind a change that a script has just made.
  const address = await page.evaluate(() => location.href);
  await page.goto("about:blank");
  await page.goto(address);
}

export async function isInView(page, selector) {
  const { y, height } = await page.locator(selector).first().boundingBox();
  return y >= 0 && y + height <= page.viewportSize().height;
}
