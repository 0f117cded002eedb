import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { withoutPaths } from '../../base/config-file/without-paths.js';
import { usageMessage } from '../../base/problem.js';
import type { Datasource } from '../../datasources/datasource.js';
import { findJoinPath, toOneSteps } from '../../semantic/join-path.js';
import { metricParts } from '../../semantic/metrics/metric-parts.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Calendar } from '../../text/periods/period.js';
import { formatModelDraft, type SemanticModelDraft, type TableDraft, toJoinEntries } from '../drafting/model-draft.js';
import { assignUniqueNames } from '../drafting/naming.js';
import { verifyModelDefinitions } from '../drafting/verify-model.js';
import { type ImportConversion, type ImportOmission, joinOnlyModel } from './conversion.js';

export interface ImportedModel {
  readonly draft: SemanticModelDraft;
  readonly omissions: readonly ImportOmission[];
  /** Present only if there was a database to load it against. */
  readonly model?: SemanticModel;
}

/**
 * The database to test the definitions on, and the table entries of the agent's current model that grants depend on.
 */
export interface ImportVerification {
  readonly datasource: Datasource;
  readonly calendar: Calendar;
  readonly existingTables: SemanticModelDraft['tables'];
}

/** Names what was converted and, given a database, keeps only what runs there and joins as the source did. */
export async function finishImport(
  conversion: ImportConversion,
  verification?: ImportVerification,
): Promise<ImportedModel> {
  const source = joinOnlyModel(conversion.joins);
  const named = assignUniqueNames(conversion.metrics, conversion.dimensions, source);
  const origins = new Map<string, string | undefined>([
    ...Object.keys(named.metrics).map((key, at) => [`metrics,${key}`, conversion.metrics[at]?.what] as const),
    ...Object.keys(named.dimensions).map((key, at) => [`dimensions,${key}`, conversion.dimensions[at]?.what] as const),
    ...Object.keys(conversion.funnels ?? {}).map((key) => [`funnels,${key}`, `metric ${key}`] as const),
  ]);
  const omissions = [...conversion.omissions];
  const recordOmission = ({ path, message }: ConfigMistake): number =>
    omissions.push({ what: origins.get(path.slice(0, 2).join()) ?? path.slice(1).join(' '), why: message });
  let draft: SemanticModelDraft = {
    tables: mergeTableDrafts(conversion, verification?.existingTables ?? {}),
    ...named,
    funnels: conversion.funnels,
  };
  if (!verification) return { draft, omissions };

  for (;;) {
    const { validContent, model, mistakes } = await verifyModelDefinitions(
      draft,
      (each) => formatModelDraft(each, ''),
      verification.datasource,
      verification.calendar,
    );
    const changedPaths = findChangedJoinPaths(model, source);
    for (const mistake of [...mistakes, ...changedPaths]) recordOmission(mistake);
    if (changedPaths.length === 0) return { draft: validContent, omissions, model };
    draft = withoutPaths(
      validContent,
      changedPaths.map(({ path }) => path),
    );
  }
}

function mergeTableDrafts(
  { tables, joins }: ImportConversion,
  existingTables: SemanticModelDraft['tables'],
): SemanticModelDraft['tables'] {
  const entries = [...new Set([...Object.keys(tables), ...Object.keys(existingTables)])].map(
    (name): [string, TableDraft] => {
      const key =
        joins.find(({ to }) => to === name)?.references ??
        joins.find(({ from, oneToOne }) => from === name && oneToOne)?.columns;
      const own = toJoinEntries(joins.filter(({ from }) => from === name));
      const kept = existingTables[name];
      return [
        name,
        { ...tables[name], ...kept, key: kept?.key ?? (key && [...key]), joins: { ...kept?.joins, ...own } },
      ];
    },
  );
  return Object.fromEntries(entries);
}

/**
 * The database's foreign keys can add a shorter join path between two tables, which would select different rows than in
 * the source.
 */
function findChangedJoinPaths(model: SemanticModel, source: SemanticModel): ConfigMistake[] {
  const joinPathKey = (graph: SemanticModel, from: string, to: string): string | undefined =>
    toOneSteps(findJoinPath(graph, from, to))
      ?.map((step) => `${step.columns} ${step.to}`.toLowerCase())
      .join();
  const metricTables = [...new Set(metricParts(model.metrics).map(({ table }) => table))];
  const members = [
    ...metricParts(model.metrics).map((part) => ({ section: 'metrics', ...part })),
    ...model.dimensions.map((dimension) => ({ section: 'dimensions', ...dimension })),
  ];
  return members.flatMap(({ section, name, table, reads }) => {
    const read = reads.find((ref) => joinPathKey(model, table, ref.table) !== joinPathKey(source, table, ref.table));
    const differs = (metricTable: string): boolean =>
      new Set([joinPathKey(model, metricTable, table), joinPathKey(source, metricTable, table)].filter(Boolean)).size >
      1;
    const metricTable = section === 'dimensions' ? metricTables.find(differs) : undefined;
    const [from, to] = read ? [table, read.table] : [metricTable, table];
    return from
      ? {
          path: [section, name],
          ...usageMessage(`The joins here lead from ${from} to ${to} by another way than in the source.`),
        }
      : [];
  });
}
