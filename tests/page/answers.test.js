// What people open a log or a sheet to learn, and whether their choices hold.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { compose } from "edgeflake";
import { idType } from "edgeflake/typed";
import { DISCORD, TWEET } from "../inspect/support.js";
import { TWEETS } from "../inspect/workbooks.js";
import {
  clipboard,
  column,
  download,
  formats,
  isInView,
  NOW,
  open,
  pageTest,
  paste,
  pick,
  press,
  reopen,
  shows,
} from "./support.js";

const own = (ageMs, node, sequence = 1) => `${compose({ unixMs: NOW - ageMs, node, sequence })}`;
const exported = async (page, name = "Export CSV") => (await download(page, name)).trim().split(/\r\n/);
const LAYOUT = "epoch=2025-01-01,tick=10ms,time:38,region:4,host:10,sequence:11";

pageTest(
  "the page of a Worker knows that Worker's layout",
  async (page) => {
    await page.fill("textarea", `${compose({ unixMs: NOW - 864e7, node: 5, sequence: 1 }, { layout: LAYOUT })}`);
    await shows(page, ".detail-head", "This Worker's layout");
    await shows(page, ".summary", "21 February 2026");
    await shows(page, ".legend", "region 0", "host 5");
    await page.fill("textarea", `<@${DISCORD}>`);
    await shows(page, ".detail-head", "Discord");
    await open(page, "Dates to IDs");
    assert.equal(await page.locator("#range-layout :checked").textContent(), "This Worker's layout");
    for (const [screen, list] of [
      ["Design a layout", "#designer-preset"],
      ["Decode", "#format"],
    ]) {
      await open(page, screen);
      await page.selectOption(list, "twitter");
      await page.selectOption(list, { label: "This Worker's layout" });
    }
    assert.match(await page.inputValue("#designer-text"), /^epoch=2025-01-01.*host:10/);
    await shows(page, ".detail-head", "This Worker's layout");
  },
  { extraHTTPHeaders: { layout: LAYOUT } },
);

pageTest(
  "a fresh ID is the Worker's, though the browser's clock is slow",
  async (page) => {
    await page.fill("textarea", own(-15_000, 247));
    await shows(page, ".detail-head", "Edgeflake default");
    await shows(page, ".when", "1 June 2026 02:00:15");
  },
  { extraHTTPHeaders: { layout: "default", time: `${+NOW + 15_000}` } },
);

pageTest("a key under which each ID stands once is not said to repeat", async (page) => {
  const [a, b, c] = [1, 2, 3].map((nth) => own(1000 * nth, 5));
  await page.fill("textarea", `order_id=${a} user_id=${c}\norder_id=${b} parent_id=${a} user_id=${c}\nparent_id=${a}`);
  await shows(page, ".repeats", "2 IDs repeat", "parent_id: 1", "user_id: 1");
  assert.doesNotMatch(await page.textContent(".repeats"), /order_id/);
});

pageTest(
  "an order that repeats shows among users that do, by its key, and the ends lead to their IDs",
  async (page) => {
    const order = (nth) => own(1000 * (nth === 30 ? 20 : nth + 1), 5);
    const line = (nth) => `user_id=${own(864e5 + (nth % 8), 37)} order_id=${order(nth)}`;
    await page.fill("textarea", Array.from({ length: 40 }, (_, nth) => line(nth)).join("\n"));
    await shows(page, ".repeats li", `${order(30)} occurs 2 times, on lines 20 and 31`);
    await press(page, "order_id: 1");
    assert.deepEqual(await column(page, "line"), ["20", "31"]);
    await press(page, "31 May 2026");
    await shows(page, ".opened", own(864e5 + 7, 37));
    await press(page, "1 June 2026");
    await shows(page, ".opened", order(0));
    for (const [sought, matches] of [
      ["order", "of 40 that match"],
      [`order_id=${order(30)}`, "of 2 that match"],
      [`user_id=${order(30)}`, "Nothing matches"],
      [`"order_id": "${order(3)}"`, "of 1 that match"],
    ]) {
      await page.fill("#filter-find", sought);
      await shows(page, ".pager", matches);
    }
    await page.fill("textarea", `a,b\n${order(1)},${order(2)}\n${order(3)},${order(4)}`);
    await page.selectOption("#filter-key", { index: 2 });
    assert.deepEqual(
      (await column(page, "key")).map((id) => id.trim()),
      [order(2), order(4)],
    );
  },
);

