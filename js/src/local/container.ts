// A node's lock is seen only within one network namespace, and each container or pod has its own.

import { existsSync } from "node:fs";
import type { Danger } from "../copies.js";
import { isPermitted, variable } from "../host.js";

/** Of Kubernetes, Nomad, and the runtimes that follow systemd's container interface. */
const VARIABLES = ["KUBERNETES_SERVICE_HOST", "NOMAD_ALLOC_ID", "container"];
/** Of Docker and Podman. */
const FILES = ["/.dockerenv", "/run/.containerenv"];

/** Deno and Node's permission model may forbid a look. */
function mayLook(): boolean {
  return isPermitted({ name: "read" }) && isPermitted({ name: "env" }) && (process.permission?.has("fs.read") ?? true);
}

/** Some runtimes leave no other sign. Linux shows the first setting in every namespace, and the second only in the host's. */
function hasOwnNetwork(): boolean {
  return existsSync("/proc/sys/net/core/somaxconn") && !existsSync("/proc/sys/net/core/netdev_max_backlog");
}

export function containerDanger(): Danger | undefined {
  const remedy =
    'use connect from "edgeflake/client", or pass exclusive: true if no other container or host is given these nodes';
  if (!mayLook())
    return ["this process may not read the files and variables that tell a container from a host", remedy];
  const sign =
    VARIABLES.find(variable) ?? FILES.find(existsSync) ?? (hasOwnNetwork() && "a network namespace of its own");
  if (!sign) return undefined;
  return [
    `${sign} shows that this runs in a container, where claim cannot see the nodes that other replicas hold`,
    remedy,
  ];
}
