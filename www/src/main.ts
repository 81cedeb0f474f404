import { startRouting } from "./address.js";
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
const [decode, range] = [startDecoder(), startRange()];
const designer = startDesigner(decode.useLayout, range.useLayout);
startRouting({ decode, range, designer });
