// What web/src/api.rs exports. scripts/bundle.js points this name at wasm-bindgen's glue.
declare module "ldscope-wasm" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  type Demangle = (symbol: string) => string;
  export function answer(request: Uint8Array, demangle: Demangle): Uint8Array;
  export function analyze(ir: string, options: string[], demangle: Demangle): unknown;
  export function optimize(ir: string, options: string[]): string;
  export function mountPage(root: Element, host: unknown): void;
  export function mountDemo(root: Element, host: unknown, ir: string, page: string, attributes: string[]): Demo;
  export function readFragment(fragment: string): { ir: string; attributes: [string, string][] };
  export class Demo {
    configure(attributes: string[]): void;
    destroy(): void;
  }
}

// What web/demangler exports.
declare module "ldscope-demangler" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function demangle(symbol: string): string;
}

declare module "*.css" {
  const text: string;
  export default text;
}
