import type { DataReader } from '../../src/access/access.js';
import type { Grant } from '../../src/access/grants/grant.js';
import { resolveAccess } from '../../src/access/resolve-access.js';
import { inlineYaml } from '../../src/base/config-file/yaml-file.js';
import { createLog } from '../../src/base/log.js';
import { type CatalogDependencies, openCatalog } from '../../src/catalog/catalog.js';
import { sqliteDialect } from '../../src/datasources/sqlite/dialect.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import type { Dialect } from '../../src/sql/dialect.js';
import type { Schema, Table } from '../../src/sql/schema.js';
import type { KeyValueStore } from '../../src/store/key-value.js';
import { testIdentity } from '../support/data-reader.js';

/** Holds JSON text, as the real store does, and lists what was written. */
export function memoryStore() {
  const entries = new Map<string, string>();
  const written: string[] = [];
  const store: KeyValueStore = {
    get: async (key) => JSON.parse(entries.get(key) ?? 'null') ?? undefined,
    async set(key, value) {
      entries.set(key, JSON.stringify(value));
      written.push(key);
    },
  };
  return { ...store, entries, written };
}

export function modelFrom(yaml: string | undefined, schema: Schema, dialect: Dialect = sqliteDialect) {
  return loadSemanticModel(yaml && inlineYaml('model', yaml), schema, dialect);
}

export const catalogOf = (parts: Pick<CatalogDependencies, 'schema' | 'model'> & Partial<CatalogDependencies>) =>
  openCatalog({ store: memoryStore(), key: 'test', log: createLog('silent'), ...parts });

/** A catalog over a schema that has no rows behind it, for what names alone decide. */
export async function namesOnly(
  schema: Schema,
  options: Partial<CatalogDependencies> & { yaml?: string; grants?: Grant[] } = {},
) {
  const model = modelFrom(options.yaml, schema);
  const access = resolveAccess({
    identity: testIdentity(),
    grants: options.grants,
    schema,
    model,
    dialect: sqliteDialect,
  });
  const reader: DataReader = { ...access, read: async () => ({ columns: [], rows: [], truncated: false }) };
  const catalog = await catalogOf({ ...options, schema, model });
  const tablesFor = async (question: string) =>
    (await catalog.recall(question, reader, { contextTokens: 16_384 })).tables.map(({ name }) => name);
  return { catalog, reader, tablesFor };
}

/** `customer_id>customers` is a foreign key to that table's `id`. */
export function tableOf(name: string, columns: string[], comment?: string): Table {
  const parsed = columns.map((column) => column.split('>') as [string, string?]);
  return {
    name,
    path: ['main', name],
    kind: 'table',
    comment,
    columns: ['id', ...parsed.map(([column]) => column)].map((column, at) => ({
      name: column,
      ...(at % 3 === 1 ? { type: 'text', nativeType: 'varchar(40)' } : { type: 'number', nativeType: 'integer' }),
      nullable: true,
    })),
    primaryKey: ['id'],
    uniqueKeys: [],
    foreignKeys: parsed.flatMap(([column, table]) => (table ? { columns: [column], table, references: ['id'] } : [])),
  };
}

const nouns =
  `account asset audit batch budget campaign carrier claim contract coupon credit delivery deposit device driver
  event expense forecast incident ledger lease license loan machine margin meter parcel partner payout permit policy
  project quota refund region rental review risk route sensor session shift shipment survey tariff ticket trip vehicle
  voucher warehouse`.split(/\s+/);
const facets = 'name type status code amount count rate date level score note owner source total value'.split(' ');

/** Tables of 30 columns from a small vocabulary, so that each word of a question fits a great many. */
export function warehouse(count: number, extra: Table[] = []): Schema {
  let seed = 1;
  const pick = <T>(items: readonly T[]) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return items[seed % items.length] as T;
  };
  const names: string[] = [];
  const tables = Array.from({ length: count }, (_, at) => {
    const columns = new Set(at > 0 ? [`parent_id>${pick(names)}`, `link_id>${pick(names)}`] : []);
    while (columns.size < 29) columns.add(`${pick(nouns)}_${pick(facets)}${pick(['', '', '', `_${pick(nouns)}`])}`);
    names.push(`${pick(nouns)}_${pick(nouns)}_${at}`);
    return tableOf(names[at] as string, [...columns]);
  });
  return { defaultSchema: 'main', tables: [...tables, ...extra] };
}
