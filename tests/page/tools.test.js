import assert from "node:assert/strict";
import { bounds } from "edgeflake";
import { DISCORD } from "../inspect/support.js";
import { clipboard, pageTest, press, shows } from "./support.js";

const open = (page, name) => page.getByRole("link", { name }).click();

pageTest("dates in a zone become a range and its SQL, across a change of the clocks", async (page) => {
  await open(page, "Dates to IDs");
  await page.selectOption("#range-layout", "discord");
  await page.fill("#range-from", "2025-03-30T00:00");
  await page.fill("#range-to", "2025-03-30T12:00");
  const { min, max } = bounds(new Date("2025-03-29T23:00Z"), new Date("2025-03-30T10:00Z"), { layout: "discord" });
  await press(page, "Copy the SQL");
  assert.ok((await clipboard(page)).endsWith(`SELECT * FROM events\nWHERE id BETWEEN ${min} AND ${max};`));
  await page.fill("#range-to", "2025-03-01T00:00");
  await shows(page, "#range-result", "its end must come after its start");
  await page.fill("#range-to", "");
  await shows(page, "#range-result", "both dates");
});

pageTest("a name stays a name in the SQL", async (page) => {
  await open(page, "Dates to IDs");
  await page.fill("#range-table", "app.order items");
  await page.fill("#range-column", 'a"; DROP TABLE b; --');
  await shows(page, "pre", 'FROM app."order items"', 'WHERE "a""; DROP TABLE b; --" BETWEEN');
  await page.fill("#range-column", 'a\\"');
  await shows(page, "#range-result", "without a backslash");
});

pageTest("the designer's form and text follow each other, and show what the layout can do", async (page) => {
  await open(page, "Design a layout");
  await shows(page, "#designer-result", "Nodes 1,024", "4,096,000", "Expires 2093-09-06", "2^53 2024-01-25");
  await press(page, "Remove datacenter");
  await page.getByLabel("Bits of sequence").fill("7");
  await shows(page, "#designer-result", "Nodes 32", "128,000", "2^53 never");
  await press(page, "+ Add a field");
  const text = "epoch=2024-01-01T00:00:00Z,tick=1ms,time:41,machine:5,region:1,sequence:7";
  assert.equal(await page.inputValue("#designer-text"), text);
  await page.getByLabel("Bits of region").fill("20");
  await shows(page, "#designer-result", "total 73 bits");
  await page.fill("#designer-text", "epoch=2000-01-01,tick=10ms,time:30,rack:10,sequence:12");
  await shows(page, "#designer-result", "Already expired.");
  assert.deepEqual(
    [await page.inputValue("#designer-tick"), await page.getByLabel("Bits of rack").inputValue()],
    ["10", "10"],
  );
  await press(page, "Decode with it");
  await page.fill("textarea", "4198401");
  await shows(page, "#results", "2000-01-01T00:00:00.010Z", "rack 1");
});

pageTest("the epoch is inferred from one ID with a known time", async (page) => {
  await open(page, "Design a layout");
  await page.fill("#epoch-id", DISCORD);
  await page.fill("#epoch-time", "2016-04-30 13:18+02:00");
  await shows(page, "#epoch-result", "1420070400000", "Discord");
  await page.fill("#epoch-time", "2019-07-04 11:18");
  await shows(page, "#epoch-result", "Epoch 2018-03-06T00:00:00.000Z", "2018-03-05T23:59:34.204Z");
  await press(page, "Use it above");
  assert.match(await page.inputValue("#designer-text"), /^epoch=2018-03-06T00:00:00.000Z,/);
  await page.fill("#epoch-time", "1970-06-01");
  await shows(page, "#epoch-result", "before 1970");
});
