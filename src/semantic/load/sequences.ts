import ms from 'ms';
import { problemMessage, throwProblem } from '../../base/problem.js';
import type { Join } from '../../sql/schema.js';
import { joinsFromColumn } from '../join-path.js';
import type { SemanticModel, Sequence, SequenceStep } from '../model.js';
import { findTableModel } from '../model-lookup.js';
import { requireTable } from '../schema-lookup.js';
import { collectMistakes, type ModelLoadContext, parseToOneColumn, validateRowExpression } from './load-context.js';
import { namesOrKey } from './metric-heading.js';
import type { ModelFile, StepEntry } from './model-file.js';
import { inheritTimeStorage, readTimeColumn } from './time/time-column.js';

const minuteMs = 60_000;

/** The file's funnels and retention. `model` holds the tables and joins. */
export function readSequences(file: ModelFile, model: SemanticModel, loadContext: ModelLoadContext): Sequence[] {
  const build = (
    kind: Sequence['kind'],
    name: string,
    { names, description }: Pick<Sequence, 'names' | 'description'>,
    read: readonly (SequenceStep | undefined)[],
  ): Sequence[] => {
    const [first, ...others] = read.filter((step) => step !== undefined);
    if (!first || read.includes(undefined)) return [];
    const steps: Sequence['steps'] = [first, ...others];
    return [
      {
        kind,
        name,
        names: namesOrKey(names, name),
        description,
        steps,
        reads: steps.flatMap(({ reads }) => reads),
        whoJoin: findWhoJoin(steps, model),
      },
    ];
  };
  const funnels = Object.entries(file.funnels).flatMap(([name, entry]) => {
    const steps = entry.steps.map((step, index) => {
      const path = ['funnels', name, 'steps', index];
      const isTaken = (word: string): boolean =>
        entry.steps
          .slice(0, index)
          .some(({ names }) => names.some((each) => each.toLowerCase() === word.toLowerCase()));
      for (const word of step.names.filter(isTaken))
        loadContext.mistakes.push({ path: [...path, 'names'], ...problemMessage('described_twice', { name: word }) });
      return readStep(path, { who: entry.who, ...step }, model, loadContext);
    });
    const window = entry.within && {
      within: entry.within % ms('1d') === 0 ? `${entry.within / ms('1d')}d` : `${entry.within / minuteMs}m`,
      withinMinutes: Math.ceil(entry.within / minuteMs),
    };
    return build('funnel', name, entry, steps).map((funnel) => ({ ...funnel, ...window }));
  });
  const retention = Object.entries(file.retention).flatMap(([name, entry]) => {
    const read = (key: 'start' | 'back', names: string[]): SequenceStep | undefined =>
      readStep(['retention', name, key], { who: entry.who, ...entry[key], names }, model, loadContext);
    const steps = [read('start', ['start', '起始']), read('back', ['back', '回访'])];
    return build('retention', name, entry, steps).map((each) => ({ ...each, cohort: entry.cohort }));
  });
  return [...funnels, ...retention];
}

function readStep(
  path: readonly PropertyKey[],
  entry: StepEntry,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): SequenceStep | undefined {
  const { schema } = loadContext;
  const { names, filter } = entry;
  const table = collectMistakes(loadContext, [...path, 'table'], () => requireTable(schema, entry.table));
  if (!table) return undefined;
  const described = findTableModel(model, table.name);
  const who = collectMistakes(loadContext, [...path, 'who'], () =>
    parseToOneColumn(entry.who ?? throwProblem('step_needs_who'), table, model, loadContext),
  );
  const filterReads = collectMistakes(loadContext, [...path, 'filter'], () =>
    validateRowExpression(filter, table, model, loadContext),
  );
  const own = readTimeColumn({ path, entry, table }, model, loadContext);
  const time = inheritTimeStorage(
    own ?? described?.time,
    model.tables.map((each) => each.time),
  );
  if (!time && !entry.time)
    loadContext.mistakes.push({ path, ...problemMessage('step_needs_time', { table: table.name }) });
  if (!who || !time || !filterReads) return undefined;
  const keys = [described?.key ?? table.primaryKey, ...table.uniqueKeys];
  const isOnePerWho = who.table === table.name && keys.some((key) => key.length === 1 && key[0] === who.column);
  const reads = [who, { table: time.table, column: time.column }, ...filterReads];
  return { name: names[0] ?? '', names, table: table.name, who, time, filter, reads, isOnePerWho };
}

/** Every step counts the same people, so one step's key to their table serves the first step too. */
function findWhoJoin(steps: Sequence['steps'], model: SemanticModel): Join | undefined {
  const [{ who, table }] = steps;
  const targets = steps.flatMap((step) =>
    joinsFromColumn(model.joins, step.who).filter(({ columns }) => columns.length === 1),
  );
  const [target] = targets;
  if (!target || who.table !== table || targets.some(({ to, from }) => to !== target.to || from === table))
    return undefined;
  return target.to === table ? undefined : { ...target, from: table, columns: [who.column] };
}
