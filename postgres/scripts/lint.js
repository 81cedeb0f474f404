// rustfmt and clippy on the extension, and the type checker on its scripts. `--fix` applies the formatting.

import { main, run, say } from "../../scripts/lib/shell.js";
import { usePackages } from "../../scripts/lib/toolchain.js";
import { cargo } from "./lib/extension.js";
import { folder, postgresOrSkip } from "./lib/tools.js";

await main(() => {
  usePackages();
  usePackages("postgres");
  say("the PostgreSQL extension: rustfmt, the type checker and clippy");
  run("cargo", ["fmt", ...(process.argv.includes("--fix") ? [] : ["--check"])], { cwd: folder });
  run("tsc", ["--project", "postgres"]);
  const postgres = postgresOrSkip(18, "clippy on the extension");
  if (postgres) cargo(postgres, "clippy", ["--quiet", "--", "-D", "warnings"]);
});
