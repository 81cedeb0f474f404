import { EdgeflakeError } from "../../js/src/error.js";

export type Child = Node | string | false | null | undefined;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** What the host has written into the page, which may fetch nothing. */
export const told = (name: "layout" | "unix-ms") =>
  document.querySelector<HTMLMetaElement>(`meta[name="edgeflake-${name}"]`)?.content ?? "";

const present = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

/** An element. Strings become text nodes, so that a paste never becomes markup. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...present(children));
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...present(children));
}

/** Sets custom properties through the object model, which the CSP allows where it forbids a style attribute. */
export function styled<T extends HTMLElement>(element: T, properties: Record<string, number>): T {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(`--${name}`, `${value}`);
  return element;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = h("button", className, ...children);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

export function notice(kind: "info" | "warn" | "bad", title: string, message: string): HTMLElement {
  return h("p", `notice ${kind}`, h("strong", "", title), " ", message);
}

/** A refusal in its own words. Any other error is a bug, and is thrown on. */
export function refusal(title: string, error: unknown): HTMLElement {
  if (!(error instanceof EdgeflakeError)) throw error;
  const element = notice("bad", title, `${error.message[0].toUpperCase()}${error.message.slice(1)}.`);
  element.role = "alert";
  return element;
}

export function stats(items: [label: string, value: Child, note?: string][]): HTMLElement {
  const tiles = items.map(([label, value, note]) =>
    h("div", "", h("dt", "", label), h("dd", "", value), note && h("dd", "note", note)),
  );
  return h("dl", "stats", ...tiles);
}

export const count = (value: number) => value.toLocaleString("en");

/** `1 ID`, `2 IDs`. */
export const counted = (value: number, one: string, many: string) => `${count(value)} ${value === 1 ? one : many}`;

const WORK_MS = 12;
/** A tab that is not in front draws no frames. */
const FRAME_WAIT_MS = 50;

/** Returns a function for long work to await often. Now and then it lets the browser draw a frame, and says so. */
export function pacer(): () => Promise<boolean> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < WORK_MS) return false;
    await new Promise((resolve) => {
      // A message is handled after the frame, and is not slowed down in the background as a timer is.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      const wake = () => port2.postMessage(null);
      if (document.hidden) return wake();
      requestAnimationFrame(wake);
      setTimeout(wake, FRAME_WAIT_MS);
    });
    since = performance.now();
    return true;
  };
}
