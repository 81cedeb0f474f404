import { readFileSync } from "node:fs";
import { initSync, mint } from "./outside.js";

initSync({ module: readFileSync("outside_bg.wasm") });
console.log(mint(9, false));
