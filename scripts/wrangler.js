// Usage: node scripts/wrangler.js [wrangler's arguments…]

import { main } from "./lib/shell.js";
import { wrangler } from "./lib/wrangler.js";

await main(() => wrangler(process.argv.slice(2)));
