import { spawnSync } from "node:child_process";

/** What goes before a command to give it a network with only loopback. It is empty where the system does not allow that. */
export const isolation =
  [
    ["unshare", "--net"],
    ["unshare", "--net", "--map-root-user"],
  ]
    .map((command) => [...command, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"])
    .find(([command, ...args]) => spawnSync(command, [...args, "true"]).status === 0) ?? [];
