import assert from "node:assert/strict";
import { Snowflake } from "edgeflake";
import { inspect } from "edgeflake/inspect";
import { DISCORD, SHEETS, TWEET, WORKBOOK } from "../inspect/support.js";
import { clipboard, column, download, NOW, pageTest, pick, press, shows, toasted, WWW } from "./support.js";

const discordAt = (time) => `${(BigInt(Date.parse(time) - 1420070400000) << 22n) + 131073n}`;
const THREE = ["2020-01-03T00:00Z", "2016-01-01T00:00Z", "2020-01-01T00:00Z"].map(discordAt);

pageTest("a freshly minted ID shows its time and fields with nothing picked", async (page) => {
  const [, id] = new Snowflake({ node: { datacenter: 7, machine: 23 }, clock: () => NOW - 90_000 }).batchStrings(2);
  await page.locator("textarea").pressSequentially(id);
  await shows(page, "#results", "2026-05-31T23:58:30.000Z", "2026-06-01T01:58:30.000+02:00", "1 minute ago");
  await shows(page, ".legend", "datacenter 7", "machine 23", "sequence 1");
  const bits = await page
    .locator("#results .bits i")
    .evaluateAll((cells) => cells.map((cell) => +cell.matches(".one")).join(""));
  assert.equal(BigInt(`0b${bits}`), BigInt(id));
});

pageTest("the zone is chosen, and remembered", async (page) => {
  await page.fill("textarea", `<@${DISCORD}>`);
  await page.selectOption("#zone", "Pacific/Honolulu");
  await shows(page, "#results", "2016-04-30T01:18:25.796-10:00", "10 years ago", "user");
  await page.reload();
  assert.equal(await page.inputValue("#zone"), "Pacific/Honolulu");
});

pageTest("another reading, a preset or layout text can be picked", async (page) => {
  await page.fill("textarea", DISCORD);
  await shows(page, "#results", "ambiguous", "30 April 2016");
  await page.getByRole("button", { name: /^X \(Twitter\)/ }).click();
  await shows(page, ".summary", "2012-03-03T13:01:20.453Z");
  await page.selectOption("#format", "instagram");
  await shows(page, ".legend", "shard");
  await page.selectOption("#format", "custom");
  await page.fill("#custom", "epoch=2000-01-01,time:42,rack:10,sequence:12");
  await shows(page, "#results", "2001-04-30T11:18:25.796Z", "rack 32");
  await page.fill("#custom", "epoch=2000-01-01,time:42,rack:99");
  await shows(page, "#results [role=alert]", "from 1 to 53 bits");
  await page.fill("#custom", "epoch=9999-01-01,tick=86400s,time:53");
  await shows(page, "#results", "After the year 9999");
});

pageTest("damage and missing times are shown as such", async (page) => {
  await page.fill("textarea", "x.com/a/status/1585841080431320000");
  await shows(page, "#results", "Rounded.", "survive: time, datacenter");
  assert.deepEqual(await page.locator(".legend .lost dt").allInnerTexts(), ["worker", "sequence"]);
  await page.fill("textarea", "tweet_id=1.58584E+18");
  await shows(page, "#results", "About 28 October 2022", "lies between");
  await page.fill("textarea", "x.com/a/status/21");
  await shows(page, "#results", "No date", "predate Snowflake");
  await page.fill("textarea", "https://t.co/abc");
  await shows(page, "#results", "Short link.");
  await page.fill("textarea", "call +1 202 555 0143");
  await shows(page, "#results", "No IDs found.");
});

pageTest("the table shows no time or field that damage has taken", async (page) => {
  await page.fill("textarea", "tweet_id\n1585841080431320000\n1.58584E+18");
  await shows(page, "#results", "2 of these may be damaged.");
  assert.deepEqual(await column(page, "time"), ["2022-10-28 05:49:11.734", "about 2022-10-28"]);
  assert.deepEqual(await column(page, "fields"), ["datacenter\u00a010", ""]);
});

pageTest("many IDs give a timeline, gaps and a table that sorts and opens", async (page) => {
  await page.fill("textarea", THREE.map((id) => `<#${id}>`).join("\n"));
  await shows(page, ".stats", "Earliest 1 January 2016", "Longest gap 4 y");
  assert.equal(await page.locator(".timeline .pin").count(), 3);
  assert.deepEqual(await column(page, "gap"), ["+2 d", "", "+4 y"]);
  await press(page, "Time");
  assert.deepEqual(await column(page, "line"), ["2", "3", "1"]);
  await press(page, "Time");
  assert.deepEqual(await column(page, "line"), ["1", "3", "2"]);
  await press(page, "ID");
  assert.deepEqual(await column(page, "line"), ["2", "3", "1"]);
  await press(page, "Gap");
  assert.deepEqual(await column(page, "line"), ["1", "3", "2"]);
  await press(page, THREE[1]);
  await shows(page, ".opened", "2016-01-01T00:00:00.000Z", "worker 1");
});

pageTest("ambiguous IDs can all be read one way, and links keep their platform", async (page) => {
  await page.fill("textarea", `${THREE[0]}\n${THREE[1]}\nx.com/a/status/${TWEET}`);
  await press(page, "Instagram");
  assert.deepEqual(await page.locator("td.format span:first-child").allInnerTexts(), [
    "Instagram",
    "Instagram",
    "X (Twitter)",
  ]);
});

