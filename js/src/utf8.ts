// Jest's jsdom environment hides these two globals, but not Node's `process`. The build hands them to wasm-bindgen's glue.

interface Codecs {
  TextDecoder: typeof globalThis.TextDecoder;
  TextEncoder: typeof globalThis.TextEncoder;
}

const host = globalThis as Partial<Codecs> as Codecs & { process: { getBuiltinModule(name: "util"): Codecs } };
const isWhole = Boolean(host.TextDecoder && host.TextEncoder);

export const { TextDecoder, TextEncoder } = isWhole ? host : host.process.getBuiltinModule("util");
