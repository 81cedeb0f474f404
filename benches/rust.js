// The crate beside snowid and ferroid: runs `rust/peers.rs` under criterion, and takes the median of its rounds.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/lib/shell.js";
import { figure, median, table } from "./lib/measure.js";

const results = join(root, "target/criterion");
rmSync(results, { recursive: true, force: true });
const printed = execFileSync("cargo", ["bench", "--locked", "--quiet", "--package", "edgeflake-bench"], {
  cwd: root,
  encoding: "utf8",
  env: { ...process.env, CRITERION_HOME: results },
  stdio: "pipe",
});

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
