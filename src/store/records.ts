import { randomInt } from 'node:crypto';
import { type Database, fromJson, type Tables } from './tables.js';

/** Named JSON values of one kind, kept until they are removed. */
export interface Records<T> {
  all(): Promise<Map<string, T>>;
  get(name: string): Promise<T | undefined>;
  put(name: string, value: T): Promise<void>;
  /** False if the name is taken. */
  create(name: string, value: T): Promise<boolean>;
  /** False if there was none, so that of two who take a record only one has it. */
  remove(name: string): Promise<boolean>;
  /** Changes whenever any record of the kind does, in any process. */
  revision(): Promise<string>;
}

export function recordsIn<T>(db: Database, kind: string): Records<T> {
  const ofKind = db.selectFrom('records').where('kind', '=', kind);
  const rowOf = (name: string, value: T): Tables['records'] => ({
    kind,
    name,
    value: JSON.stringify(value),
    revision: randomInt(2 ** 32),
  });
  return {
    async all() {
      const rows = await ofKind.select(['name', 'value']).orderBy('name').execute();
      return new Map(rows.map(({ name, value }) => [name, JSON.parse(value)]));
    },
    get: async (name) => fromJson<T>((await ofKind.select('value').where('name', '=', name).executeTakeFirst())?.value),
    put: async (name, value) => void (await db.replaceInto('records').values(rowOf(name, value)).execute()),
    async create(name, value) {
      const { numInsertedOrUpdatedRows } = await db
        .insertInto('records')
        .orIgnore()
        .values(rowOf(name, value))
        .executeTakeFirst();
      return Boolean(numInsertedOrUpdatedRows);
    },
    async remove(name) {
      const { numDeletedRows } = await db
        .deleteFrom('records')
        .where('kind', '=', kind)
        .where('name', '=', name)
        .executeTakeFirst();
      return numDeletedRows > 0;
    },
    async revision() {
      const { sum } = await ofKind.select((select) => select.fn.sum('revision').as('sum')).executeTakeFirstOrThrow();
      return String(sum);
    },
  };
}
