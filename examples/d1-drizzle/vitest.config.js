import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-plugin";

const miniflare = { bindings: { MIGRATIONS: await readD1Migrations("migrations") } };

export default { plugins: [cloudflareTest({ wrangler: { configPath: "wrangler.toml" }, miniflare })] };
