// Configuration for plain workerd. Tests and benchmarks import this file as it stands, so it imports none of the others.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";

export const COMPATIBILITY_DATE = "2026-12-01";

const CLASSES = { REGISTRY: "Registry", SEQUENCES: "Sequence" };
const STORAGE = "objects";
/** An object's file is named after this key, so another would start an empty registry. */
const uniqueKey = (type: string) => `edgeflake-${type}`;
/** Where workerd keeps the objects of each class, from the configuration's directory. */
export const STORAGE_FOLDERS = Object.values(CLASSES).map((type) => join(STORAGE, uniqueKey(type)));

/** One isolate. */
export interface Service {
  name: string;
  /** Files by module name. The first is the entry point. */
  modules: Record<string, string>;
  variables?: Record<string, string>;
  /** Variables to take from the environment, so that they are never written to disk. */
  secrets?: string[];
  /** Service bindings, to the names of services. */
  services?: Record<string, string>;
  /** The service whose Durable Objects it binds. If that is itself, it hosts them. */
  objectsOf?: string;
  /** Where it listens. */
  address?: string | undefined;
}

/** A stand-in for Cloudflare's static assets, to bind as ASSETS: the built `js/hosting/assets.js`, and the page's files. */
export function pageService(server: string, directory: string): Service {
  const files = readdirSync(directory).map((name) => [`www/${name}`, join(directory, name)]);
  return { name: "assets", modules: { "assets.js": server, ...Object.fromEntries(files) } };
}

function text(value: string): string {
  const escaped = (byte: number) =>
    byte < 32 || byte === 34 || byte === 92 ? `\\${byte.toString(8).padStart(3, "0")}` : String.fromCharCode(byte);
  return `"${[...Buffer.from(value)].map(escaped).join("")}"`;
}

function serviceText(
  { name, modules, variables = {}, secrets = [], services = {}, objectsOf }: Service,
  directory: string,
) {
  const kind = (module: string) =>
    module.startsWith("www/") ? "data" : module.endsWith(".wasm") ? "wasm" : "esModule";
  const classes = objectsOf ? Object.entries(CLASSES) : [];
  const bindings = [
    ...Object.entries(variables).map(([key, value]) => `(name = ${text(key)}, text = ${text(value)})`),
    ...secrets.map((key) => `(name = ${text(key)}, fromEnvironment = ${text(key)})`),
    ...Object.entries(services).map(([key, service]) => `(name = ${text(key)}, service = ${text(service)})`),
    ...classes.map(
      ([key, type]) =>
        `(name = "${key}", durableObjectNamespace = (className = "${type}", serviceName = "${objectsOf}"))`,
    ),
  ];
  const namespaces = classes.map(
    ([, type]) => `(className = "${type}", uniqueKey = "${uniqueKey(type)}", enableSql = true)`,
  );
  const hosting = `durableObjectNamespaces = [${namespaces}], durableObjectStorage = (localDisk = "storage"),`;
  const embedded = Object.entries(modules).map(
    ([module, file]) => `(name = ${text(module)}, ${kind(module)} = embed ${text(relative(directory, file))})`,
  );
  return `(name = ${text(name)}, worker = (
    compatibilityDate = "${COMPATIBILITY_DATE}", ${objectsOf === name ? hosting : ""}
    modules = [${embedded}],
    bindings = [${bindings}]))`;
}

/**
 * Writes a configuration into `directory`, where Durable Objects are stored too, and gives its path.
 * @param directory A real path, without links.
 */
export function writeWorkerdConfig(directory: string, services: Service[], v8Flags: string[] = []): string {
  const storage = join(directory, STORAGE);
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
