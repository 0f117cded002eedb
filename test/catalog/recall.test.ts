import { describe, expect, it } from 'vitest';
import { estimateTableTokens } from '../../src/catalog/recall/fit-prompt.js';
import { createTestReader } from '../support/data-reader.js';
import { testEngines } from '../support/databases.js';
import { isSharedDataMissing } from '../support/prerequisites.js';
import { mergedSchema, scoreRecall } from './public-sets.js';
import { catalogOf, memoryStore, modelFrom, namesOnly, tableOf, warehouse } from './setup.js';

const library = [
  tableOf('authors', ['pen_name', 'country']),
  tableOf('xref_7', ['a>authors', 'b>books']),
  tableOf('books', ['title', 'pages', 'royalty']),
  tableOf('t_kh', ['mc', 'dj'], '客户档案'),
  tableOf('sbsubscriber', ['sbsubscribercity']),
];
const schema = warehouse(300, library);

describe('recall from a large schema', () => {
  it('finds tables by name, comment or part of a name, with those that join them', async () => {
    const { catalog, reader, tablesFor } = await namesOnly(schema);
    const recalled = await catalog.recall('Which author wrote the book with most pages?', reader);
    expect(
      recalled.tables
        .slice(0, 3)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['authors', 'books', 'xref_7']);
    expect(recalled.joins).toContainEqual(expect.objectContaining({ from: 'xref_7', to: 'books' }));
    expect([recalled.whole, recalled.tables.length, recalled.stable.tables]).toEqual([false, 15, []]);
    expect((await tablesFor('我们有多少顾客？'))[0]).toBe('t_kh');
    expect((await tablesFor('subscribers per city'))[0]).toBe('sbsubscriber');
  });

  it('keeps wide tables within the budget, with their keys and the columns asked about', async () => {
    const { catalog, reader } = await namesOnly(schema);
    const wide = schema.tables[200] ?? expect.fail();
    const column = wide.columns.at(-1)?.name ?? '';
    const { tables, joins } = await catalog.recall(`${column} of ${wide.name}`, reader, { contextTokens: 21_000 });
    const has = (table: string, name?: string) =>
      tables.find((each) => each.name === table)?.columns.some((each) => each.name === name);
    expect(tables.reduce((sum, table) => sum + estimateTableTokens(table), 0)).toBeLessThanOrEqual(1500);
    expect(tables.map(({ columns, omittedColumns = 0 }) => columns.length + omittedColumns)).toEqual(
      Array(15).fill(30),
    );
    expect(has(wide.name, column)).toBe(true);
    expect(joins.every((join) => has(join.from, join.columns[0]) && has(join.to, join.references[0]))).toBe(true);
    const kept = await catalog.recall('books', reader, { keepTables: [wide.name.toUpperCase(), 'nonesuch'], limit: 4 });
    expect(kept.tables).toHaveLength(4);
    expect(kept.tables).toContainEqual(wide);
  });

  it('lets nothing that is hidden into the result, or into its order', async () => {
    const grants = [
      {
        who: 'everyone',
        tables: [...schema.tables.slice(0, 100).map(({ name }) => name), 'books'],
        hide: ['books.royalty'],
      },
    ];
    const { catalog, reader, tablesFor } = await namesOnly(schema, { grants });
    const recalled = await catalog.recall('royalty of books by author', reader, { keepTables: ['authors'] });
    expect(recalled.tables[0]?.name).toBe('books');
    expect(JSON.stringify(recalled)).not.toMatch(/royalty|author|xref/);
    expect(await tablesFor('royalty')).toEqual(await tablesFor('zzz'));
  });

  it('finds a table by the name of a metric that reads it', async () => {
    const yaml = 'metrics:\n  windfall: { table: books, sql: sum(pages) }';
    const { tablesFor } = await namesOnly(schema, { yaml });
    expect((await tablesFor('windfall'))[0]).toBe('books');
  });

  it('recalls from a large model what the question is about', async () => {
    const filler = schema.tables
      .slice(0, 200)
      .map(({ name }, at) => `  m${at}: { names: [${name} rows], table: ${name}, sql: count(*) }`);
    const yaml = `
metrics:
${filler.join('\n')}
  fees: { names: [稿酬], table: books, sql: sum(royalty) }
  length: { names: [length], table: books, sql: sum(pages) }
  rate: { names: [单页成本], formula: fees / length }
dimensions:
  nation: { names: [国籍], table: authors, sql: country }
terms:
  - { names: [大部头], means: Books of over 800 pages. }
examples:
  - { question: List the longest books, sql: SELECT title FROM books ORDER BY pages DESC }
  - { question: Where do subscribers live, sql: SELECT sbsubscribercity FROM sbsubscriber }`;
    const { catalog, reader, tablesFor } = await namesOnly(schema, { yaml });
    const { metrics, dimensions, tables } = await catalog.recall('各国籍的单页成本', reader, { contextTokens: 8192 });
    expect(
      metrics
        .slice(0, 3)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['fees', 'length', 'rate']);
    expect([metrics.length < 40, dimensions[0]?.name]).toEqual([true, 'nation']);
    expect(tables.map(({ name }) => name)).toEqual(expect.arrayContaining(['authors', 'books', 'xref_7']));
    expect((await tablesFor('有几本大部头'))[0]).toBe('books');
    const { stable, varying } = await catalog.recall('the five longest books', reader);
    expect([stable.metrics.length, stable.examples.length, varying.examples]).toEqual([203, 2, []]);
  });

  it('finds a table by a stored value once warm, but not for a person whose rows lack it', async () => {
    const filler = Array.from({ length: 60 }, (_, at) => `CREATE TABLE a${at} (id integer);`).join('');
    const database = await testEngines[0]?.create(
      `${filler} CREATE TABLE z (k text, w text); INSERT INTO z VALUES ('Marmalade', 'x'), ('Tea', 'y')`,
    );
    if (database === undefined) return expect.fail();
    const [whole, store] = [await database.driver.introspect(), memoryStore()];
    const parts = { schema: whole, model: modelFrom(undefined, whole), store };
    const reader = await createTestReader(database);
    const limited = await createTestReader(database, {
      grants: [
        {
          who: 'everyone',
          tables: '*',
          allRows: whole.tables.flatMap(({ name }) => (name === 'z' ? [] : name)),
          rows: { z: "w = 'y'" },
        },
      ],
    });
    await (await catalogOf(parts)).warm(reader);
    const restarted = await catalogOf(parts);
    const [found, hidden] = [
      await restarted.recall('any marmalade?', reader, { contextTokens: 1000 }),
      await restarted.recall('any marmalade?', limited, { contextTokens: 1000 }),
    ];
    await database.drop();
    expect([found.tables[0]?.name, found.mentioned]).toEqual(['z', [{ value: 'Marmalade', table: 'z', column: 'k' }]]);
    expect([hidden.tables.some(({ name }) => name === 'z'), hidden.mentioned]).toEqual([false, []]);
  });

  it('indexes at the first recall, reuses the stored index, and follows a changed schema', async () => {
    const store = memoryStore();
    const builds = () => store.written.filter((key) => key.endsWith(':index')).length;
    const first = await namesOnly(schema, { store });
    expect(builds()).toBe(0);
    const tables = await first.tablesFor('refund amount by author');
    expect(await (await namesOnly(schema, { store })).tablesFor('refund amount by author')).toEqual(tables);
    expect(builds()).toBe(1);
    const changed = await namesOnly(warehouse(300, [tableOf('giraffes', ['height']), ...library]), { store });
    expect([(await changed.tablesFor('giraffe'))[0], builds()]).toEqual(['giraffes', 2]);
  });

  it('works without the store', async () => {
    const down = () => Promise.reject(new Error('The store is down.'));
    expect((await (await namesOnly(schema, { store: { get: down, set: down } })).tablesFor('books'))[0]).toBe('books');
  });
});

