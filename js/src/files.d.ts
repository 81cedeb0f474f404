declare module "*.wasm" {
  /** Gives the compiled module, for `Instance`. Where the build inlines its bytes, this is what compiles them. */
  export default function load(): WebAssembly.Module;
}

declare module "*.txt" {
  const text: string;
  export default text;
}

declare module "*.sql" {
  const text: string;
  export default text;
}

declare module "saxen" {
  export function decode(text: string): string;
  export class Parser {
    on(event: "openTag", hook: (name: string, attributes: () => Record<string, string>) => void): void;
    on(event: "text", hook: (text: string) => void): void;
    on(event: "closeTag", hook: () => void): void;
    write(xml: string): void;
  }
}
