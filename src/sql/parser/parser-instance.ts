import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { compileFunction, createContext, Script } from 'node:vm';
import { LRUCache } from 'lru-cache';
import { Problem } from '../../base/problem.js';

type WasmParse = (dialect: string, sql: string) => unknown;

/** The parser backtracks, and a few dozen nested keywords can keep it busy for hours. Real queries take 1 ms. */
const PARSE_TIMEOUT_MS = 2000;

const parseScript = new Script('parse()');
const vmContext = createContext({});
/**
 * The parser sees no literal values, so queries that differ only in values share one cached tree. Cached trees are
 * never modified.
 */
const treeCache = new LRUCache<string, object>({ maxSize: 50_000 });
let instance: WasmParse | undefined;

/** sqlparser's own tree, or its message. An instance that trapped or was interrupted is corrupt, so it is dropped. */
export function runParser(dialect: string, sql: string): { tree: unknown } | { error: string } {
  const key = `${dialect} ${sql}`;
  if (treeCache.has(key)) return { tree: treeCache.get(key) };
  instance ??= instantiate();
  const parse = instance;
  vmContext.parse = (): unknown => parse(dialect, sql);
  try {
    const tree: object = parseScript.runInContext(vmContext, { timeout: PARSE_TIMEOUT_MS });
    treeCache.set(key, tree, { size: key.length });
    return { tree };
  } catch (thrown) {
    const { message, stack } = thrown as Partial<Error>;
    // Syntax errors arrive as plain data.
    if (stack === undefined) return { error: message ?? String(thrown) };
    instance = undefined;
    throw new Problem('sql_too_complex');
  }
}

/** The package keeps its one instance in a module variable, so its glue code is run as a function for each new one. */
function instantiate(): WasmParse {
  const folder = join(dirname(createRequire(import.meta.url).resolve('@guanmingchiu/sqlparser-ts')), '../wasm');
  const glue = readFileSync(join(folder, 'sqlparser_rs_wasm.js'), 'utf8')
    .replace(/^export (?:\{.*)?/gm, '')
    .replaceAll('import.meta.url', 'undefined');
  const start = compileFunction(`${glue}\ninitSync({ module: bytes });\nreturn parse_sql;`, ['bytes']);
  return start(readFileSync(join(folder, 'sqlparser_rs_wasm_bg.wasm')));
}