pageTest("a link or ID that is pasted against another gets a line of its own", async (page) => {
  const [first, second] = [DISCORD, "1187429361290248243"].map((id) => `https://discord.com/channels/@me/${id}`);
  await paste(page, first);
  await paste(page, second);
  await shows(page, "#results", "2 IDs");
  await page.press("textarea", "ControlOrMeta+Home");
  await paste(page, TWEET);
  await page.press("textarea", "ControlOrMeta+End");
  await page.keyboard.type(" id=");
  await paste(page, TWEET);
  assert.equal(await page.inputValue("textarea"), `${TWEET}\n${first}\n${second} id=${TWEET}`);
});

pageTest("the first button among a link's results copies its date", async (page) => {
  await press(page, "A Discord link");
  await page.locator("#examples button").last().press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await clipboard(page), "21 December 2023 17:20:21 Europe/Berlin");
});

pageTest("repeats, nodes and numbers passed over are told, and the table is searched and filtered", async (page) => {
  const ids = [own(4000, 5), own(3000, 37), own(2000, 5), own(4000, 5), own(1000, 5)];
  const others = [`price=${DISCORD}`, `<@${DISCORD}>`, "tweet_id=1.58584E+18"];
  await page.fill("textarea", [...ids.map((id) => `order created: ${id}`), ...others].join("\n"));
  await shows(page, ".repeats", "1 ID repeats", `${ids[0]} occurs 2 times, on lines 1 and 4`);
  await page.getByText("1 long number was passed over").click();
  await shows(page, ".passed", `line 6 ${DISCORD} Its key`);
  assert.match((await exported(page, "Export these numbers"))[1], new RegExp(`^6,'${DISCORD},`));
  await press(page, "Show the repeats");
  assert.deepEqual(await column(page, "line"), ["1", "4"]);
  await page.getByRole("button", { name: /datacenter 0, machine 5\s*4$/ }).click();
  assert.deepEqual(await column(page, "line"), ["1", "4", "3", "5"]);
  await page.selectOption("#filter-node", "");
  for (const [filter, value, lines] of [
    ["#filter-only", "damaged", ["8"]],
    ["#filter-kind", "discord", ["7"]],
  ]) {
    await page.selectOption(filter, value);
    assert.deepEqual(await column(page, "line"), lines);
    await page.selectOption(filter, "");
  }
  await page.getByLabel("Search for an ID").fill(ids[1]);
  await reopen(page);
  await shows(page, ".pager", "1 to 1 of 1 that match");
  assert.deepEqual(await column(page, "line"), ["2"]);
});

pageTest("a typed ID shows its prefix, and a sealed one no date", async (page) => {
  await page.fill("textarea", idType("ord").format(own(864e7, 32)));
  await shows(page, ".detail-head", "Edgeflake default ord");
  await shows(page, ".summary", "21 February 2026");
  await page.fill("textarea", idType("ord", { keys: ["5a".repeat(32)] }).format(own(0, 5)));
  await shows(page, "#results", "sealed ID");
  assert.equal(await page.locator("#results .date").count(), 0);
});

pageTest("a workbook is read by a script that is loaded only for one", async (page) => {
  const scripts = () => page.evaluate(() => document.scripts.length);
  await pick(
    page,
    Buffer.from(
      "Tweet IDs for the study;;;\nauthor;text;tweet;likes\nann;hi;204210656638021632;1\n".concat(
        "bo;on Discord;297705934287941632;2",
      ),
    ),
  );
  await shows(page, "#results", "2 IDs");
  assert.deepEqual([await formats(page), await scripts()], [["X (Twitter)", "X (Twitter)"], 1]);
  await pick(page, TWEETS);
  await shows(page, "#results", "4 IDs");
  assert.deepEqual([(await column(page, "key"))[1].trim(), await scripts()], ["1440715691217219587", 2]);
});

