// Usage: node postgres/scripts/test.js [--pg 15] [--pg 18] [name…], where a name is that of a file in `postgres/tests/`.
// Builds the extension, and tests it on throwaway servers: PostgreSQL 18 unless told otherwise, and in CI 15 as well.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { main, root, run, Stop, say } from "../../scripts/lib/shell.js";
import { usePackages } from "../../scripts/lib/toolchain.js";
import { withSandbox } from "./lib/sandbox.js";
import { folder, MAJORS, postgresOrSkip } from "./lib/tools.js";

const SUFFIX = ".test.js";

function readArguments() {
  const files = readdirSync(join(folder, "tests")).filter((file) => file.endsWith(SUFFIX));
  const all = files.map((file) => file.slice(0, -SUFFIX.length));
  const { values, positionals } = parseArgs({
    options: { pg: { type: "string", multiple: true, default: process.env.CI ? ["18", "15"] : ["18"] } },
    allowPositionals: true,
  });
  const version = values.pg.find((major) => !MAJORS.includes(Number(major)));
  if (version !== undefined) throw new Stop(`--pg takes one of ${MAJORS.join(", ")}, not "${version}"`);
  const unknown = positionals.find((name) => !all.includes(name));
  if (unknown) throw new Stop(`there is no test file "${unknown}"; name any of ${all.join(", ")}`);
  return { majors: values.pg.map(Number), names: positionals.length > 0 ? positionals : all };
}

await main(async () => {
  const { majors, names } = readArguments();
  for (const major of majors) {
    const postgres = postgresOrSkip(major, `the tests on PostgreSQL ${major}`);
    if (!postgres) continue;
    usePackages("postgres");
    // The tests compare the extension's answers with the npm package's.
    if (!existsSync(join(root, "dist/esm/index.js"))) run("node", ["scripts/build.js", "package"]);
    await withSandbox(postgres, (sandbox) => {
      say(`testing on PostgreSQL ${major}`);
      const options = ["--test", "--test-concurrency=2", "--test-timeout=600000", "--test-reporter=spec"];
      const env = { ...process.env, EDGEFLAKE_SANDBOX: JSON.stringify(sandbox) };
      run("node", [...options, ...names.map((name) => `postgres/tests/${name}${SUFFIX}`)], { stdio: "inherit", env });
    });
  }
});
