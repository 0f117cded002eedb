import { setFlagsFromString } from 'node:v8';

/**
 * Call it before any SQL is parsed. To optimise the parser's WebAssembly, V8 takes most of a second of CPU and 45 MB
 * that it keeps, and the process cannot exit meanwhile. A statement is parsed as fast without it.
 */
export function leaveWasmUnoptimised(): void {
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
}
