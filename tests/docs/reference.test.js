// The manual's links, commands and tables agree with the product.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as library from "edgeflake";
import { connect } from "edgeflake/client";
import { root } from "../../scripts/lib/shell.js";
import { PLATFORM_SIGNS } from "../support/platforms.js";
import { blocks, PAGES, read } from "./pages.js";

const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** Each name must stand whole, and not only as a part of a longer one. */
function assertMentions(page, names) {
  const isMentioned = (name) => new RegExp(`(?<![\\w/])${name.replace(/\W/g, "\\$&")}(?![\\w/])`).test(read(page));
  assert.ok(names.length > 0);
  assert.deepEqual(
    names.filter((name) => !isMentioned(name)),
    [],
  );
}

test("every link leads to a file, and to a heading in it", () => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of PAGES) {
    for (const link of found(read(page), /\]\((?!https:)([^)]+)\)/g)) {
      const [path, fragment] = link.split("#");
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(root, target)), `${page}: ${link}`);
      const anchors = fragment && found(read(target), /^#+ (.+)$/gm).map(anchor);
      assert.ok(!fragment || anchors.includes(fragment), `${page}: ${link}`);
    }
  }
});

test("the README lists every page", () => assertMentions("README.md", PAGES.slice(1)));

test("every `npm run` names a script", () => {
  const { scripts } = JSON.parse(read("package.json"));
  const inProject = (name) => read("js/cli/project.ts").includes(` ${name}: `);
  for (const name of PAGES.flatMap((page) => found(read(page), /npm run (\w+)/g)))
    assert.ok(name in scripts || inProject(name), name);
});

test("every export and method of the package is described", () => {
  const methods = Object.getOwnPropertyNames(library.Snowflake.prototype).filter((name) => name !== "constructor");
  assertMentions("docs/library.md", Object.keys(library));
  assertMentions("docs/own-node.md", methods);
});

test("the tables of routes and of variables are the Worker's", () => {
  const { paths } = JSON.parse(read("worker/openapi.json"));
  const routes = Object.entries(paths).flatMap(([path, { parameters: _, ...methods }]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  assert.deepEqual(found(read("docs/endpoint.md"), /^\| `([A-Z]+ [^?`]+)/gm).sort(), [...routes, "GET /"].sort());
  const cells = found(read("docs/worker.md"), /^\| (`[A-Z_]+`[^|]*)/gm).join();
  assert.deepEqual(found(cells, /([A-Z_]+)/g).sort(), found(read("src/service/variables.txt"), /(\w+)/g).sort());
});

test("the Rust that no doctest runs is that of an example", () => {
  const sources = read("examples/axum/src/main.rs") + read("examples/workers-rs/src/lib.rs");
  assert.deepEqual(
    blocks("docs/rust.md", "rust,ignore").map((block) => sources.includes(block)),
    [true, true],
  );
});

test("every sign of a platform is listed", () => {
  assert.deepEqual(PLATFORM_SIGNS, found(read("src/copies/platforms.txt"), /^(\S+)/gm));
});

test("each row of the table of presets decodes as its preset does", () => {
  const rows = [...read("docs/layouts.md").matchAll(/^\| `(\w+)` \| (\d+) \| (\w+) \| (.+) \|$/gm)];
  assert.deepEqual(
    rows.map(([, name]) => name),
    found(read("src/layout/presets.rs"), /\("(\w+)"/g),
  );
  for (const [, preset, epoch, tick, fields] of rows) {
    const id = preset === "safe53" ? 0x12_3456_789a_bcden : 0x1234_5678_9abc_def1n;
    const layout = `epoch=${epoch},tick=${tick},${fields}`;
    assert.deepEqual(library.decode(id, { layout }), library.decode(id, { layout: preset }));
  }
});

test("a holder mints the lease protocol's vectors", async () => {
  const rows = [
    ...read("docs/leases.md").matchAll(/^\| `(\w+)` \| (\d+) \| (\d+) to (\d+) \| (\d+) \| (\d+) \| (\d+) \|$/gm),
  ];
  assert.ok(rows.length >= 4);
  for (const [, layout, ...cells] of rows) {
    const [node, start, end, tick, place] = cells.map(Number);
    const batch = { node, sequences: { start, end }, ticks: { start: tick, end: tick + 10 } };
    const { unixMs: nowUnixMs } = library.decode(cells.at(-1), { layout });
    const fetch = async (_, { body }) =>
      Response.json({ id: JSON.parse(body).id, nowUnixMs, layout, maxLeadMs: 1000, batch });
    const ids = await connect({ binding: { fetch }, token: "any" }).batch(place + 1);
    assert.equal(`${ids.at(-1)}`, cells.at(-1));
  }
});
