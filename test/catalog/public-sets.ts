import { readFileSync } from 'node:fs';
import type { Schema } from '../../src/sql/schema.js';
import { sharedPath } from '../support/prerequisites.js';
import { namesOnly } from './setup.js';

interface SharedDatabase {
  db: string;
  tables: {
    name: string;
    comment?: string;
    columns: { name: string; type: string; comment?: string; primaryKey?: boolean }[];
    foreignKeys: { column: string; table: string; references: string }[];
  }[];
}

/** All the schemas of some sets as one datasource, with tables named `db__table`. */
export function mergedSchema(sets: string[], { comments = true } = {}): Schema {
  const databases = sets.flatMap((set): SharedDatabase[] =>
    JSON.parse(readFileSync(sharedPath('data', 'schemas', `${set}.json`), 'utf8')),
  );
  // A database's name may recur in another set; the first set keeps it.
  const distinct = databases.filter(({ db }, at) => databases.findIndex((other) => other.db === db) === at);
  const tables = distinct.flatMap(({ db, tables }) =>
    tables.map((table) => ({
      name: `${db}__${table.name}`,
      path: ['main', `${db}__${table.name}`] as const,
      kind: 'table' as const,
      comment: comments ? table.comment : undefined,
      columns: table.columns.map(({ name, type, comment }) => ({
        name,
        type: /char|text/.test(type) ? ('text' as const) : ('number' as const),
        nativeType: type,
        nullable: true,
        comment: comments ? comment : undefined,
      })),
      primaryKey: table.columns.filter((column) => column.primaryKey).map(({ name }) => name),
      uniqueKeys: [],
      foreignKeys: table.foreignKeys.map((key) => ({
        columns: [key.column],
        table: `${db}__${key.table}`,
        references: [key.references],
      })),
    })),
  );
  return { defaultSchema: 'main', tables };
}

/** The questions that open a dialogue or stand alone, with the tables that their gold SQL reads. */
function firstTurns(set: string) {
  return readFileSync(sharedPath('data', 'questions', `${set}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line): { db: string; question: string; tables: string[]; turn?: number } => JSON.parse(line))
    .filter(({ turn = 1 }) => turn === 1)
    .map(({ db, question, tables }) => ({ question, tables: tables.map((table) => `${db}__${table}`) }));
}

/** The share of a set's questions for which every table of the gold SQL is among the first 15, and the first 5. */
export async function scoreRecall(questions: string, schema: Schema) {
  const { tablesFor } = await namesOnly(schema);
  const asked = firstTurns(questions);
  let [in15, in5] = [0, 0];
  for (const { question, tables } of asked) {
    const found = await tablesFor(question);
    if (tables.every((table) => found.slice(0, 15).includes(table))) in15++;
    if (tables.every((table) => found.slice(0, 5).includes(table))) in5++;
  }
  return { questions: asked.length, in15: in15 / asked.length, in5: in5 / asked.length };
}
