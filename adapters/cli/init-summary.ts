import type { Table } from '../../src/datasources/schema.js';
import type { Draft } from '../../src/semantic/draft/draft.js';
import { mostTablesModelled } from '../../src/semantic/draft/draft-model.js';
import { counted } from '../../src/workspace/check/item.js';
import { canWriteWarning } from '../../src/workspace/check/services.js';
import type { Database } from './init-database.js';
import { type Bot, platformSteps } from './init-platforms.js';
import { listed } from './output.js';

interface Outcome {
  readonly database: Database;
  readonly tables: readonly Table[];
  readonly draft: Draft;
  readonly failures: readonly string[];
  readonly written: readonly string[];
  readonly hasModel: boolean;
  readonly bots: readonly Bot[];
  /** As given with `--config`. */
  readonly config?: string;
  /** It was started through npx, so the bare command may not be on the PATH. */
  readonly npx: boolean;
}

export function summaryOf({
  database,
  tables,
  draft,
  failures,
  written,
  hasModel,
  bots,
  config,
  npx,
}: Outcome): string {
  const names = (some: readonly Table[]): string[] => some.map(({ name }) => name);
  const open = new Set(tables);
  const closed = database.schema.tables.filter((table) => !open.has(table));
  const sensitive = Object.entries(draft.tables).flatMap(([table, { columns }]) =>
    Object.keys(columns ?? {}).map((column) => `${table}.${column}`),
  );
  const metrics = Object.values(draft.metrics).flatMap((metric) => metric.names?.[0] ?? []);
  const command = (text: string): string =>
    `${npx ? 'npx ' : ''}tabletalk ${text}${config ? ` --config ${quoted(config)}` : ''}`;
  const summary = [
    `Wrote ${written.join(', ')}.`,
    `✓ Open to everyone in your organisation: ${listed(names(tables))}`,
    closed.length > 0 && `· Left closed: ${listed(names(closed))}`,
    sensitive.length > 0 && `✓ Masked or hidden: ${listed(sensitive)}`,
    `✓ ${counted(metrics.length, 'metric')} and ${counted(Object.keys(draft.dimensions).length, 'dimension')}: ${listed(metrics)}`,
    tables.length > mostTablesModelled &&
      `· Metrics were drafted for the ${mostTablesModelled} best-connected tables. Choose others with --tables.`,
    !draft.metrics.revenue && '· No revenue metric: the data does not show plainly what counts as a sale.',
    !hasModel && '· With no model, only questions in the words of the semantic model are answered.',
    ...failures.map((failure) => `! Some descriptions and synonyms are missing. ${failure}`),
    database.canWrite && `! Datasource ${database.name}: ${canWriteWarning}`,
    '',
    `Read ${written[1]} through, and then:`,
    `  ${command('check')}`,
    metrics[0] !== undefined && `  ${command(`ask ${quoted(metrics[0])}`)}`,
    bots.length === 0 && `  ${command('serve')}`,
  ];
  return summary.filter((line) => line !== false).join('\n') + platformSteps(bots, command);
}

function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
