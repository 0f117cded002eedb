import type { Reader } from '../../src/access/access.js';
import { accessFor } from '../../src/access/access-for.js';
import type { Grant } from '../../src/access/grant.js';
import type { Identity } from '../../src/access/person.js';
import { loadModel } from '../../src/semantic/load-model.js';
import type { SemanticModel } from '../../src/semantic/model.js';
import type { TestDatabase } from './databases.js';

export interface ReaderOptions {
  readonly model?: SemanticModel;
  readonly grants?: readonly Grant[];
  readonly identity?: Partial<Identity>;
  readonly minGroupSize?: number;
}

/** A plain member of `everyone`, unless told otherwise. */
export const someone = (identity?: Partial<Identity>): Identity => ({
  id: 'ana@example.com',
  email: 'ana@example.com',
  memberOf: [],
  outsider: false,
  groups: {},
  ...identity,
});

export async function readerFor({ driver }: TestDatabase, options: ReaderOptions = {}): Promise<Reader> {
  const { dialect } = driver;
  const schema = await driver.introspect();
  const model = options.model ?? loadModel(undefined, schema, dialect);
  const access = accessFor({ ...options, identity: someone(options.identity), schema, model, dialect });
  return { ...access, read: async (sql, query) => driver.query(access.guard(sql, 'defined'), query) };
}
