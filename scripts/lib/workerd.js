// Configuration for running the built Worker on plain workerd, for self-hosting, tests and benchmarks.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { root } from "./shell.js";

/** @type {string} */
export const workerdBinary = createRequire(import.meta.url)("workerd").default;
const compatibilityDate = readFileSync(join(root, "wrangler.toml"), "utf8").match(/^compatibility_date = "(.*)"/m)?.[1];

/**
 * @typedef {object} Service One isolate.
 * @property {string} name
 * @property {Record<string, string>} modules Files by module name. The first is the entry point.
 * @property {Record<string, string>} [variables]
 * @property {string[]} [secrets] Variables to take from the environment, so that they are never written to disk.
 * @property {Record<string, string>} [services] Service bindings, to the names of services.
 * @property {string} [objectsOf] The service whose Durable Objects it binds. If that is itself, it hosts them.
 * @property {string} [address] Where it listens.
 */

/** The built Worker's modules. */
export const workerModules = {
  "index.js": join(root, "build/worker/index.js"),
  "worker.wasm": join(root, "build/worker/worker.wasm"),
};

/** @returns {Service} A stand-in for Cloudflare's static assets, to bind as ASSETS. */
export function assetsService() {
  const directory = join(root, "build/www");
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map((entry) => join(entry.parentPath, entry.name));
  const named = files.map((file) => [`www/${relative(directory, file).replaceAll("\\", "/")}`, file]);
  return { name: "assets", modules: { "assets.js": join(root, "worker/js/assets.js"), ...Object.fromEntries(named) } };
}

/** @param {string} value */
const text = (value) =>
  `"${[...Buffer.from(value)].map((byte) => (byte < 32 || byte === 34 || byte === 92 ? `\\${byte.toString(8).padStart(3, "0")}` : String.fromCharCode(byte))).join("")}"`;

/**
 * @param {Service} service
 * @param {string} directory
 */
function serviceText({ name, modules, variables = {}, secrets = [], services = {}, objectsOf }, directory) {
  const kind = (/** @type {string} */ module) =>
    module.startsWith("www/") ? "data" : module.endsWith(".wasm") ? "wasm" : "esModule";
  const classes = objectsOf ? Object.entries({ REGISTRY: "Registry", SEQUENCES: "Sequence" }) : [];
  const bindings = [
    ...Object.entries(variables).map(([key, value]) => `(name = ${text(key)}, text = ${text(value)})`),
    ...secrets.map((key) => `(name = ${text(key)}, fromEnvironment = ${text(key)})`),
    ...Object.entries(services).map(([key, service]) => `(name = ${text(key)}, service = ${text(service)})`),
    ...classes.map(
      ([key, type]) =>
        `(name = "${key}", durableObjectNamespace = (className = "${type}", serviceName = "${objectsOf}"))`,
    ),
  ];
  // An object's file is named after its `uniqueKey`, so another key would start an empty registry.
  const namespaces = classes.map(
    ([, type]) => `(className = "${type}", uniqueKey = "edgeflake-${type}", enableSql = true)`,
  );
  const hosting = `durableObjectNamespaces = [${namespaces}], durableObjectStorage = (localDisk = "storage"),`;
  const embedded = Object.entries(modules).map(
    ([module, file]) => `(name = ${text(module)}, ${kind(module)} = embed ${text(relative(directory, file))})`,
  );
  return `(name = ${text(name)}, worker = (
    compatibilityDate = "${compatibilityDate}", ${objectsOf === name ? hosting : ""}
    modules = [${embedded}],
    bindings = [${bindings}]))`;
}

/**
 * Writes a configuration into `directory`, where Durable Objects are stored too, and gives its path.
 * @param {string} directory A real path, without links.
 * @param {Service[]} services
 * @param {string[]} [v8Flags]
 */
export function writeWorkerdConfig(directory, services, v8Flags = []) {
  const storage = join(directory, "objects");
  mkdirSync(storage, { recursive: true });
  const sockets = services.flatMap(({ name, address }) =>
    address ? [`(name = ${text(name)}, address = ${text(address)}, http = (), service = ${text(name)})`] : [],
  );
  const file = join(directory, "workerd.capnp");
  const config = `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
  (name = "storage", disk = (path = ${text(storage)}, writable = true)),
  (name = "internet", network = (allow = [])),
  ${services.map((service) => serviceText(service, directory)).join(",\n  ")}],
  sockets = [${sockets}], v8Flags = [${v8Flags.map(text)}]);
`;
  writeFileSync(file, config, "latin1");
  return file;
}
