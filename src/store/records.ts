import { randomInt } from 'node:crypto';
import { fromJson, type StoreDatabase, type StoreTables } from './tables.js';

/** Named JSON values of one kind, kept until they are removed. */
export interface RecordStore<T> {
  all(): Promise<Map<string, T>>;
  get(name: string): Promise<T | undefined>;
  put(name: string, value: T): Promise<void>;
  /** False if the name is taken. */
  create(name: string, value: T): Promise<boolean>;
  /** False if there was no such record, so only one of two concurrent callers gets true. */
  remove(name: string): Promise<boolean>;
  /** Changes whenever any record of the kind does, in any process. */
  revision(): Promise<string>;
}

export function createRecordStore<T>(db: StoreDatabase, kind: string): RecordStore<T> {
  const ofKind = db.selectFrom('records').where('kind', '=', kind);
  const rowOf = (name: string, value: T): StoreTables['records'] => ({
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
