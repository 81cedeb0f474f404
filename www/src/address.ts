// Each screen's state lives after the `#` of the address, which browsers never send to the host.

const TOOLS = ["decode", "range", "designer"] as const;
export type Tool = (typeof TOOLS)[number];

export interface Screen {
  title: string;
  /** Takes on the state that an address holds. */
  restore(state: URLSearchParams): void;
  /** It has come into view. */
  enter?(): void;
}

/** Safari throws past 100 changes of the address in 30 s. A burst, and then one at each interval, stays below that. */
const [BURST_WRITES, WRITE_INTERVAL_MS] = [30, 500];

/** Kept in the history beside the address, so that it outlasts a reload and is no part of a shared link. */
export const visit: Record<Tool, string> & { ownFormat: string } = {
  decode: "decode",
  range: "range",
  designer: "designer",
  ownFormat: history.state?.ownFormat ?? "",
};

let screens: Record<Tool, Screen> | undefined;
let current: Tool = "decode";
let recentWrites = 0;
let isWriteDue = false;
/** The address as the page last read or wrote it. */
let knownHash = "";
/** Back and Forward leave an address with no warning. For one that a write was due to, what it should have held. */
const overtaken = new Map<string, string>();

function write(): void {
  // A new address shows before its event arrives, and must last until then.
  if (!isWriteDue || location.hash !== knownHash) return;
  const isBare = knownHash === "" && visit[current] === "decode";
  history.replaceState(visit, "", isBare ? null : `#${visit[current]}`);
  knownHash = location.hash;
  isWriteDue = false;
  if (recentWrites++ === 0) setTimeout(forgetOneWrite, WRITE_INTERVAL_MS);
}

function writeSoon(): void {
  isWriteDue = true;
  if (recentWrites < BURST_WRITES) write();
}

function forgetOneWrite(): void {
  if (--recentWrites > 0) setTimeout(forgetOneWrite, WRITE_INTERVAL_MS);
  if (isWriteDue) writeSoon();
}

/** Records a screen's state, without its empty values. Returns its whole address. */
export function save(tool: Tool, state: Record<string, string | undefined>): string {
  const given = Object.entries(state).filter((pair): pair is [string, string] => pair[1] !== undefined);
  const text = `${new URLSearchParams(given)}`;
  visit[tool] = [tool === "decode" && text !== "" ? "" : tool, text].filter(Boolean).join("&");
  for (const link of document.querySelectorAll<HTMLAnchorElement>(`a[data-to="${tool}"]`)) link.hash = visit[tool];
  if (screens) writeSoon();
  return new URL(`#${visit[tool]}`, location.href).href;
}

/** Goes to a screen in a new entry of the history, so that Back returns to what shows now. */
export function open(tool: Tool): void {
  write();
  history.pushState(null, "", `#${visit[tool]}`);
  route();
}

function parsed(fragment: string): [Tool, URLSearchParams] {
  const state = new URLSearchParams(fragment);
  const tool = state.has("range") ? "range" : state.has("designer") ? "designer" : "decode";
  state.delete(tool);
  return [tool, state];
}

function route(): void {
  if (isWriteDue) overtaken.set(knownHash, visit[current]);
  knownHash = location.hash;
  const isReturn = history.state !== null;
  const fragment = (isReturn && overtaken.get(knownHash)) || knownHash.slice(1);
  overtaken.delete(knownHash);
  const [tool, state] = parsed(fragment);
  current = tool;
  for (const section of document.querySelectorAll<HTMLElement>("[data-tool]")) {
    section.hidden = section.dataset.tool !== current;
  }
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.dataset.to === current ? "page" : null;
  }
  const screen = screens?.[current];
  document.title = screen?.title ?? document.title;
  // A new address that only names a screen shows it as it was left.
  if ((isReturn || `${state}` !== "") && fragment !== visit[current]) screen?.restore(state);
  screen?.enter?.();
  writeSoon();
}

export function startRouting(all: Record<Tool, Screen>): void {
  for (const tool of TOOLS) {
    const [, state] = parsed(history.state?.[tool] ?? "");
    if (`${state}` !== "") all[tool].restore(state);
  }
  screens = all;
  addEventListener("hashchange", route);
  addEventListener("beforeunload", write);
  for (const link of document.querySelectorAll("a[data-to]")) link.addEventListener("click", write);
  route();
}
