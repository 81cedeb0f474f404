// Builds and serves the Next.js project in the working directory beside an ID endpoint, and prints what came of both.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { call, deployment, TOKEN, Workerd } from "../support/workerd.js";

const NEXT = "../node_modules/next/dist/bin/next";
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };

const built = spawnSync(process.execPath, [NEXT, "build", "--webpack"], { env, encoding: "utf8" });
const log = built.stdout + built.stderr;
if (built.status !== 0) throw new Error(log);

const endpoint = new Workerd();
const args = [NEXT, "start", "--hostname", "127.0.0.1", "--port", "0"];
const server = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
const ended = once(server, "exit");
try {
  await endpoint.start(deployment());
  for await (const line of createInterface(server.stdout)) {
    const [url] = line.match(/http:\/\/127\.0\.0\.1:\d+/) ?? [];
    if (!url) continue;
    const { json, text } = await call(`${url}/api/ids?${new URLSearchParams({ url: endpoint.urls[0], token: TOKEN })}`);
    console.log(JSON.stringify({ log, answer: json ?? text }));
    break;
  }
} finally {
  server.kill("SIGKILL");
  await Promise.all([ended, endpoint.dispose()]);
}
