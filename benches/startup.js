// Time to the first ID, in fresh processes.

import { output, Stop } from "../scripts/lib/shell.js";
import { figure, interleave, table } from "./lib/measure.js";
import { startConstant, startWorker } from "./lib/workers.js";

const ROUNDS = 21;

/** @param {string} type @param {string} code */
const inNode = (type, code) => () => {
  const timed = `const start = performance.now(); ${code}; const ms = performance.now() - start; console.log(ms)`;
  const printed = output(process.execPath, [`--input-type=${type}`, "-e", timed]);
  if (printed === undefined) throw new Stop(`this failed: ${code}`);
  return Number(printed);
};

/** @param {typeof startWorker} start */
const inWorkerd = (start) => async () => {
  const began = performance.now();
  const server = await start();
  await (await fetch(`${server.urls.main}/v1/id`)).text();
  const ms = performance.now() - began;
  await server.dispose();
  return ms;
};

const pairs = {
  "`require` to first ID, beside nodejs-snowflake": {
    ours: inNode("commonjs", 'new (require("edgeflake").Snowflake)({ node: 1 }).next()'),
    theirs: inNode("commonjs", 'new (require("nodejs-snowflake").Snowflake)().getUniqueID()'),
  },
  "`import` to first ID, beside nodejs-snowflake": {
    ours: inNode("module", 'new (await import("edgeflake")).Snowflake({ node: 1 }).next()'),
    theirs: inNode("module", 'new (await import("nodejs-snowflake")).Snowflake().getUniqueID()'),
  },
  "workerd's start to first ID, with a new registry, beside a constant": {
    ours: inWorkerd(startWorker),
    theirs: inWorkerd(() => startConstant("1", {})),
  },
};
const rows = [];
for (const [title, contenders] of Object.entries(pairs)) {
  const { ours, theirs } = await interleave(contenders, ROUNDS);
  rows.push([title, figure(ours, 1), figure(theirs, 1)]);
}
table("Start-up", ["work", "edgeflake, ms", "peer, ms"], rows);
