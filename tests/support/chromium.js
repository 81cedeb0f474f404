import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const candidates = [
  process.env.CHROMIUM_BIN,
  ...process.env.PATH.split(delimiter).flatMap((directory) => NAMES.map((name) => join(directory, name))),
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];
const executablePath = candidates.find((path) => path && existsSync(path));
const MISSING = "no Chromium was found: install it (apt install chromium) or set CHROMIUM_BIN";

/** For a test's `skip` option. CI never skips. */
export const noChromium = !executablePath && !process.env.CI && MISSING;

export function launchChromium() {
  if (!executablePath) throw new Error(MISSING);
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return chromium.launch({ executablePath, args });
}
