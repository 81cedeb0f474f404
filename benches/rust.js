// The crate beside snowid and ferroid: runs `rust/peers.rs` under criterion, and takes the median of its rounds.
// Then its tokio client, beside its generator.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/lib/shell.js";
import { figure, median, table } from "./lib/measure.js";
import { startWorker, TOKEN } from "./lib/workers.js";

const results = join(root, "target/criterion");
rmSync(results, { recursive: true, force: true });
/** @param {string} name @param {Record<string, string>} env */
const bench = (name, env) =>
  execFileSync("cargo", ["bench", "--locked", "--quiet", "--package", "edgeflake-bench", "--bench", name], {
    cwd: root,
    encoding: "utf8",
    env: { ...process.env, ...env },
    stdio: "pipe",
  });
const printed = bench("peers", { CRITERION_HOME: results });

/** @param {string} name */
function nsPerCall(name) {
  const rounds = readdirSync(results).filter((folder) => folder.startsWith(`${name}-`));
  const estimates = rounds.map((folder) =>
    JSON.parse(readFileSync(join(results, folder, "new/estimates.json"), "utf8")),
  );
  return median(estimates.map((estimate) => estimate.median.point_estimate));
}

const rows = [...printed.matchAll(/^soundness ((\d+)-(\d+))-(\w+) (\d+) (\d+)$/gm)].map(
  ([, work, batch, threads, name, duplicates, leadMs]) => {
    const [ns, ours] = [nsPerCall(`${work}-${name}`), name === "edgeflake"];
    const title = `${batch === "1" ? "one ID" : `a batch of ${batch}`}, ${threads === "1" ? "1 thread" : `${threads} threads`}`;
    const ratio = `${figure(nsPerCall(`${work}-snowid`) / ns, 2)}×`;
    return [ours ? title : "", name, figure(ns / Number(batch), 2), ours ? ratio : "", duplicates, leadMs];
  },
);
table("Rust", ["work", "contender", "ns per ID", "against snowid", "duplicates in a million", "lead, ms"], rows);

const LAYOUT = "epoch=2024-01-01,time:41,node:2,sequence:20";
const worker = await startWorker([], { NODE_ID: "1", LAYOUT });
try {
  const text = bench("client", { EDGEFLAKE_URL: worker.urls.main, API_TOKEN: TOKEN, LAYOUT, no_proxy: "127.0.0.1" });
  const rounds = [...text.matchAll(/^round (\S+) (\S+)$/gm)];
  const [generator, client] = [1, 2].map((nth) => median(rounds.map((round) => Number(round[nth]))));
  const row = [figure(client, 1), figure(generator, 1), `${figure(client / generator, 2)}×`];
  table("The tokio client", ["ns for a warm ID", "a `Generator`", "its cost against that"], [row]);
} finally {
  await worker.dispose();
}
