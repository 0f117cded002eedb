import type { Reader } from '../../access/access.js';
import { unrestricted } from '../../access/roster.js';
import { ConfigError, type Mistake } from '../../config/diagnostic.js';
import { withoutPath } from '../../config/without-path.js';
import { inlineYaml } from '../../config/yaml-file.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { Schema } from '../../datasources/schema.js';
import { Problem } from '../../problem.js';
import type { Calendar } from '../../time/period.js';
import { checkModel } from '../check-model.js';
import { loadModel } from '../load-model.js';
import type { SemanticModel } from '../model.js';
import { settleTimes } from '../settle-times.js';

export interface Proof<Content> {
  /** What loads and runs. */
  readonly kept: Content;
  readonly model: SemanticModel;
  /** Why the rest does not. */
  readonly mistakes: readonly Mistake[];
}

/**
 * Loads a model file's content and runs each of its definitions. Whatever fails is set aside and the rest is tried
 * again, so that one mistake hides no other.
 */
export async function prove<Content extends object>(
  content: Content,
  write: (content: Content) => string,
  datasource: Datasource,
  calendar: Calendar,
): Promise<Proof<Content>> {
  const mistakes: Mistake[] = [];
  for (let kept = content; ; ) {
    const text = write(kept);
    try {
      return { kept, model: await loadAndRun(inlineYaml('model', text), datasource, calendar), mistakes };
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      const found = causesAmong(error.diagnostics.flatMap(({ mistake }) => mistake ?? []));
      mistakes.push(...found);
      kept = found.reduce((rest, { path }) => withoutPath(rest, partAt(path)), kept);
      if (write(kept) === text) throw error;
    }
  }
}

/** Reads every row and column. What it reads is for the admin's own tools, and is shown to no one else. */
export function fullReader(datasource: Datasource, schema: Schema, model: SemanticModel): Reader {
  const access = unrestricted(schema, model, datasource.dialect);
  return {
    ...access,
    read: async (sql, options) => (await datasource.run(access.guard(sql, 'defined'), options)).result,
  };
}

async function loadAndRun(file: string, datasource: Datasource, calendar: Calendar): Promise<SemanticModel> {
  const { dialect, timezone: dataTimezone } = datasource;
  const schema = await datasource.schema();
  const declared = loadModel(file, schema, dialect);
  const model = await settleTimes(declared, fullReader(datasource, schema, declared));
  const reader = fullReader(datasource, schema, model);
  let outage: Problem | undefined;
  const run = (sql: string): Promise<unknown> =>
    outage
      ? Promise.reject(outage)
      : reader.read(sql, { maxRows: 1 }).catch((error: unknown) => {
          if (error instanceof Problem && error.code === 'database_unreachable') outage = error;
          throw error;
        });
  // A lost connection is no fault of a definition.
  await checkModel(file, { model, schema, dialect, calendar, dataTimezone }, run).catch((error: unknown) =>
    Promise.reject(outage ?? error),
  );
  return model;
}

/** A dimension is tried with some metric, so it is judged only once every metric works. */
function causesAmong(mistakes: readonly Mistake[]): readonly Mistake[] {
  const isRun = ({ path }: Mistake, section: string): boolean => path[0] === section && path.length === 2;
  const metricsFail = mistakes.some((mistake) => isRun(mistake, 'metrics'));
  return mistakes.filter((mistake) => !(metricsFail && isRun(mistake, 'dimensions')));
}

/** A metric or dimension goes whole, a table loses only the key at fault, and a list goes whole to keep its numbering. */
function partAt(path: Mistake['path']): Mistake['path'] {
  const [section, , key] = path;
  if (section === 'tables') return path.slice(0, key === 'joins' || key === 'columns' ? 4 : 3);
  return path.slice(0, section === 'metrics' || section === 'dimensions' ? 2 : 1);
}
