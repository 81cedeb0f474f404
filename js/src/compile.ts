interface HexSupport {
  Uint8Array: { fromHex?(text: string): Uint8Array<ArrayBuffer> };
  Buffer?: { from(text: string, encoding: "hex"): Uint8Array<ArrayBuffer> };
}

/** Compiles the wasm that the build inlines. Hex keeps bytes aligned, so it gzips a seventh smaller than base64. */
export function compile(hex: string): WebAssembly.Module {
  const host = globalThis as HexSupport;
  return new WebAssembly.Module(host.Uint8Array.fromHex?.(hex) ?? host.Buffer?.from(hex, "hex") ?? fromHex(hex));
}

function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(hex.length / 2);
  const digit = (index: number) => (hex.charCodeAt(index) - 48) % 39;
  for (let index = 0; index < bytes.length; index++) bytes[index] = digit(2 * index) * 16 + digit(2 * index + 1);
  return bytes;
}
