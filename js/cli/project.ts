// The files that `edgeflake init` writes.

import { randomBytes } from "node:crypto";
import { devDependencies } from "../../package.json";
import { COMPATIBILITY_DATE } from "./workerd.js";

export interface Project {
  name: string;
  datacenter: number;
  /** Layout text, unless it is the default. */
  layout: string | undefined;
  /** Where the project keeps its copy of the package. */
  tarball: string;
}

/** One datacenter holds them all, so a project takes nothing that its author did not name. Machine 31 stays free. */
const MACHINES = { production: "0-23", staging: "24-27", previews: "28-29", local: "30" };

export function projectFiles({ name, datacenter, layout, tarball }: Project): Record<string, string> {
  const environment = (table: string, machines: string) => `[${table}vars]
DATACENTER_ID = "${datacenter}"
MACHINE_ID = "${machines}"
${layout ? `LAYOUT = "${layout}"\n` : ""}
[${table}durable_objects]
bindings = [{ name = "REGISTRY", class_name = "Registry" }, { name = "SEQUENCES", class_name = "Sequence" }]
${table === "previews." ? "" : 'code_update_strategy = { mode = "immediate" }\n'}`;

  const manifest = {
    name,
    private: true,
    type: "module",
    scripts: {
      dev: "wrangler dev",
      deploy: 'wrangler deploy --env=""',
      "deploy:staging": "wrangler deploy --env staging",
    },
    dependencies: { edgeflake: `file:${tarball}` },
    devDependencies: { wrangler: `^${devDependencies.wrangler}` },
  };

  return {
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "index.js": 'export { default, Registry, Sequence } from "edgeflake/endpoint";\n',
    ".gitignore": "node_modules\n.wrangler\n.dev.vars\n",
    ".dev.vars": `MACHINE_ID=${MACHINES.local}\nAPI_TOKEN=${randomBytes(24).toString("hex")}\nREQUIRE_TOKEN=false\n`,
    "wrangler.toml": `# The registry's storage belongs to this name. Under another name, or in a copy of this file, a second registry starts
# empty and can repeat this one's IDs: give it a DATACENTER_ID of its own.
name = "${name}"
main = "index.js"
compatibility_date = "${COMPATIBILITY_DATE}"

[assets]
directory = "node_modules/edgeflake/dist/www"
binding = "ASSETS"
run_worker_first = ["/"]

[exports.Registry]
type = "durable-object"
storage = "sqlite"

[exports.Sequence]
type = "durable-object"
storage = "sqlite"

[observability.logs]
enabled = true
invocation_logs = false

# No other deployment or generator may use datacenter ${datacenter}. Its machine 31 is left free, for backfilling old rows.
${environment("", MACHINES.production)}
# Staging has a registry of its own, so it needs a pool of its own.
${environment("env.staging.", MACHINES.staging)}
# Each preview has a registry of its own, and all share this pool: throw their IDs away.
${environment("previews.", MACHINES.previews)}`,
    "README.md": `# ${name}

An Edgeflake ID endpoint, on datacenter ${datacenter}. It needs Node.js 22.

\`\`\`sh
npm install
npm run dev      # then GET /v1/id, or open / to decode one
npm run deploy
npx wrangler secret put CLIENT_TOKEN --env=""    # for your programs; from then on, minting needs a token
\`\`\`

\`${tarball}\` is the package, which is not on a registry yet: commit it. The routes are described at \`/openapi.json\`.
`,
  };
}
