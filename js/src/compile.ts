interface Base64Support {
  Uint8Array: { fromBase64?(text: string): Uint8Array<ArrayBuffer> };
  Buffer?: { from(text: string, encoding: "base64"): Uint8Array<ArrayBuffer> };
}

/** Compiles the wasm that the build inlines, with the fastest base64 decoder that the runtime has. */
export function compile(base64: string): WebAssembly.Module {
  const host = globalThis as Base64Support;
  const bytes =
    host.Uint8Array.fromBase64?.(base64) ??
    host.Buffer?.from(base64, "base64") ??
    Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new WebAssembly.Module(bytes);
}
