// Sixteen processes on one node, which are killed and replaced while they mint.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { countDuplicates } from "../support/ids.js";
import { isolation } from "../support/isolation.js";

const PROCESSES = 16;
const LIVES = 3;
const LINES_IN_A_LIFE = 6;

/** `target` is the arguments of `fixtures/holder.js`. `upset` is called twice on the way, to kill a server. */
export async function checkCrowd(t, target, upset = () => {}) {
  const [ids, values] = [[], []];
  const [command, ...args] = [
    ...isolation,
    process.execPath,
    join(import.meta.dirname, "fixtures/holder.js"),
    ...target,
  ];
  t.diagnostic(isolation.length > 0 ? "each in a network namespace of its own" : "all in one network namespace");

  async function live() {
    const holder = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
    t.after(() => holder.kill("SIGKILL"));
    const ended = once(holder, "exit");
    let lines = 0;
    for await (const line of createInterface(holder.stdout)) {
      const [value, ...minted] = line.split(" ");
      values.push([value]);
      ids.push(minted);
      if (++lines === LINES_IN_A_LIFE) break;
    }
    holder.kill("SIGKILL");
    assert.deepEqual(await ended, [null, "SIGKILL"]);
  }

  await Promise.all(
    Array.from({ length: PROCESSES }, async (_, nth) => {
      for (let life = 0; life < LIVES; life++) {
        if (nth === 0 && life > 0) await upset();
        await live();
      }
    }),
  );
  assert.equal(ids.length, PROCESSES * LIVES * LINES_IN_A_LIFE);
  assert.deepEqual([countDuplicates(ids), countDuplicates(values)], [0, 0]);
}
