import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { modelSchema } from '../../src/config/config.js';
import { editEnvFile } from '../../src/config/env-file.js';
import { environmentIn } from '../../src/config/load-config.js';
import { openModels } from '../../src/llm/models.js';
import { openPrompts } from '../../src/llm/prompts.js';
import { Problem } from '../../src/problem.js';
import { describeDraft } from '../../src/semantic/draft/describe.js';
import { draftText } from '../../src/semantic/draft/draft.js';
import { draftModel } from '../../src/semantic/draft/draft-model.js';
import { calendarAt } from '../../src/time/calendar.js';
import { configText } from './init-config.js';
import { connect, type Database } from './init-database.js';
import { type Guide, type InitOptions, silentGuide } from './init-guide.js';
import { summaryOf } from './init-summary.js';
import { print } from './output.js';
import type { Parts } from './parts.js';

const modelHeading = `A first semantic model, guessed from names, keys and a few rows. Every definition in it has been run.
Read it through: delete what is wrong, and add the words that your people use.
docs/semantic-model.md describes each key, and \`tabletalk check\` tries your edits.`;

/** Writes a config and a semantic model. Nothing is written until everything has worked. */
export async function init(url: string | undefined, options: InitOptions, parts: Parts): Promise<number> {
  const file = options.config ?? 'tabletalk.yaml';
  const folder = dirname(file);
  const environment = environmentIn(folder, parts.environment);
  const unasked = silentGuide(options, environment, parts.apps);
  const asks = process.stdin.isTTY && process.stdout.isTTY && !options.yes;
  const guide = asks ? (await import('./init-prompts.js')).askingGuide(options, unasked, parts.apps) : unasked;

  if (existsSync(file)) await guide.allowOverwriting(file);
  const timezone = await guide.timezone();
  const database = await guide.database(url, (chosen) => connect(chosen, timezone, parts));
  try {
    await setUp({ ...database, name: options.name ?? database.name }, { file, timezone, options, guide }, parts);
    return 0;
  } finally {
    await database.datasource.close();
  }
}

interface Setting {
  readonly file: string;
  readonly timezone: string;
  readonly options: InitOptions;
  readonly guide: Guide;
}

async function setUp(database: Database, { file, timezone, options, guide }: Setting, parts: Parts): Promise<void> {
  const { name, datasource, schema } = database;
  const folder = dirname(file);
  const semantic = `${name}.semantic.yaml`;
  if (existsSync(join(folder, semantic))) await guide.allowOverwriting(join(folder, semantic));
  const tables = await guide.tables(schema);
  const model = await guide.model();
  const bots = await guide.bots();
  const admins = await guide.admins();

  const env = editEnvFile(folder, parts.environment);
  const locale = options.locale ?? (/^Asia\/(Shanghai|Chongqing|Urumqi)$/.test(timezone) ? 'zh-CN' : 'en');
  const url = database.url.replace(/^(sqlite|duckdb|file):(.+)$/, (whole, scheme: string, path: string) => {
    const near = relative(resolve(folder), path);
    return near.startsWith('..') ? whole : `${scheme}:${near}`;
  });
  const config = configText({ name, url, timezone, locale, semantic, tables, model, bots, admins }, env);

  const calendar = calendarAt(parts.now(), { timezone, weekStart: 1, fiscalYearStart: 1 });
  const drafted = await guide.working('Reading the tables and trying each metric', () =>
    draftModel(tables, datasource, calendar),
  );
  const writer = model && {
    models: openModels({ default: modelSchema.parse(model) }, parts.now, {}),
    prompts: openPrompts(parts.log),
    calendar,
  };
  const { draft, failures } = writer
    ? await guide.working(`Asking ${model.model} for descriptions and synonyms`, () =>
        describeDraft(drafted, tables, writer),
      )
    : { draft: drafted, failures: [] };

  const written = [file, join(folder, semantic)];
  try {
    mkdirSync(folder, { recursive: true });
    if (env.save()) written.push(join(folder, '.env'));
    writeFileSync(join(folder, semantic), draftText(draft, modelHeading));
    writeFileSync(file, config);
    keepOutOfGit(join(folder, '.gitignore'));
  } catch (error) {
    throw new Problem('bad_request', `The files could not be written: ${(error as Error).message}`);
  }
  print(
    summaryOf({
      database,
      tables,
      draft,
      failures,
      written,
      hasModel: Boolean(model),
      bots,
      config: options.config,
      npx: process.env.npm_command === 'exec',
    }),
  );
}

function keepOutOfGit(file: string): void {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const missing = ['.env', '.tabletalk/'].filter((entry) => !text.split(/\r?\n/).includes(entry));
  if (missing.length > 0) appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${missing.join('\n')}\n`);
}
