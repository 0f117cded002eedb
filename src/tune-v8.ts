import { setFlagsFromString } from 'node:v8';

/** Call it first, before any SQL or question is read. */
export function tuneV8(): void {
  // To optimise the parser's WebAssembly, V8 takes most of a second of CPU and 45 MB that it keeps, and the process
  // cannot exit meanwhile. A statement is parsed as fast without it.
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  // Each of the grammars' hundreds of patterns would be compiled twice: to bytecode, and on its next use to machine code.
  setFlagsFromString('--regexp-tier-up-ticks=0');
}
