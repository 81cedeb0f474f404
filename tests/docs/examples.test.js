// Runs the `js` and `console` blocks. Those in Rust run as doctests, and those in SQL or for D1 with their own suites.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { deploy, TOKEN } from "../support/workerd.js";
import { blocks, PAGES } from "./pages.js";

/** `expression; // => value` and `expression; // throws CODE` become assertions. */
function checkScript(block, env) {
  const checked = block
    .replace(/^(.+); \/\/ => (.+)$/gm, "assert.deepEqual($1, $2);")
    .replace(/^(.+); \/\/ throws (\w+)$/gm, 'assert.throws(() => $1, { code: "$2" });');
  assert.notEqual(checked, block, "an example must show a result");
  const input = `import assert from "node:assert/strict";\n${checked}`;
  execFileSync(process.execPath, ["--input-type=module"], { input, cwd: root, env, stdio: "pipe" });
}

/** Each `$ command` must print what follows it, except that a minted ID need only have the same form. */
function checkSession(block, env) {
  for (const example of block.split(/^\$ /m).slice(1)) {
    const [command, ...expected] = example.split("\n");
    const script = `edgeflake() { "$NODE" "$CLI" "$@"; }; ${command.replace("http://127.0.0.1:8787", env.EDGEFLAKE_URL)}`;
    const printed = execFileSync("sh", ["-c", script], { env, encoding: "utf8" }).replaceAll("\r", "");
    const form = (text) => (/\/v1\/id/.test(command) ? text.replace(/\d{18,19}|^\w{11}$/gm, "ID") : text).trimEnd();
    assert.equal(form(printed), form(expected.join("\n")), command);
  }
}

test("the examples give the results that they show", async (t) => {
  const { url, directory } = await deploy(t);
  const given = { EDGEFLAKE_URL: url, API_TOKEN: TOKEN, NODE: process.execPath, CLI: join(root, "dist/cli.js") };
  const env = { ...process.env, ...given, REPLICA: "8", TMPDIR: directory, no_proxy: "127.0.0.1" };
  for (const page of PAGES) {
    for (const [language, check] of Object.entries({ js: checkScript, console: checkSession })) {
      for (const [index, block] of blocks(page, language).entries()) {
        await t.test(`${page}, ${language} block ${index + 1}`, () => check(block, env));
      }
    }
  }
});
