import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CLI } from "./support.js";

function blocks(page, language) {
  const markdown = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  const found = [...markdown.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map((match) => match[1]);
  assert.ok(found.length > 0);
  return found;
}

test("each value in inspect.md is what its line gives", () => {
  for (const block of blocks("inspect.md", "js")) {
    const checked = block.replace(/^(.+); \/\/ (.+)$/gm, "assert.deepEqual($1, $2);");
    assert.notEqual(checked, block);
    const input = `import assert from "node:assert/strict";\n${checked}`;
    execFileSync(process.execPath, ["--input-type=module"], { input, cwd: new URL(".", import.meta.url) });
  }
});

test("each command in cli.md prints what follows it", () => {
  const examples = blocks("cli.md", "console").flatMap((block) => block.split(/^\$ /m).slice(1));
  for (const example of examples) {
    const [command, ...expected] = example.split("\n");
    const script = `edgeflake() { "$NODE" "$CLI" "$@"; }; ${command}`;
    const env = { ...process.env, NODE: process.execPath, CLI };
    const printed = execFileSync("sh", ["-c", script], { env, encoding: "utf8" });
    assert.equal(printed.replaceAll("\r", ""), expected.join("\n"), command);
  }
});
