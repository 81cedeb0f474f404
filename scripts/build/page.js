// The decoder page, as static files in `build/www/`.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../lib/shell.js";

export async function buildPage() {
  mkdirSync(join(root, "build/www"), { recursive: true });
}
