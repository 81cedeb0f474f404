import assert from "node:assert/strict";
import axe from "axe-core";
import { DISCORD } from "../inspect/support.js";
import { clipboard, open, pageTest, press, toasted } from "./support.js";

const STATES = {
  empty: () => {},
  "an ambiguous ID": (page) => press(page, "A bare number"),
  "a UUID": (page) => press(page, "A UUID"),
  "an open row": async (page) => {
    await press(page, "A damaged spreadsheet");
    await page.locator(".opener").nth(1).click();
  },
  "several pages": (page) =>
    page.fill("textarea", `-${DISCORD}\nt.co/a\n${`${DISCORD}\n381887113391505410\n`.repeat(40)}`),
  "numbers passed over": async (page) => {
    await page.fill("textarea", `price=${DISCORD} <@${DISCORD}>`);
    await page.click(".passed summary");
  },
  "a wrong layout": async (page) => {
    await page.selectOption("#format", "custom");
    await page.fill("#custom", "wrong");
  },
  "the range tool": (page) => open(page, "Dates to IDs"),
  "the designer": async (page) => {
    await open(page, "Design a layout");
    await page.fill("#epoch-id", DISCORD);
    await page.fill("#epoch-time", "2020-01-01");
  },
};

for (const [width, colorScheme] of [
  [1280, "light"],
  [1280, "dark"],
  [320, "light"],
  [800, "dark"],
]) {
  pageTest(
    `no axe violations and no sideways scrolling at ${width} px, ${colorScheme}`,
    async (page) => {
      await page.evaluate(axe.source);
      for (const [state, reach] of Object.entries(STATES)) {
        await reach(page);
        // Its preloading would fetch the style sheet, which the page's policy forbids.
        const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
          state,
        );
        const overflowing = await page.evaluate(() =>
          [document.documentElement, ...document.querySelectorAll(".card")].some(
            (box) => box.scrollWidth > box.clientWidth,
          ),
        );
        assert.equal(overflowing, false, state);
      }
    },
    { viewport: { width, height: 800 }, colorScheme },
  );
}

pageTest("the keyboard alone decodes, sorts, opens a row and copies", async (page) => {
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  const activate = async (name) => {
    for (let tabs = 0; (await focused()) !== name; tabs++) {
      assert.ok(tabs < 40, `Tab never reaches ${name}`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
    assert.equal(await focused(), name);
  };
  await page.keyboard.type(`<@381887113391505410> <@${DISCORD}>`);
  await activate("Time");
  await activate(DISCORD);
  await activate("Copy the Unix time");
  await toasted(page, "Copied");
  assert.equal(await clipboard(page), "1462015105796");
});

pageTest("the theme can be switched, and is remembered", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press(page, "Dark theme");
  await page.reload();
  assert.notEqual(await background(), light);
});
