// What web/src/api.rs exports. scripts/bundle.js points this name at wasm-bindgen's glue.
declare module "ldscope-wasm" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function answer(request: unknown): Uint8Array;
  export function analyze(ir: unknown, options: unknown): unknown;
  export function optimize(ir: unknown, options: unknown): string;
  export function mountPage(root: Element, host: unknown): void;
  export function mountDemo(root: Element, host: unknown, config: unknown): Demo;
  export function readFragment(fragment: string): { ir: string; attributes: [string, string][] };
  export class Demo {
    configure(config: unknown): void;
    destroy(): void;
  }
}

declare module "*.css" {
  const text: string;
  export default text;
}