pageTest("an export holds only what damage has left, under the reading that was picked", async (page) => {
  await page.fill("textarea", "tweet_id\n1,08158E+18");
  assert.match((await exported(page))[1], /,twitter,post,2019-01-05T[\d:.]+Z\/2019-01-05T[\d:.]+Z,,,false,/);
  await page.fill("textarea", "tweet_id\n1585841080431320000");
  assert.match((await exported(page))[1], /,1666928951734,datacenter=10,false,/);
  await page.fill("textarea", `id;text\n${TWEET};love Instagram\n1,15151E+18;hi`);
  for (const [label, warning] of [
    ["Instagram", "Read as instagram, its time lies between 2015"],
    ["X (Twitter)", "Read as twitter, its time lies between 2019-07"],
  ]) {
    await press(page, label);
    assert.ok((await exported(page))[2].includes(warning));
  }
  await page.locator(".opener").nth(1).click();
  await shows(page, ".opened", "July 2019", "Read as twitter");
});

pageTest("the rows of an export can be matched to a sheet whose cells hold line breaks", async (page) => {
  const rows = ["text,tweet_id", `"one\ntwo https://t.co/Ab3dEf9hIj",${TWEET}`, "none,", "three,1440715691217219587"];
  await pick(page, Buffer.from(rows.join("\n")));
  await shows(page, "#results", "2 IDs", "1 short link is not listed");
  assert.deepEqual(
    (await exported(page)).map((row) => row.split(",").at(-1)),
    ["row", "2", "4"],
  );
  const added = [
    "tweet_id_time,tweet_id_local_time,tweet_id_format,tweet_id_note",
    "2022-10-28T03:49:11.734Z,2022-10-28T05:49:11.734+02:00,twitter,",
    ",,,",
    "2021-09-22T16:32:42.646Z,2021-09-22T18:32:42.646+02:00,twitter,",
  ];
  assert.equal(
    (await download(page, "Export my table with times")).trim(),
    rows.map((row, at) => `${row},${added[at]}`).join("\n"),
  );
});

pageTest(
  "the export of a table has the rows, order and zone of the screen, under the file's own name",
  async (page) => {
    const rows = [`${TWEET}\tZo\xeb`, "\tnobody", "1,44072E+18\tBo", "1138705241078013952\tAl"];
    const buffer = Buffer.from(`Our tweets\t\ntweet_id\tname\n${rows.join("\n")}`, "latin1");
    await page.setInputFiles("#file", { name: "posts.txt", mimeType: "text/plain", buffer });
    await shows(page, ".listing", "3 IDs");
    const saved = async () => {
      const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Export my table with times")]);
      assert.equal(file.suggestedFilename(), "posts-with-times.tsv");
      return readFileSync(await file.path(), "latin1")
        .trimEnd()
        .split("\n")
        .map((row) => row.split("\t"));
    };
    await press(page, "Time");
    const sorted = await saved();
    assert.deepEqual(
      sorted.map((cells) => cells[1]),
      ["", "name", "Al", "Bo", "Zo\xeb", "nobody"],
    );
    assert.deepEqual(sorted[1].slice(2, 4), ["tweet_id_time", "tweet_id_local_time"]);
    assert.deepEqual(sorted[4].slice(2, 4), ["2022-10-28T03:49:11.734Z", "2022-10-28T05:49:11.734+02:00"]);
    await page.selectOption("#filter-only", "damaged");
    assert.deepEqual(
      (await saved()).map((cells) => cells[1]),
      ["", "name", "Bo"],
    );
  },
);

