#!/usr/bin/env node
import { version } from "../../package.json";
import { shown } from "../src/arguments.js";
import { EdgeflakeError } from "../src/error.js";
import { boundsCommand } from "./bounds.js";
import { type Command, EXIT, Failure, parse } from "./command.js";
import { decodeCommand } from "./decode.js";
import { initCommand } from "./init.js";
import { layoutCommand } from "./layout.js";
import { newCommand } from "./new.js";
import { ClosedPipe, print } from "./output.js";
import { schemaCommand } from "./schema.js";
import { sealCommand, unsealCommand } from "./seal.js";
import { serveCommand } from "./serve.js";

const COMMANDS = new Map<string, Command>([
  ["new", newCommand],
  ["decode", decodeCommand],
  ["seal", sealCommand],
  ["unseal", unsealCommand],
  ["bounds", boundsCommand],
  ["layout", layoutCommand],
  ["schema", schemaCommand],
  ["init", initCommand],
  ["serve", serveCommand],
]);

const HELP = `Usage: edgeflake COMMAND [OPTIONS]

${[...COMMANDS.values()].map(({ usage, summary }) => `  edgeflake ${usage}\n      ${summary}\n`).join("\n")}
  edgeflake COMMAND --help, edgeflake --version

Exit codes: 0 done, 1 no ID found or the work failed, 2 wrong usage.
`;

async function run([name, ...args]: string[]): Promise<void> {
  if (name === "--version" || name === "-v") return print(`${version}\n`);
  if (name === "help" && args.length > 0) return run([args[0], "--help"]);
  if (name === "--help" || name === "-h" || name === "help") return print(HELP);
  if (name === undefined) throw new Failure(EXIT.usage, `name a command\n\n${HELP.trimEnd()}`);
  const command = COMMANDS.get(name);
  if (!command) {
    throw new Failure(EXIT.usage, `unknown command ${shown(name)}; use one of ${[...COMMANDS.keys()].join(", ")}`);
  }
  const given = parse(name, command, args);
  if (given.flags.has("help")) return print(`Usage: edgeflake ${command.usage}\n\n${command.summary}\n${command.help}`);
  return command.run(given);
}

try {
  await run(process.argv.slice(2));
} catch (error) {
  if (error instanceof Failure || error instanceof EdgeflakeError) {
    console.error(`edgeflake: ${error.message}`);
    if (error instanceof EdgeflakeError && error.code === "NODE_NOT_EXCLUSIVE")
      console.error("For this command, exclusive: true is written --exclusive.");
    const misused = error instanceof EdgeflakeError && error.code.startsWith("INVALID_");
    process.exitCode = error instanceof Failure ? error.exitCode : misused ? EXIT.usage : EXIT.failed;
  } else if (!(error instanceof ClosedPipe)) {
    throw error;
  }
}
