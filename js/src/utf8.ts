// What wasm-bindgen's glue uses of the two globals, which Jest's jsdom environment lacks. The build hands it these.

import { textDecode, textEncode } from "@borewit/text-codec";

export class TextDecoder {
  decode = (bytes?: Uint8Array): string => (bytes ? textDecode(bytes) : "");
}

export class TextEncoder {
  encode = (text: string): Uint8Array => textEncode(text);
}
