// What a reload, Back, a shared link and a visit to another screen keep, and what they do not.

import assert from "node:assert/strict";
import { DISCORD, TWEET } from "../inspect/support.js";
import { column, open, pageTest, pick, press, shows, visit } from "./support.js";

const LAYOUT = "epoch=2020-01-01,time:41,region:3,rack:3,sequence:11";
const SHARED = { q: DISCORD, zone: "Asia/Tokyo", format: "twitter" };
const choices = (page) => Promise.all(["#zone", "#format"].map((list) => page.inputValue(list)));

pageTest("a link's zone and layout end with its text, and the reader's own last", async (page) => {
  for (const leave of [() => press(page, "Clear"), () => pick(page, Buffer.from(TWEET)), () => {}]) {
    await visit(page, SHARED);
    await page.reload();
    await shows(page, "#results", "3 March 2012", "Asia/Tokyo");
    await leave();
    await page.fill("textarea", `<@${DISCORD}>`);
    await page.reload();
    assert.deepEqual(await choices(page), ["Europe/Berlin", ""]);
  }
  await page.selectOption("#zone", "UTC");
  await page.selectOption("#format", "instagram");
  await page.reload();
  await press(page, "Clear");
  assert.deepEqual(await choices(page), ["UTC", "instagram"]);
});

pageTest("Back returns to a shared result from an example, and from Clear", async (page) => {
  await visit(page, SHARED);
  for (const [button, gone] of [
    ["A UUID", "22 February 2022"],
    ["Clear", "It finds the IDs for you"],
  ]) {
    await shows(page, "#results", "3 March 2012");
    await press(page, button);
    await page.goBack();
    await shows(page, "#results", "3 March 2012", "Asia/Tokyo");
    await page.goForward();
    await shows(page, "main", gone);
    await page.goBack();
  }
});

pageTest("a filter outlasts a change of layout", async (page) => {
  await page.fill("textarea", `${DISCORD}\n${TWEET}`);
  await page.fill("#filter-find", TWEET);
  await page.selectOption("#format", "instagram");
  await shows(page, "td.format", "Instagram");
  assert.deepEqual([await page.inputValue("#filter-find"), await column(page, "line")], [TWEET, ["2"]]);
});

pageTest("a text too long for the address comes back with Back, and a reload says where it went", async (page) => {
  await pick(page, Buffer.from(`<@${DISCORD}>\n`.repeat(500)));
  await shows(page, "#results", "500 IDs");
  await press(page, "A UUID");
  await page.goBack();
  await shows(page, "#results", "500 IDs");
  await page.reload();
  await shows(page, "#results", "The text was not kept. Its 11,000 characters");
});

pageTest("each screen stays as it was left, through work on the others and a reload", async (page) => {
  await open(page, "Dates to IDs");
  await page.selectOption("#range-layout", "discord");
  const sql = await page.innerText("pre");
  await open(page, "Design a layout");
  await page.fill("#designer-text", LAYOUT);
  await press(page, "Decode with it");
  await page.selectOption("#zone", "Asia/Tokyo");
  await page.fill("textarea", DISCORD);
  await page.reload();
  await open(page, "Design a layout");
  assert.equal(await page.inputValue("#designer-text"), LAYOUT);
  await open(page, "Dates to IDs");
  assert.equal(await page.innerText("pre"), sql);
  await page.reload();
  await open(page, "Decode");
  assert.deepEqual([await page.inputValue("textarea"), await page.inputValue("#custom")], [DISCORD, LAYOUT]);
});

pageTest("text that the address has not caught up with outlasts leaving the screen", async (page) => {
  // With no timer, the writes that are put off stay so.
  await page.addInitScript(() => {
    globalThis.setTimeout = () => {};
  });
  const [goBack, goForward, reload] = [() => page.goBack(), () => page.goForward(), () => page.reload()];
  for (const [rack, ...steps] of [
    [1, () => open(page, "Decode"), reload, goBack],
    [2, goBack, () => page.locator("textarea").waitFor(), goForward],
    [3, () => page.goto("about:blank"), goBack],
  ]) {
    await page.reload();
    await open(page, "Design a layout");
    const layout = LAYOUT.replace("rack:3", `rack:${rack}`);
    await page.locator("#designer-text").evaluate((input, layout) => {
      for (let length = 1; length <= layout.length; length++) {
        input.value = layout.slice(0, length);
        input.dispatchEvent(new Event("input"));
      }
    }, layout);
    assert.doesNotMatch(await page.evaluate(() => decodeURIComponent(location.hash)), new RegExp(`${layout}$`));
    for (const step of steps) await step();
    await shows(page, "#designer-result", `Nodes ${8 << rack} `);
    assert.equal(await page.inputValue("#designer-text"), layout);
    await open(page, "Decode");
  }
});
