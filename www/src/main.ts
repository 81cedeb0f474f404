import { startDecoder } from "./decoder/index.js";
import { byId } from "./dom.js";
import { recall, remember } from "./settings.js";
import { startDesigner } from "./tools/designer.js";
import { startRange } from "./tools/range.js";

function startTheme(): void {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = recall("theme");
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    button.ariaPressed = `${isDark()}`;
  };
  button.addEventListener("click", () => {
    chosen = isDark() ? "light" : "dark";
    remember("theme", chosen);
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

startTheme();
const decoder = startDecoder();
startRange();
startDesigner(decoder.useLayout);

/** The fragment names a tool, or holds a shared paste. Browsers never send it to the host. */
function route(): void {
  const fragment = location.hash.slice(1);
  const tool = fragment === "range" || fragment === "designer" ? fragment : "decode";
  for (const section of document.querySelectorAll<HTMLElement>("[data-tool]")) {
    section.hidden = section.dataset.tool !== tool;
  }
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.hash === `#${tool}` ? "page" : null;
  }
  if (tool === "decode") decoder.show(new URLSearchParams(fragment));
}

addEventListener("hashchange", route);
route();