pageTest("numbers that nothing speaks for get no date until one click reads them anyway", async (page) => {
  const ids = ["601782299374362324", "618617207970500549", "726768103359231513", "842441244473264082"];
  await page.fill("textarea", `listing,name,price\n${ids.map((id) => `${id},A room,80`).join("\n")}`);
  await shows(page, "#results", "No IDs found", "4 numbers have no date");
  await press(page, "Read them anyway");
  await shows(page, "#results", "4 IDs are ambiguous", "their dates may be false");
  await reopen(page);
  await shows(page, "#filter-key", "listing (4)");
  assert.match(await download(page, "Export my table with times"), /,80,2013-12-02T[^,]+,[^,]+,instagram,guess\n/);
  await press(page, "Undo");
  await shows(page, "#results", "No IDs found");
});

pageTest("a picked reading holds in the link, the row and the export", async (page) => {
  const pickX = () => page.getByRole("button", { name: /^X \(Twitter\) 20/ }).click();
  await page.fill("textarea", DISCORD);
  await pickX();
  await press(page, "Share link");
  assert.equal(await clipboard(page), await page.evaluate(() => location.href));
  await reopen(page);
  await shows(page, ".summary", "3 March 2012");
  await page.fill("textarea", `${DISCORD}\n381887113391505410`);
  await press(page, DISCORD);
  await pickX();
  await reopen(page);
  await shows(page, ".opened .summary", "3 March 2012");
  assert.equal((await formats(page))[0], "X (Twitter)");
  assert.match((await exported(page))[1], /,twitter,,2012-03-03T/);
});

pageTest(
  "ties in time fall back on the ID, the sort outlasts a new reading, and Next shows its first row",
  async (page) => {
    const earlier = Array.from({ length: 97 }, (_, nth) => own(6000 + nth, 5));
    await page.fill("textarea", [...[1, 2, 3].map((sequence) => own(5000, 5, sequence)), ...earlier].join("\n"));
    await press(page, "Time");
    await press(page, "Time");
    assert.deepEqual((await column(page, "line")).slice(0, 3), ["3", "2", "1"]);
    await press(page, "Discord");
    assert.deepEqual([(await formats(page))[0], (await column(page, "line"))[0]], ["Discord", "3"]);
    await press(page, "Next");
    assert.ok(await isInView(page, "tr.row"));
  },
);

pageTest("an age in days agrees with the date beside it", async (page) => {
  await page.fill("textarea", own(47 * 3_600_000, 247));
  await shows(page, ".when", "30 May 2026", "2 days ago");
});

pageTest(
  "on a phone, a message link shows the message's date first, and no cell overlaps another",
  async (page) => {
    await press(page, "A Discord link");
    await shows(page, ".headline", "message", "21 December 2023");
    assert.ok(await isInView(page, ".headline .day"));
    const [time, gap] = await Promise.all(
      ["time", "gap"].map((cell) => page.locator(`td.${cell}`).last().boundingBox()),
    );
    assert.ok(time.y + time.height <= gap.y);
  },
  { viewport: { width: 320, height: 640 } },
);

pageTest("an empty file or layout gets a message, and a shared result outlasts Decode and a reload", async (page) => {
  await pick(page, Buffer.alloc(0));
  await shows(page, "#results [role=alert]", "The file is empty");
  await page.goto(`${page.url().split("#")[0]}#q=${DISCORD}`);
  await open(page, "Decode");
  await page.reload();
  await shows(page, "#results", "30 April 2016");
  await page.selectOption("#format", "custom");
  await page.fill("#custom", "");
  await shows(page, "#results [role=alert]", "layout text is empty");
});

pageTest("the address catches up with fast typing", async (page) => {
  const text = `<@${DISCORD}> and <#${DISCORD}>`;
  await page.locator("textarea").pressSequentially(text);
  await page.waitForFunction((text) => new URLSearchParams(location.hash.slice(1)).get("q") === text, text);
  await reopen(page);
  assert.equal(await page.inputValue("textarea"), text);
});
