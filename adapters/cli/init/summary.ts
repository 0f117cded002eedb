import { canWriteWarning } from '../../../src/app/check/check-connections.js';
import { formatCountWithNoun } from '../../../src/app/check/check-item.js';
import { maxDraftedTables } from '../../../src/app/drafting/draft-model.js';
import type { SemanticModelDraft } from '../../../src/app/drafting/model-draft.js';
import type { Table } from '../../../src/sql/schema.js';
import { formatNameList } from '../output.js';
import type { InitDatabase } from './database.js';
import { formatPlatformSteps, type InitBot } from './platform-steps.js';

interface InitResult {
  readonly database: InitDatabase;
  readonly tables: readonly Table[];
  readonly draft: SemanticModelDraft;
  readonly warnings: readonly string[];
  readonly written: readonly string[];
  readonly hasModel: boolean;
  readonly bots: readonly InitBot[];
  /** As given with `--config`. */
  readonly config?: string;
  /** It was started through npx, so the bare command may not be on the PATH. */
  readonly npx: boolean;
}

export function formatInitSummary({
  database,
  tables,
  draft,
  warnings,
  written,
  hasModel,
  bots,
  config,
  npx,
}: InitResult): string {
  const names = (list: readonly Table[]): string[] => list.map(({ name }) => name);
  const open = new Set(tables);
  const closed = database.schema.tables.filter((table) => !open.has(table));
  const sensitive = Object.entries(draft.tables).flatMap(([table, { columns }]) =>
    Object.entries(columns ?? {}).flatMap(([column, entry]) => (entry.sensitive ? `${table}.${column}` : [])),
  );
  const metrics = Object.values(draft.metrics).flatMap((metric) => metric.names?.[0] ?? []);
  const command = (text: string): string =>
    `${npx ? 'npx ' : ''}tabletalk ${text}${config ? ` --config ${shellQuote(config)}` : ''}`;
  const summary = [
    `Wrote ${written.join(', ')}.`,
    `✓ Open to everyone in your organisation: ${formatNameList(names(tables))}`,
    closed.length > 0 && `· Left closed: ${formatNameList(names(closed))}`,
    sensitive.length > 0 && `✓ Masked or hidden: ${formatNameList(sensitive)}`,
    `✓ ${formatCountWithNoun(metrics.length, 'metric')} and ${formatCountWithNoun(Object.keys(draft.dimensions).length, 'dimension')}: ${formatNameList(metrics)}`,
    tables.length > maxDraftedTables &&
      `· Metrics were drafted for the ${maxDraftedTables} best-connected tables. Choose others with --tables.`,
    !draft.metrics.revenue && '· No revenue metric: the data does not show plainly what counts as a sale.',
    !hasModel && '· With no model, only questions in the words of the semantic model are answered.',
    ...warnings.map((warning) => `! ${warning}`),
    database.canWrite && `! Datasource ${database.name}: ${canWriteWarning}`,
    '',
    `Read ${written[1]} through, and then:`,
    `  ${command('check')}`,
    metrics[0] !== undefined && `  ${command(`ask ${shellQuote(metrics[0])}`)}`,
    bots.length === 0 && `  ${command('serve')}`,
  ];
  return summary.filter((line) => line !== false).join('\n') + formatPlatformSteps(bots, command);
}

function shellQuote(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
