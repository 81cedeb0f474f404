// Each screen's state lives after the `#` of the address, which browsers never send to the host.

export type Tool = "decode" | "range" | "designer";

export interface Screen {
  title: string;
  /** Takes on the state that an address holds. */
  restore(state: URLSearchParams): void;
  /** It has come into view. */
  enter?(): void;
}

/** Safari throws past 100 changes of the address in 30 s. A burst, and then one at each interval, stays below that. */
const [BURST_WRITES, WRITE_INTERVAL_MS] = [30, 500];

const fragments: Record<Tool, string> = { decode: "decode", range: "range", designer: "designer" };
let screens: Record<Tool, Screen> | undefined;
let current: Tool = "decode";
let writes = 0;
/** The address as the page last read or wrote it. */
let knownHash = "";

function write(): void {
  // A new address shows before its event arrives, and must last until then.
  if (location.hash !== knownHash) return;
  if (location.hash.slice(1) === fragments[current] || writes >= BURST_WRITES) return;
  if (location.hash === "" && fragments[current] === "decode") return;
  history.replaceState(null, "", `#${fragments[current]}`);
  knownHash = location.hash;
  if (writes++ === 0) setTimeout(forgetOneWrite, WRITE_INTERVAL_MS);
}

function forgetOneWrite(): void {
  if (--writes > 0) setTimeout(forgetOneWrite, WRITE_INTERVAL_MS);
  write();
}

/** Records a screen's state, without its empty values. Returns its whole address. */
export function save(tool: Tool, state: Record<string, string | undefined>): string {
  const given = Object.entries(state).filter((pair): pair is [string, string] => pair[1] !== undefined);
  const text = `${new URLSearchParams(given)}`;
  fragments[tool] = [tool === "decode" && text !== "" ? "" : tool, text].filter(Boolean).join("&");
  for (const link of document.querySelectorAll<HTMLAnchorElement>(`a[data-to="${tool}"]`)) link.hash = fragments[tool];
  if (screens && tool === current) write();
  return new URL(`#${fragments[tool]}`, location.href).href;
}

export function open(tool: Tool): void {
  if (tool !== current) history.pushState(null, "", `#${fragments[tool]}`);
  route();
}

function route(): void {
  knownHash = location.hash;
  const fragment = knownHash.slice(1);
  const state = new URLSearchParams(fragment);
  current = state.has("range") ? "range" : state.has("designer") ? "designer" : "decode";
  state.delete(current);
  for (const section of document.querySelectorAll<HTMLElement>("[data-tool]")) {
    section.hidden = section.dataset.tool !== current;
  }
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.dataset.to === current ? "page" : null;
  }
  const screen = screens?.[current];
  document.title = screen?.title ?? document.title;
  // An address that only names a screen shows it as it was left.
  if (`${state}` !== "" && fragment !== fragments[current]) screen?.restore(state);
  else write();
  screen?.enter?.();
}

export function startRouting(all: Record<Tool, Screen>): void {
  screens = all;
  addEventListener("hashchange", route);
  route();
}
