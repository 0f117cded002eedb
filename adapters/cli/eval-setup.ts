import type { Config } from '../../src/config/config.js';
import type { LoadedConfig } from '../../src/config/load-config.js';
import type { Call } from '../../src/conversation/call.js';
import { digest } from '../../src/digest.js';
import type { Case, Dialogue } from '../../src/eval/cases.js';
import { refuseAny } from '../../src/eval/json-lines.js';
import type { Heading } from '../../src/eval/run-file.js';
import { groupBy } from '../../src/group-by.js';
import { Problem } from '../../src/problem.js';
import { readRequest } from '../request.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';

/** As typed on the command line. */
export interface EvalOptions extends SourceOptions {
  readonly agent?: string;
  readonly as?: string;
  readonly now?: string;
  readonly sample?: string;
  readonly seed?: string;
  readonly jobs?: string;
  readonly out?: string;
  readonly resume?: string;
  readonly compare?: string;
  readonly min?: string;
  readonly json?: boolean;
}

/** The dialogues that share a config. */
interface Batch {
  readonly loaded: LoadedConfig;
  readonly dialogues: readonly Dialogue[];
}

const placeholder = '{db}';

/** One for each database that `--data` stands for, or else one for all. Every mistake is found before any is run. */
export async function batchesOf(
  file: string,
  dialogues: readonly Dialogue[],
  options: EvalOptions,
  parts: Parts,
): Promise<[Batch, ...Batch[]]> {
  const { data } = options;
  const several = data?.includes(placeholder);
  const firstDb = dialogues.find(([{ db }]) => db)?.[0].db;
  checkEach(file, dialogues.flat(), ({ db }) => {
    if (several && (!db || /[/\\?#@:]|^\.+$/.test(db)))
      throw new Problem('bad_request', `db: Give a plain name, for the ${placeholder} in --data.`);
    if (data && !several && db && db !== firstDb)
      throw new Problem('bad_request', `db: "${db}" is not "${firstDb}". Put ${placeholder} in --data for the name.`);
  });
  const batches: Batch[] = [];
  for (const [db, group] of groupBy(dialogues, ([{ db = '' }]) => (several ? db : ''))) {
    const loaded = await configFrom({ ...options, data: data?.split(placeholder).join(db) }, parts);
    // Which agents there are is known only once the store is open.
    const { as, now } = options;
    readRequest({ text: file, as, now }, loaded.config, ['']);
    checkEach(file, group.flat(), (each) =>
      readRequest({ text: file, as: each.as, now: each.now }, loaded.config, ['']),
    );
    batches.push({ loaded, dialogues: group });
  }
  return batches as [Batch, ...Batch[]];
}

/** A line's own `as` and `now` hold, since its expected result depends on them. */
export function requestOf(each: Case, options: EvalOptions, config: Config): Omit<Call, 'via'> {
  const request = {
    text: [each.question, each.evidence].filter(Boolean).join('\n'),
    agent: options.agent ?? (options.data ? undefined : (each.agent ?? each.db)),
    as: each.as ?? options.as,
    now: each.now ?? options.now,
  };
  return readRequest(request, config);
}

export function headingOf({ models, agents, datasources }: Config, { data, agent, as, now }: EvalOptions): Heading {
  const roles = Object.entries(models).flatMap(([role, config]) => (config ? [{ role, ...config }] : []));
  const asked = roles.map(({ role, model, json, options }) => [role, model, json, options]);
  // Only a digest is kept, since an address may hold a password.
  const sources = data ?? Object.values(datasources).map(({ url }) => url);
  const rules = Object.entries(agents).map(([name, config]) => [name, { ...config, dailyTokens: undefined }]);
  return {
    models: Object.fromEntries(roles.map(({ role, model }) => [role, model])),
    setup: digest(asked, sources, rules, agent, as, now),
  };
}

/** What `read` makes of each case. Any `Problem` is reported with its line. */
export function checkEach<T>(file: string, cases: readonly Case[], read: (each: Case) => T): T[] {
  const mistakes = new Map<string, number>();
  const values = cases.flatMap((each) => {
    try {
      return [read(each)];
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!mistakes.has(error.message)) mistakes.set(error.message, each.line);
      return [];
    }
  });
  refuseAny([...mistakes].map(([message, line]) => ({ file, line, message })));
  return values;
}
