import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { bounds } from "edgeflake";
import { DISCORD } from "../inspect/support.js";
import { clipboard, isInView, open, pageTest, press, reopen, shows } from "./support.js";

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

pageTest("each screen has its title, and its state in the address, after Back and on a reload", async (page) => {
  const titles = new Set();
  for (const [screen, field, value, result, answer] of [
    ["Decode", "textarea", `<@${DISCORD}>`, "#results", "30 April 2016"],
    ["Dates to IDs", "#range-table", "orders", "pre", "FROM orders"],
    [
      "Design a layout",
      "#designer-text",
      "epoch=2020-01-01,time:41,rack:3,sequence:12",
      "#designer-result",
      "Nodes 8 ",
    ],
  ]) {
    await open(page, screen);
    await page.fill(field, value);
    titles.add(await page.title());
    for (const comeBack of [() => page.goto("about:blank").then(() => page.goBack()), () => reopen(page)]) {
      await comeBack();
      await shows(page, result, answer);
      assert.equal(await page.inputValue(field), value);
    }
  }
  assert.deepEqual([titles.size, await page.inputValue("#designer-preset")], [3, ""]);
  await page.goto(`${page.url().split("#")[0]}#format=twitter`);
  await page.locator("#format").waitFor();
  assert.equal(await page.inputValue("#format"), "twitter");
});

pageTest(
  "the epoch finder reads times as logs write them, rounds within their precision, and keeps the fields",
  async (page) => {
    await open(page, "Design a layout");
    await page.fill("#epoch-id", "523796604549869625");
    await page.fill("#epoch-time", "2023-06-15T09:41:27.318Z");
    await shows(page, "#epoch-result", "1561939245123");
    await page.fill("#designer-epoch", "");
    for (const time of ["2023-06-15 09:41:27 UTC", "2023-06-15 11:41:27 +0200", "1686822087"]) {
      await page.fill("#epoch-time", "");
      await page.fill("#epoch-time", time);
      await shows(page, "#epoch-result", "1561939244805");
    }
    await page.fill("#designer-text", "epoch=2010-01-01,time:41,region:3,host:7,sequence:12");
    await page.fill("#epoch-id", "457117426539049017");
    await press(page, "Use it above");
    assert.equal(
      await page.inputValue("#designer-text"),
      "epoch=2020-01-01T00:00:00.000Z,time:41,region:3,host:7,sequence:12",
    );
  },
);

pageTest("a reserved or quoted name gives valid SQL, and a skipped hour is named", async (page) => {
  await open(page, "Dates to IDs");
  for (const [name, sql] of [
    ["order", 'FROM "order"'],
    ["[dbo].[Messages]", 'FROM "dbo"."Messages"'],
    ["`my-project.dataset.messages`", "FROM `my-project.dataset.messages` WHERE"],
    ["`a; DROP TABLE b`", 'FROM "a; DROP TABLE b" WHERE'],
    ['"order"', 'FROM "order" WHERE'],
    ["", "Give the name of the table"],
  ]) {
    await page.fill("#range-table", name);
    await shows(page, "#range-result", sql);
  }
  for (const zone of ["Asia/Kolkata", "Europe/Kyiv", "Europe/Berlin"]) {
    // A list forgets what was typed when it loses the focus.
    await page.focus("#range-table");
    await page.locator("#range-zone").pressSequentially(zone.split("/")[1]);
    assert.equal(await page.inputValue("#range-zone"), zone);
  }
  await page.fill("#range-from", "2025-03-30T02:30");
  await shows(page, "#range-result", "02:30 does not exist in Europe/Berlin");
});

pageTest(
  "the designer warns of likely slips, withholds an invalid layout, and hands a valid one to the screen that is asked for",
  async (page) => {
    await open(page, "Design a layout");
    for (const [field, value, warning] of [
      ["#designer-epoch", "2026", "write 2026-01-01"],
      ["#designer-epoch", "1704067200", "write 1704067200000"],
      ["#designer-tick", "5000", "A long tick."],
      ["#designer-text", "wrong", "Not a layout yet."],
    ]) {
      await page.fill(field, value);
      await shows(page, "#designer-result", warning);
    }
    assert.equal(await page.locator("#designer-actions button:disabled").count(), 3);
    const layout = "epoch=2020-01-01,time:41,rack:3,sequence:12";
    await page.fill("#designer-text", layout);
    await page.getByRole("button", { name: "Decode with it" }).press("Enter");
    assert.deepEqual(
      [await isInView(page, "textarea"), await page.evaluate(() => document.activeElement.id)],
      [true, "text"],
    );
    await open(page, "Design a layout");
    await press(page, "Find a range with it");
    await shows(page, "#range-result", "Least");
    assert.equal(await page.inputValue("#range-custom"), layout);
  },
  { viewport: { width: 320, height: 640 } },
);

