import type { Dialect } from '../../sql/dialect.js';
import type { Schema } from '../../sql/schema.js';
import type { DatabaseEngine, DatabaseSession, ReadRows } from './engine.js';

export interface CatalogScope {
  /** Those that the URL lists. */
  readonly schemas: readonly string[];
  readonly timezone: string;
}

/** One of the servers that share a protocol and a URL scheme, as TiDB shares MySQL's. */
export interface EngineVariant extends Required<Pick<DatabaseEngine, 'estimate' | 'canWrite'>> {
  readonly dialect: Dialect;
  introspect(scope: CatalogScope, read: ReadRows): Promise<Schema>;
}

/** An engine that acts as the variant which its latest session found. Until then it has the dialect of `usual`. */
export function createVariantEngine(
  usual: EngineVariant,
  scope: CatalogScope,
  connect: () => Promise<DatabaseSession & { readonly variant: EngineVariant }>,
  toProblem: DatabaseEngine['toProblem'],
): DatabaseEngine {
  let found: EngineVariant | undefined;
  async function variant(read: ReadRows): Promise<EngineVariant> {
    if (!found) await read('SELECT 1');
    return found ?? usual;
  }
  return {
    get dialect() {
      return (found ?? usual).dialect;
    },
    async connect() {
      const session = await connect();
      found = session.variant;
      return session;
    },
    introspect: async (read) => (await variant(read)).introspect(scope, read),
    estimate: async (sql, read) => (await variant(read)).estimate(sql, read),
    canWrite: async (read) => (await variant(read)).canWrite(read),
    toProblem,
  };
}
