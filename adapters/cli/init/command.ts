import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { editEnvFile } from '../../../src/app/config/env-file.js';
import { loadEnvironment } from '../../../src/app/config/load-config.js';
import { draftSemanticModel } from '../../../src/app/drafting/draft-model.js';
import { formatModelDraft } from '../../../src/app/drafting/model-draft.js';
import { UsageError } from '../../../src/base/problem.js';
import { fileUrlPattern } from '../../../src/datasources/file-url.js';
import { modelConfigSchema } from '../../../src/llm/model-config.js';
import { openModels } from '../../../src/llm/models.js';
import { createPromptRenderer } from '../../../src/llm/prompt-renderer.js';
import { decodeText } from '../../../src/text/decode-text.js';
import { calendarAt } from '../../../src/text/periods/calendar.js';
import { defaultConfigFile } from '../config-source.js';
import type { CliDependencies } from '../dependencies.js';
import { printLine } from '../output.js';
import { createFlagAnswerSource, type InitAnswerSource, type InitCommandOptions } from './answer-source.js';
import { renderInitialConfig } from './config-text.js';
import { connectInitDatabase, type InitDatabase } from './database.js';
import { formatInitSummary } from './summary.js';

const modelFileHeader = `A first semantic model, guessed from names, keys and a few rows. Every definition in it has been run.
Read it through: delete what is wrong, and add the words that your people use.
docs/semantic-model.md describes each key, and \`tabletalk check\` tries your edits.`;

/** Writes a config and a semantic model. Nothing is written until everything has worked. */
export async function runInitCommand(
  url: string | undefined,
  options: InitCommandOptions,
  dependencies: CliDependencies,
): Promise<number> {
  const file = options.config ?? defaultConfigFile;
  const folder = dirname(file);
  const environment = loadEnvironment(folder, dependencies.environment);
  const fromFlags = createFlagAnswerSource(options, environment, dependencies.apps);
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !options.yes;
  const answerSource = isInteractive
    ? (await import('./interactive-answer-source.js')).createInteractiveAnswerSource(
        options,
        fromFlags,
        dependencies.apps,
      )
    : fromFlags;

  if (existsSync(file)) await answerSource.confirmOverwrite(file);
  const timezone = await answerSource.timezone();
  const database = await answerSource.database(url, (chosen) => connectInitDatabase(chosen, timezone, dependencies));
  try {
    await createProjectFiles(
      { ...database, name: options.name ?? database.name },
      { file, timezone, options, answerSource },
      dependencies,
    );
    return 0;
  } finally {
    await database.datasource.close();
  }
}

interface InitContext {
  readonly file: string;
  readonly timezone: string;
  readonly options: InitCommandOptions;
  readonly answerSource: InitAnswerSource;
}

async function createProjectFiles(
  database: InitDatabase,
  { file, timezone, options, answerSource }: InitContext,
  dependencies: CliDependencies,
): Promise<void> {
  const { name, datasource, schema } = database;
  const folder = dirname(file);
  const semantic = `${name}.semantic.yaml`;
  if (existsSync(join(folder, semantic))) await answerSource.confirmOverwrite(join(folder, semantic));
  const reportSql = options.reports?.map(readReportFile).join('\n;\n');
  const tables = await answerSource.tables(schema);
  const model = await answerSource.model();
  const bots = await answerSource.bots();
  const admins = await answerSource.admins();

  const env = editEnvFile(folder, dependencies.environment);
  const locale = options.locale ?? (/^Asia\/(Shanghai|Chongqing|Urumqi)$/.test(timezone) ? 'zh-CN' : 'en');
  const url = database.url.replace(fileUrlPattern, (whole, scheme: string, path: string) => {
    const relativePath = relative(resolve(folder), path);
    return relativePath.startsWith('..') ? whole : `${scheme}:${relativePath}`;
  });
  const config = renderInitialConfig({ name, url, timezone, locale, semantic, tables, model, bots, admins }, env);

  const calendar = calendarAt(dependencies.now(), { timezone, weekStart: 1, fiscalYearStart: 1 });
  const writer = model && {
    models: openModels({ default: modelConfigSchema.parse(model) }, dependencies.now, {}),
    prompts: createPromptRenderer(dependencies.log),
  };
  const warnings: string[] = [];
  const draft = await answerSource.withProgress(
    `Reading the tables${model ? `, asking ${model.model}` : ''} and trying each metric`,
    () =>
      draftSemanticModel(tables, datasource, calendar, {
        reportSql,
        writer,
        onWarning: ({ text }) => warnings.push(text),
      }),
  );

  const written = [file, join(folder, semantic)];
  try {
    mkdirSync(folder, { recursive: true });
    if (env.save()) written.push(join(folder, '.env'));
    writeFileSync(join(folder, semantic), formatModelDraft(draft, modelFileHeader));
    writeFileSync(file, config);
    updateGitignore(join(folder, '.gitignore'));
  } catch (error) {
    throw new UsageError(`The files could not be written: ${(error as Error).message}`);
  }
  printLine(
    formatInitSummary({
      database,
      tables,
      draft,
      warnings,
      written,
      hasModel: Boolean(model),
      bots,
      config: options.config,
      npx: process.env.npm_command === 'exec',
    }),
  );
}

function readReportFile(file: string): string {
  try {
    const decoded = decodeText(readFileSync(file));
    if (!decoded) throw new Error(`${file} is not text.`);
    return decoded.text;
  } catch (error) {
    throw new UsageError(`--reports: ${(error as Error).message}`);
  }
}

function updateGitignore(file: string): void {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const missing = ['.env', '.tabletalk/'].filter((entry) => !text.split(/\r?\n/).includes(entry));
  if (missing.length > 0) appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${missing.join('\n')}\n`);
}