pageTest("values copy, and a share link brings the paste back", async (page) => {
  const text = `é & #? ${DISCORD}`;
  await page.fill("textarea", text);
  await page.selectOption("#format", "twitter");
  await page.selectOption("#zone", "Asia/Tokyo");
  await press(page, "Copy the time in UTC");
  assert.equal(await clipboard(page), "2012-03-03T13:01:20.453Z");
  await press(page, "Share link");
  const link = await clipboard(page);
  assert.equal(new URL(link).search, "");
  await press(page, "Clear");
  assert.doesNotMatch(await page.evaluate(() => location.href), /q=/);
  await page.selectOption("#zone", "UTC");
  await page.goto("about:blank");
  await page.goto(link);
  await shows(page, "#results", "2012-03-03T22:01:20.453+09:00");
  assert.equal(await page.inputValue("textarea"), text);
  await page.fill("textarea", `${DISCORD}\n`.repeat(500));
  await press(page, "Share link");
  await toasted(page, "too much text");
});

pageTest("exports hold every digit, and nothing that a spreadsheet rounds or runs", async (page) => {
  const text = `<@${DISCORD}>\n-${TWEET}\n1,58584E+18\n5e0be100123456789e012345`;
  await page.fill("textarea", text);
  assert.deepEqual(JSON.parse(await download(page, "Export JSON")), inspect(text, { now: NOW }));
  const rows = (await download(page, "Export CSV")).trimEnd().split("\r\n");
  const cells = rows.flatMap((row) => row.match(/"[^"]*"|[^,]+/g)).map((cell) => cell.replace(/^"/, ""));
  assert.equal(rows.length, 5);
  assert.ok(cells.includes(`'${DISCORD}`));
  assert.deepEqual(
    cells.filter((cell) => /^([=+@\t-]|\d{16,}$|[\d.,]+E\+)/.test(cell)),
    [],
  );
});

pageTest("markup in a paste, a file name, a layout or a link stays text", async (page) => {
  const markup = `<img src=x onerror="document.title='broken'"><b>${DISCORD}</b>`;
  const isInert = async () => assert.equal(await page.locator("main img, main b").count(), 0);
  await page.fill("textarea", `${markup}\n<:<b>a:${DISCORD}> t.co/a<b>`);
  await shows(page, "#results", "2 IDs");
  await isInert();
  await page.setInputFiles("#file", {
    name: "<b>a.txt",
    mimeType: "text/plain",
    buffer: Buffer.from(markup.repeat(999)),
  });
  await shows(page, "#attachment", "<b>a.txt");
  await isInert();
  await page.goto(`${page.url().split("#")[0]}#${new URLSearchParams({ q: markup, format: "<b>x", zone: markup })}`);
  await shows(page, "#results", '"<b>x"');
  await isInert();
});

pageTest("files are picked or dropped, in any encoding", async (page) => {
  for (const [name, bytes] of Object.entries(SHEETS)) {
    await pick(page, bytes);
    await shows(page, "#results", "2 IDs");
    assert.deepEqual(await column(page, "line"), ["4", "6"], name);
    assert.match(await page.inputValue("textarea"), name === "Windows-1252" ? /Jos\ufffd;/ : /José.*€/, name);
    await press(page, "Clear");
  }
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.txt"));
    return transfer;
  }, `<@${DISCORD}>`);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await shows(page, "#results", "30 April 2016");
});

pageTest("a workbook or an oversized file is refused, and the paste is kept", async (page) => {
  await page.fill("textarea", DISCORD);
  await pick(page, WORKBOOK);
  await shows(page, "#results [role=alert]", "xlsx", "save the sheet as CSV");
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(51 << 20)], "large.log"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await shows(page, "#results [role=alert]", "the limit is 50 MB");
  assert.equal(await page.inputValue("textarea"), DISCORD);
});

pageTest("100,000 pasted IDs are held aside, and shown a page at a time", async (page) => {
  const ids = Array.from({ length: 100_000 }, (_, index) => BigInt(THREE[0]) + (BigInt(index) << 32n));
  await page.evaluate((text) => navigator.clipboard.writeText(text), ids.join("\n"));
  await page.press("textarea", "ControlOrMeta+V");
  await shows(page, "#results", "100,000 IDs", "1 to 50 of 100,000");
  assert.equal(await page.inputValue("textarea"), "");
  await press(page, "Line");
  await press(page, "Next");
  assert.equal((await column(page, "line"))[0], "99,950");
  await page.fill("textarea", DISCORD);
  await shows(page, "#results", "30 April 2016");
});

pageTest("every example decodes", async (page) => {
  const examples = await page.locator("#examples button").all();
  assert.ok(examples.length > 3);
  for (const example of examples) {
    await example.click();
    await page.locator("#results .date, #results table").waitFor();
    await press(page, "Clear");
  }
});

pageTest("the page cannot connect anywhere, and runs from disk", async (page) => {
  const policy = await page.getAttribute('meta[http-equiv="Content-Security-Policy"]', "content");
  assert.match(policy, /^default-src 'none';/);
  assert.doesNotMatch(policy, /connect-src|unsafe-inline|'unsafe-eval/);
  await page.goto(new URL("index.html", WWW).href);
  await page.fill("textarea", DISCORD);
  await shows(page, "#results", "30 April 2016");
});

pageTest("an address that has just been entered is not overwritten by a write that was due", async (page) => {
  await page.evaluate((id) => {
    const [due, realSetTimeout, textarea] = [[], setTimeout, document.querySelector("textarea")];
    globalThis.setTimeout = (callback) => due.push(callback);
    textarea.value = "typed";
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
    globalThis.setTimeout = realSetTimeout;
    location.hash = `q=${id}`;
    for (const callback of due) callback();
  }, DISCORD);
  await shows(page, "#results", "Discord");
  assert.equal(await page.inputValue("textarea"), DISCORD);
});
