import type { Config } from '../../../src/app/config/config.js';
import type { LoadedConfig } from '../../../src/app/config/load-config.js';
import type { EvalCase, EvalDialogue } from '../../../src/app/eval/cases.js';
import { throwIfAnyMistakes } from '../../../src/app/eval/json-lines.js';
import type { EvalRunHeader } from '../../../src/app/eval/run-file.js';
import { digest } from '../../../src/base/digest.js';
import { groupBy } from '../../../src/base/group-by.js';
import { Problem, UsageError, usageMessage } from '../../../src/base/problem.js';
import type { CallRequest } from '../../../src/conversation/inbox/call.js';
import { parseCallerRequest } from '../../shared/api/caller-request.js';
import { type ConfigSourceOptions, loadCommandConfig } from '../config-source.js';
import type { CliDependencies } from '../dependencies.js';

/** As typed on the command line. */
export interface EvalCommandOptions extends ConfigSourceOptions {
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
interface EvalBatch {
  readonly loaded: LoadedConfig;
  readonly dialogues: readonly EvalDialogue[];
}

const dbPlaceholder = '{db}';

/**
 * Makes one batch per database when `--data` contains `{db}`, otherwise a single batch. All cases are validated before
 * any is run.
 */
export async function buildEvalBatches(
  file: string,
  dialogues: readonly EvalDialogue[],
  options: EvalCommandOptions,
  dependencies: CliDependencies,
): Promise<[EvalBatch, ...EvalBatch[]]> {
  const { data } = options;
  const hasPlaceholder = data?.includes(dbPlaceholder);
  const firstDb = dialogues.find(([{ db }]) => db)?.[0].db;
  validateEvalCases(file, dialogues.flat(), ({ db }) => {
    if (hasPlaceholder && (!db || /[/\\?#@:]|^\.+$/.test(db)))
      throw new UsageError(`db: Give a plain name, for the ${dbPlaceholder} in --data.`);
    if (data && !hasPlaceholder && db && db !== firstDb)
      throw new UsageError(`db: "${db}" is not "${firstDb}". Put ${dbPlaceholder} in --data for the name.`);
  });
  const batches: EvalBatch[] = [];
  for (const [db, group] of groupBy(dialogues, ([{ db = '' }]) => (hasPlaceholder ? db : ''))) {
    const loaded = await loadCommandConfig({ ...options, data: data?.split(dbPlaceholder).join(db) }, dependencies);
    // Agent names are not validated yet, because they are known only after the store is opened.
    const { as, now } = options;
    parseCallerRequest({ text: file, as, now }, loaded.config, ['']);
    validateEvalCases(file, group.flat(), (evalCase) =>
      parseCallerRequest({ text: file, as: evalCase.as, now: evalCase.now }, loaded.config, ['']),
    );
    batches.push({ loaded, dialogues: group });
  }
  return batches as [EvalBatch, ...EvalBatch[]];
}

/** A case's own `as` and `now` override the command's options, because its expected result depends on them. */
export function buildEvalRequest(
  evalCase: EvalCase,
  options: EvalCommandOptions,
  config: Config,
): Omit<CallRequest, 'via'> {
  const request = {
    text: [evalCase.question, evalCase.evidence].filter(Boolean).join('\n'),
    agent: options.agent ?? (options.data ? undefined : (evalCase.agent ?? evalCase.db)),
    as: evalCase.as ?? options.as,
    now: evalCase.now ?? options.now,
  };
  return parseCallerRequest(request, config);
}

export function buildEvalRunHeader(
  { models, agents, datasources }: Config,
  { data, agent, as, now }: EvalCommandOptions,
): EvalRunHeader {
  const roles = Object.entries(models).flatMap(([role, config]) => (config ? [{ role, ...config }] : []));
  const modelSettings = roles.map(({ role, model, json, options }) => [role, model, json, options]);
  // Only a digest is saved, because a URL may contain a password.
  const sources = data ?? Object.values(datasources).map(({ url }) => url);
  const agentSettings = Object.entries(agents).map(([name, config]) => [name, { ...config, dailyTokens: undefined }]);
  return {
    models: Object.fromEntries(roles.map(({ role, model }) => [role, model])),
    setup: digest(modelSettings, sources, agentSettings, agent, as, now),
  };
}

/** Applies `read` to each case and returns the results. Each `Problem` is reported with its line number. */
export function validateEvalCases<T>(file: string, cases: readonly EvalCase[], read: (evalCase: EvalCase) => T): T[] {
  const errorLines = new Map<string, number>();
  const values = cases.flatMap((evalCase) => {
    try {
      return [read(evalCase)];
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!errorLines.has(error.message)) errorLines.set(error.message, evalCase.line);
      return [];
    }
  });
  throwIfAnyMistakes([...errorLines].map(([message, line]) => ({ file, line, ...usageMessage(message) })));
  return values;
}
