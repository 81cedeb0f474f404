// Usage: node postgres/scripts/build.js [path of pg_config]
// Builds the extension for an installed PostgreSQL, and prints the directory that holds the files to install.

import { main, Stop } from "../../scripts/lib/shell.js";
import { buildExtension } from "./lib/extension.js";
import { checkSystem, describe } from "./lib/tools.js";

await main(() => {
  checkSystem();
  const pgConfig = process.argv[2] ?? "pg_config";
  const postgres = describe(pgConfig);
  if (!postgres) {
    throw new Stop(
      `\`${pgConfig}\` is missing, or its server's headers are. Install them (on Debian, postgresql-server-dev-N), or give the path of another pg_config.`,
    );
  }
  console.log(buildExtension(postgres));
});
