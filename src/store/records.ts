import { randomInt } from 'node:crypto';
import { fromJson, type StoreDatabase, type StoreTables } from './tables.js';

export interface VersionedRecord<T> {
  readonly value: T;
  /** Changes at each write, also when the record is removed and created again. */
  readonly revision: string;
}

/** Named JSON values of one kind, kept until they are removed. */
export interface RecordStore<T> {
  all(): Promise<Map<string, T>>;
  get(name: string): Promise<T | undefined>;
  allVersioned(): Promise<Map<string, VersionedRecord<T>>>;
  getVersioned(name: string): Promise<VersionedRecord<T> | undefined>;
  put(name: string, value: T): Promise<void>;
  /** Compare-and-set. False if the record is gone or has another revision. */
  replace(name: string, value: T, revision: string): Promise<boolean>;
  /** False if the record is gone or has another revision. */
  removeUnchanged(name: string, revision: string): Promise<boolean>;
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
    async allVersioned() {
      const rows = await ofKind.select(['name', 'value', 'revision']).orderBy('name').execute();
      return new Map(rows.map((row) => [row.name, toVersioned<T>(row)]));
    },
    async getVersioned(name) {
      const row = await ofKind.select(['value', 'revision']).where('name', '=', name).executeTakeFirst();
      return row && toVersioned<T>(row);
    },
    async replace(name, value, revision) {
      const { numUpdatedRows } = await db
        .updateTable('records')
        .set(rowOf(name, value))
        .where((where) => where.and({ kind, name, revision: parseRevision(revision) }))
        .executeTakeFirst();
      return numUpdatedRows > 0;
    },
    async removeUnchanged(name, revision) {
      const { numDeletedRows } = await db
        .deleteFrom('records')
        .where((where) => where.and({ kind, name, revision: parseRevision(revision) }))
        .executeTakeFirst();
      return numDeletedRows > 0;
    },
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

function toVersioned<T>({ value, revision }: Pick<StoreTables['records'], 'value' | 'revision'>): VersionedRecord<T> {
  return { value: JSON.parse(value), revision: String(revision) };
}

/** A revision comes back from a form, so it can be any text. No record has the revision -1. */
function parseRevision(text: string): number {
  return /^\d{1,10}$/.test(text) ? Number(text) : -1;
}
