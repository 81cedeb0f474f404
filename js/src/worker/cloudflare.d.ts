declare module "cloudflare:workers" {
  export const env: Record<string, unknown>;
  export const exports: Record<string, object>;
  export function waitUntil(promise: Promise<unknown>): void;
}
