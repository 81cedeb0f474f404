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
