import { read } from "../docs/pages.js";

const [table] = read("docs/own-node.md").match(/^\| platform \|.*?\n\n/ms);

/** The variables and globals that the manual says are looked for. */
export const PLATFORM_SIGNS = [...table.matchAll(/`(\w+)`/g)].map(([, sign]) => sign);
