// How long the page takes over 100,000 IDs, and how long it goes without drawing a frame.

import { figure, table } from "./lib/measure.js";
import { COUNT, ids, lines } from "./lib/texts.js";

/** @type {{ launchChromium(): Promise<import("playwright-core").Browser>, noChromium: unknown }} */
const { launchChromium, noChromium } = await import(new URL("../tests/support/chromium.js", import.meta.url).href);

if (noChromium) console.log(noChromium);
else {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(new URL("../build/www/index.html", import.meta.url).href);
  const steps = await page.evaluate(
    async (text) => {
      /** Does something, and times it until `isDone` holds, with the longest wait between two frames on the way. */
      const measure = async (/** @type {() => unknown} */ act, isDone = () => true) => {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        let [last, longest] = [start, 0];
        act();
        for (let framesLeft = 2; framesLeft > 0; framesLeft -= Number(isDone())) {
          await new Promise(requestAnimationFrame);
          [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
        }
        return [last - start, longest];
      };
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const paste = () => document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
      const sortBy = (/** @type {number} */ column) => () =>
        document.querySelectorAll("th button")[column].dispatchEvent(new Event("click"));
      const search = () => {
        const box = /** @type {HTMLInputElement} */ (document.querySelector("input[type=search]"));
        box.value = "777";
        box.dispatchEvent(new Event("input"));
      };
      return {
        "paste, until the table shows": await measure(paste, () => document.querySelector("table") !== null),
        "sort by time": await measure(sortBy(3)),
        "sort by ID": await measure(sortBy(1)),
        "search for an ID": await measure(search),
      };
    },
    // The order is scattered, which is the slow case for sorting.
    lines((_, index) => ids[(index * 7919) % COUNT]),
  );
  await browser.close();
  const pageRows = Object.entries(steps).map(([name, times]) => [name, ...times.map((ms) => figure(ms))]);
  table("The page on 100,000 IDs, in Chromium", ["step", "ms", "longest time without a frame, ms"], pageRows);
}
