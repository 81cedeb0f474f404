// Usage: node scripts/bench.js [name…], where a name is that of a file in `benches/`.

import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { main, output, root, run, Stop } from "./lib/shell.js";
import { useBuildTools, useNode } from "./lib/toolchain.js";

await main(() => {
  const files = readdirSync(join(root, "benches")).filter((file) => file.endsWith(".js"));
  const all = files.map((file) => file.slice(0, -".js".length));
  const names = process.argv.length > 2 ? process.argv.slice(2) : all;
  const unknown = names.find((name) => !all.includes(name));
  if (unknown) throw new Stop(`there is no benchmark "${unknown}"; name any of ${all.join(", ")}`);
  useNode();
  useBuildTools();
  run("node", ["scripts/build.js"]);
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, Node ${output("node", ["--version"])}, ${output("rustc", ["--version"])}`,
  );
  // A process each, so that no benchmark inherits another's heap or compiled code.
  for (const name of names) run("node", ["--expose-gc", `benches/${name}.js`], { stdio: "inherit" });
});
