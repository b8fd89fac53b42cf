// What web/src/api.rs exports. scripts/bundle.js points this name at wasm-bindgen's glue.
declare module "ldscope-wasm" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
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
    descendants(lines: number[], symbol?: string): Uint32Array;
    firstChange(): number;
    startsWithAnother(): boolean;
    tokens(line: string): Token[];
  }
}

// What web/engine exports.
declare module "ldscope-engine" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function answer(request: Uint8Array): Uint8Array | undefined;
  export function runIr(request: Uint8Array, onReply: (reply: Uint8Array) => void): true | undefined;
  export function analyze(ir: string, options: string[]): unknown;
  export function optimize(ir: string, options: string[]): string;
  export class Run {
    set(name: string, value: string): void;
    setBuffer(argument: number, bytes: Uint8Array): void;
    report(ir: string): unknown;
  }
}

// What web/machine exports.
declare module "ldscope-machine" {
  export * from "ldscope-engine";
  export { default } from "ldscope-engine";
  type Source = { length: number; read(offset: number, buffer: Uint8Array): void; advance(share: number): void };
  export function analyzeBuilds(builds: Uint8Array, options: string[]): unknown;
  export function answerBuilds(builds: Uint8Array, options: string[]): Uint8Array;
  export function runBuild(request: Uint8Array, paths: string[], sources: Source[], onReply: (reply: Uint8Array) => void): true;
  export class Reading {
    constructor(options: string[]);
    add(path: string, source: Source, isAlone: boolean): void;
    refuse(path: string, reason: string): void;
    finish(): Uint8Array;
  }
}

declare module "*.css" {
  const text: string;
  export default text;
}