describe('recall with embeddings', () => {
  /** Stands in for the model: one dimension for each idea that it knows in both languages. */
  function embedder(ideas = [/author|作家/, /book|图书/, /giraffe|长颈鹿/, /order/]) {
    const texts: string[] = [];
    const embed = async (batch: string[]) => {
      texts.push(...batch);
      return batch.map((text) => [...ideas.map((idea) => Number(idea.test(text))), 0.2]);
    };
    return { texts, embed };
  }

  it('finds English tables for a Chinese question, and embeds only what has changed', async () => {
    const [store, before, after] = [memoryStore(), embedder(), embedder()];
    const first = await namesOnly(schema, { store, embed: before.embed });
    await first.catalog.warm(first.reader);
    expect((await first.tablesFor('有几位作家'))[0]).toBe('authors');
    const second = await namesOnly(warehouse(300, [...library, tableOf('giraffes', ['height'])]), {
      store,
      embed: after.embed,
    });
    expect((await second.tablesFor('长颈鹿有多高'))[0]).toBe('giraffes');
    expect(after.texts.filter((text) => text.includes(':'))).toEqual(['giraffes: id, height']);
  });

  it('embeds everything again for another embedding model', async () => {
    const [store, small] = [memoryStore(), warehouse(60, library)];
    await (await namesOnly(small, { store, embed: embedder().embed })).tablesFor('图书');
    const other = embedder([/order/, /book|图书/, /giraffe/, /author|作家/]);
    expect((await (await namesOnly(small, { store, embed: other.embed })).tablesFor('作家'))[0]).toBe('authors');
  });

  it('falls back on keywords while the embedder fails, and tries it again later', async () => {
    let [time, calls] = [0, 0];
    const embed = (texts: string[]) => {
      calls++;
      return time === 0 ? Promise.reject(new Error('Busy.')) : embedder().embed(texts);
    };
    const { tablesFor } = await namesOnly(warehouse(60, library), { embed, now: () => time });
    expect((await tablesFor('books'))[0]).toBe('books');
    const failures = calls;
    expect([(await tablesFor('authors'))[0], calls]).toEqual(['authors', failures]);
    time += 120_000;
    expect((await tablesFor('作家'))[0]).toBe('authors');
  });
});

describe.skipIf(isSharedDataMissing())('all needed tables are within the first 15', () => {
  it.each([
    ['spider', 'spider', 0.96],
    ['chase', 'chase', 0.9],
    ['sparc', 'spider', 0.9],
    ['bird-sqlite', 'bird', 0.9],
    ['defog-postgres', 'defog', 0.9],
  ])('for %s', async (questions, schemas, least) => {
    expect((await scoreRecall(questions, mergedSchema([schemas]))).in15).toBeGreaterThanOrEqual(least);
  });
});
