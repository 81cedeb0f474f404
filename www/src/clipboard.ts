import { button, byId, h } from "./dom.js";

const TOAST_MS = 3000;
let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function toast(message: string): void {
  const element = byId("toast");
  element.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

/** A host without HTTPS has no clipboard API. */
function copyBySelection(text: string): boolean {
  const put = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", put);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", put);
  return copied;
}

export async function copy(what: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelection(text))
      return toast(`The browser refused to copy the ${what}. Select it, and copy it by hand.`);
  }
  toast(`Copied the ${what}`);
}

export function copyButton(what: string, text: string): HTMLButtonElement {
  const element = button("copy", () => copy(what, text));
  element.title = element.ariaLabel = `Copy the ${what}`;
  return element;
}

/** Labelled values, each with a button that copies it. */
export function copyList(items: [label: string, what: string, value: string][]): HTMLElement {
  const rows = items.map(([label, what, value]) =>
    h("div", "", h("dt", "", label), h("dd", "", h("span", "mono", value), copyButton(what, value))),
  );
  return h("dl", "values", ...rows);
}
