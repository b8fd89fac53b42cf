// What web/src/api.rs exports. scripts/bundle.js points this name at wasm-bindgen's glue.
declare module "ldscope-wasm" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  type Demangle = (symbol: string) => string;
  export function answer(request: Uint8Array, demangle: Demangle): Uint8Array;
  export function analyze(ir: string, options: string[], demangle: Demangle): unknown;
  export function optimize(ir: string, options: string[]): string;
  export function mountPage(root: Element, host: unknown, shelf: unknown): void;
  export function readFragment(fragment: string): { ir: string; attributes: [string, string][] };
  export class Demo {
    constructor(host: unknown, ir: string, page: string, edited: string | undefined, onEdit: (text?: string) => void);
    configure(attributes: string[]): void;
    mount(root: Element): void;
    unmount(): void;
  }

  // web/src/panes documents these.
  export type Lines = { start: number; end: number };
  export type Block = { lines: Lines; height: number; label: string; look: "gap" | "fold"; click?: { open: number } | { toggle: number } };
  export type Token = { kind: string; from: number; to: number; symbol?: string };
  export class Shown {
    free(): void;
  }
  export class Layout {
    show(shown: Shown): void;
    clear(): void;
    fold(unchanged: boolean, added: boolean): void;
    toggleAdded(line: number): void;
    addedAbove(line: number): number | undefined;
    blocks(opened: number[], kept: number[]): { before: Block[]; after: Block[] };
    changes(lowered: boolean): { lines: Lines; kind: "added" | "removed" | "changed"; title: string }[];
    origin(line: number): number | undefined;
    descendants(line: number, symbol?: string): Uint32Array;
    firstChange(): number;
    tokens(line: string): Token[];
  }
}

// What web/demangler exports.
declare module "ldscope-demangler" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function demangle(symbol: string): string;
}

// What web/readers exports.
declare module "ldscope-readers" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  type Source = { length: number; read(offset: number, buffer: Uint8Array): void; advance(share: number): void };
  export function analyzeBuilds(builds: Uint8Array, options: string[]): unknown;
  export function answerBuilds(builds: Uint8Array, options: string[]): Uint8Array;
  export class Reading {
    constructor(options: string[]);
    add(path: string, source: Source): void;
    refuse(path: string, reason: string): void;
    finish(): Uint8Array;
  }
}

// What web/runner exports.
declare module "ldscope-runner" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export class Run {
    set(name: string, value: string): void;
    setBuffer(argument: number, bytes: Uint8Array): void;
    report(ir: string): unknown;
    answer(ir: string): Uint8Array;
  }
}

declare module "*.css" {
  const text: string;
  export default text;
}
