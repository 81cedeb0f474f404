import { spawnSync } from "node:child_process";
import {
  constants,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { version } from "../../package.json";
import { shown } from "../src/arguments.js";
import { type Command, EXIT, Failure } from "./command.js";
import { print } from "./output.js";
import { projectFiles } from "./project.js";

const DEFAULT_EPOCH_YEAR = 2024;
/** What 41 bits of milliseconds hold. */
const LAYOUT_YEARS = 69;
const TARBALL = `edgeflake-${version}.tgz`;

export const initCommand: Command = {
  usage: "init [DIR] --datacenter N [--oldest YEAR]",
  summary: "Write a project that deploys the ID endpoint to Cloudflare. It overwrites nothing.",
  help: `
  DIR             edgeflake-ids unless given
  --datacenter N  0 to 31, and used by no other deployment or generator
  --oldest YEAR   that of the oldest row to be given an ID of its own date, if that is before ${DEFAULT_EPOCH_YEAR}

It asks for what is not given.
`,
  values: ["datacenter", "oldest"],
  flags: [],
  async run({ values, words: [given = "edgeflake-ids", ...others] }) {
    if (others.length > 0)
      throw new Failure(EXIT.usage, `init takes one directory, but was also given ${shown(others[0])}`);
    const directory = resolve(given);
    const { datacenter, epochYear } = await interview(values.get("datacenter"), values.get("oldest"));
    const name =
      basename(directory)
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-")
        .slice(0, 54)
        .replace(/-$/, "") ?? "edgeflake-ids";
    const layout =
      epochYear < DEFAULT_EPOCH_YEAR
        ? `epoch=${epochYear}-01-01,time:41,datacenter:5,machine:5,sequence:12`
        : undefined;
    const files = projectFiles({ name, datacenter, layout, tarball: TARBALL });

    // wrangler would prefer either JSON file to the one written here.
    const taken = [...Object.keys(files), TARBALL, "wrangler.json", "wrangler.jsonc"].filter((file) =>
      existsSync(join(directory, file)),
    );
    if (taken.length > 0) {
      throw new Failure(
        EXIT.failed,
        `${directory} already has ${taken.join(", ")}; nothing was written, so name another directory`,
      );
    }
    try {
      mkdirSync(directory, { recursive: true });
      packSelf(join(directory, TARBALL));
      for (const [file, text] of Object.entries(files)) {
        writeFileSync(join(directory, file), text, { flag: "wx", mode: file === ".dev.vars" ? 0o600 : 0o666 });
      }
    } catch (error) {
      throw new Failure(EXIT.failed, `the project could not be written: ${(error as Error).message}`);
    }
    await print(`Wrote ${name}, on datacenter ${datacenter}. Its IDs hold times from ${epochYear} to ${epochYear + LAYOUT_YEARS}.
If older rows are to get IDs of their own dates, start again in an empty folder with --oldest YEAR.

  cd ${given}
  npm install
  npm run dev
  npm run deploy
`);
  },
};

async function interview(givenDatacenter: string | undefined, givenOldest: string | undefined) {
  // A script that gives the datacenter is asked nothing.
  const asks = givenDatacenter === undefined || process.stdin.isTTY;
  const terminal = asks ? createInterface({ input: process.stdin, output: process.stderr }) : undefined;
  const lines = terminal?.[Symbol.asyncIterator]();
  const ask = async (question: string): Promise<string> => {
    terminal?.setPrompt(question);
    terminal?.prompt();
    return (await lines?.next())?.value?.trim() ?? "";
  };
  try {
    const datacenter =
      givenDatacenter ?? (await ask("Which datacenter, from 0 to 31, does no other deployment or generator use? "));
    if (!/^\d+$/.test(datacenter) || Number(datacenter) > 31) {
      const cause =
        datacenter === ""
          ? "there is no default, since two deployments on one datacenter can repeat IDs"
          : `not ${shown(datacenter)}`;
      throw new Failure(EXIT.usage, `give --datacenter N, from 0 to 31: ${cause}`);
    }
    let oldest =
      givenOldest ?? (await ask(`Do any rows that will get IDs date from before ${DEFAULT_EPOCH_YEAR}? [y/N] `));
    if (givenOldest === undefined && /^y(es)?$/i.test(oldest)) oldest = await ask("From which year is the oldest? ");
    else if (givenOldest === undefined && /^(no?)?$/i.test(oldest)) oldest = `${DEFAULT_EPOCH_YEAR}`;
    const year = Number(oldest.match(/^(\d{4})(-\d\d-\d\d.*)?$/)?.[1]);
    if (!(year >= 1970))
      throw new Failure(EXIT.usage, `the oldest row's year must be 1970 or later, like 2019, not ${shown(oldest)}`);
    return { datacenter: Number(datacenter), epochYear: Math.min(year, DEFAULT_EPOCH_YEAR) };
  } finally {
    terminal?.close();
  }
}

/** The package is on no registry, so the project gets a copy. Without its scripts, nothing tries to build it. */
function packSelf(destination: string): void {
  const [source, scratch] = [fileURLToPath(new URL("..", import.meta.url)), mkdtempSync(join(tmpdir(), "edgeflake-"))];
  try {
    const {
      scripts: _,
      devDependencies: __,
      ...manifest
    } = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
    writeFileSync(join(scratch, "package.json"), JSON.stringify(manifest, null, 2));
    for (const part of ["dist", "LICENSE", "README.md"])
      cpSync(join(source, part), join(scratch, part), { recursive: true });
    const { status, stderr } = spawnSync("npm pack --no-dry-run --pack-destination .", {
      cwd: scratch,
      shell: true,
      encoding: "utf8",
    });
    if (status !== 0) throw new Error(`npm pack failed: ${stderr}`);
    copyFileSync(join(scratch, TARBALL), destination, constants.COPYFILE_EXCL);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
