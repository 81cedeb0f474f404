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
  const env = {
    ...process.env,
    ...given,
    REPLICA: "8",
    TMPDIR: directory,
    no_proxy: "127.0.0.1",
    npm_config_offline: "true",
  };
  for (const page of PAGES) {
    for (const [language, check] of Object.entries({ js: checkScript, console: checkSession })) {
      for (const [index, block] of blocks(page, language).entries()) {
        await t.test(`${page}, ${language} block ${index + 1}`, () => check(block, env));
      }
    }
  }
});

test("the Python recipe refills its buffer, and repeats nothing across threads and a fork", async (t) => {
  const { url } = await deploy(t, { isOpen: false });
  const use = `
from concurrent.futures import ThreadPoolExecutor
first = next_id()
child = os.fork()
if child: os.wait()
print(*([first] if child else []), *ThreadPoolExecutor(4).map(lambda _: next_id(), range(2500)), flush=True)`;
  const env = { ...process.env, EDGEFLAKE_URL: url, API_TOKEN: TOKEN, no_proxy: "127.0.0.1" };
  const input = blocks("docs/endpoint.md", "python")[0] + use;
  const ids = execFileSync("python3", ["-"], { input, env, encoding: "utf8" }).match(/\d{18,19}/g);
  assert.deepEqual([ids.length, new Set(ids).size], [5001, 5001]);
});
