import type { DataReader } from '../../src/access/access.js';
import type { Grant } from '../../src/access/grants/grant.js';
import type { Identity } from '../../src/access/people/person.js';
import { resolveAccess } from '../../src/access/resolve-access.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import type { SemanticModel } from '../../src/semantic/model.js';
import type { TestDatabase } from './databases.js';

export interface TestReaderOptions {
  readonly model?: SemanticModel;
  readonly grants?: readonly Grant[];
  readonly identity?: Partial<Identity>;
  readonly minGroupSize?: number;
}

/** A plain member of `everyone`, unless told otherwise. */
export const testIdentity = (identity?: Partial<Identity>): Identity => ({
  id: 'ana@example.com',
  email: 'ana@example.com',
  memberOf: [],
  outsider: false,
  groups: {},
  ...identity,
});

export async function createTestReader({ driver }: TestDatabase, options: TestReaderOptions = {}): Promise<DataReader> {
  const { dialect } = driver;
  const schema = await driver.introspect();
  const model = options.model ?? loadSemanticModel(undefined, schema, dialect);
  const access = resolveAccess({ ...options, identity: testIdentity(options.identity), schema, model, dialect });
  return { ...access, read: async (sql, query) => driver.query(access.guard(sql, 'defined'), query) };
}