pageTest("the SQL selects the rows of its range on SQLite, whatever the names and casts", async (page) => {
  const database = new DatabaseSync(":memory:");
  await open(page, "Dates to IDs");
  const { min, max } = bounds(new Date("2026-05-24T22:00Z"), new Date("2026-05-31T22:00Z"));
  for (const table of ["events", "`project.dataset.messages`"]) {
    database.exec(`CREATE TABLE ${table} (place TEXT, id TEXT, "messageId" INTEGER, "order" INTEGER)`);
    const insert = database.prepare(`INSERT INTO ${table} VALUES (?, ?, ?, ?)`);
    for (const [place, id] of Object.entries({ before: min - 1n, first: min, last: max, after: max + 1n })) {
      insert.run(place, `${id}`, id, id);
    }
  }
  for (const [table, column, written] of [
    ["events", "CAST(id AS BIGINT)", "CAST(id AS BIGINT)"],
    ["events", "messageId", '"messageId"'],
    ["main.events", "cast(order as integer)", 'cast("order" as integer)'],
    ["`project.dataset.messages`", "messageId", "`messageId`"],
  ]) {
    await page.fill("#range-table", table);
    await page.fill("#range-column", column);
    await shows(page, "pre", `FROM ${table} WHERE ${written} BETWEEN`);
    const rows = database.prepare(await page.innerText("pre"), { readBigInts: true }).all();
    assert.deepEqual(
      rows.map(({ place }) => place),
      ["first", "last"],
    );
  }
  for (const [column, answer] of [
    ["id::bigint", "WHERE id::bigint BETWEEN"],
    ["abs(id)", "or a cast such as CAST(id AS BIGINT)"],
    ["CAST(id AS INT) OR CAST(1 AS INT)", "or a cast such as"],
  ]) {
    await page.fill("#range-column", column);
    await shows(page, "#range-result", answer);
  }
});

pageTest("a day whose midnight was skipped begins at its first instant", async (page) => {
  await open(page, "Dates to IDs");
  await page.selectOption("#range-zone", "America/Santiago");
  await page.fill("#range-from", "2025-09-07T00:00");
  // This midnight came an hour late, since the clocks went back just before it.
  await page.fill("#range-to", "2026-04-05T00:00");
  await shows(page, "pre", "from 2025-09-07T04:00:00.000Z", "up to 2026-04-05T04:00:00.000Z");
});

pageTest("the designer says how many bits are used, and why the 64th adds no years", async (page) => {
  await open(page, "Design a layout");
  await shows(page, "#designer-result", "63 of 64 bits are used", "69.7 years");
  await page.getByLabel("Bits of time").fill("42");
  await shows(page, "#designer-result", "top bit is never set", "42 bits of time last no longer than 41", "69.7 years");
});

pageTest("an epoch comes with its margin, from a date, a stamp, words or quoted values", async (page) => {
  await open(page, "Design a layout");
  await page.fill("#epoch-id", `"${DISCORD}",`);
  for (const [time, ...answers] of [
    ["2016-04-30", "1420070400000", "give or take 12 h"],
    ["20160430111825", "1420070400000", "give or take 1 s"],
    ["20161330111825", "The time must be like"],
    ["Sat Apr 30 13:18:25 +0200 2016", "1420070400000", "give or take 1 s"],
    ["30 April 2016 11:18", "1420070400000", "give or take 1 min"],
    ["April 2016", "The time must be like"],
    ['"2016-04-30T11:18:25.796Z"', "1420070400000", "give or take 1 ms"],
  ]) {
    await page.fill("#epoch-time", time);
    await shows(page, "#epoch-result", ...answers);
  }
});
