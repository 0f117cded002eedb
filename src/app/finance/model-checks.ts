import type { ConfigMistake, Diagnostic } from '../../base/config-file/diagnostic.js';
import { readYamlFile } from '../../base/config-file/yaml-file.js';
import { Problem, problemMessage } from '../../base/problem.js';
import type { Datasource } from '../../datasources/datasource.js';
import { type CheckEntry, modelFileSchema } from '../../semantic/load/model-file.js';
import type { ExactDecimal } from '../../text/exact-decimal.js';
import { parseFigure, roundsToFigure } from '../../text/parse-figure.js';
import type { Calendar } from '../../text/periods/period.js';
import { openModelReader, readMetricValue } from './model-reader.js';

export interface CheckOutcome {
  readonly check: CheckEntry;
  /** Left out if the metric has no value or cannot be run. */
  readonly actual?: ExactDecimal;
  /** Set if the check fails. */
  readonly failure?: Diagnostic;
}

export function readModelChecks(file: string | undefined): CheckEntry[] {
  return (file && readYamlFile(file, modelFileSchema).value.checks) || [];
}

/** Runs the `checks` of a model file, each in one query. Throws a `ConfigError` if the model does not load. */
export async function runModelChecks(
  file: string,
  datasource: Datasource,
  calendar: Calendar,
): Promise<CheckOutcome[]> {
  const { value, locate } = readYamlFile(file, modelFileSchema);
  if (!value.checks?.length) return [];
  const reader = await openModelReader(file, datasource, calendar);
  return Promise.all(
    value.checks.map(async (check, index): Promise<CheckOutcome> => {
      const fail = (cause: Omit<ConfigMistake, 'path'>): Diagnostic => locate({ path: ['checks', index], ...cause });
      try {
        const actual = await readMetricValue(reader, check.metric, check);
        const figure = parseFigure(check.equals);
        if (actual && figure && roundsToFigure(actual, figure)) return { check, actual };
        const shown = actual?.toDecimalPlaces(Math.max(2, figure?.step.decimalPlaces() ?? 0)).toString();
        return { check, actual, failure: fail(problemMessage('check_failed', { ...check, actual: shown })) };
      } catch (error) {
        if (!(error instanceof Problem) || error.code === 'database_unreachable') throw error;
        return { check, failure: fail(problemMessage(error.detail)) };
      }
    }),
  );
}

/**
 * The failures that an edit is to blame for. A check that failed in the same way before it has met changed data, and
 * must not block every edit, least of all the one that mends another check.
 */
export async function findBrokenChecks(
  after: readonly CheckOutcome[],
  runBefore: () => Promise<readonly CheckOutcome[]>,
): Promise<Diagnostic[]> {
  const failures = after.flatMap(({ failure }) => failure ?? []);
  const before = failures.length > 0 ? await runBefore() : [];
  const known = new Set(before.map(({ failure }) => failure?.mistake?.message));
  return failures.filter(({ mistake }) => !known.has(mistake?.message));
}
