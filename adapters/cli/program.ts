import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { ConfigError } from '../../src/base/config-file/diagnostic.js';
import { Problem } from '../../src/base/problem.js';
import { version } from '../../src/base/version.js';
import { preloadParser } from '../../src/sql/parser/parser-thread.js';
import { NewerStoreError } from '../../src/store/migrate.js';
import { LeaseLostError } from '../../src/store/turns.js';
import { languages } from '../../src/text/language.js';
import type { CheckCommandOptions } from './check/command.js';
import type { ConfigSourceOptions } from './config-source.js';
import type { CliDependencies } from './dependencies.js';
import type { EvalCommandOptions } from './eval/setup.js';
import type { ImportCommandOptions } from './import/command.js';
import type { InitCommandOptions } from './init/answer-source.js';
import type { MatchCommandOptions } from './match.js';
import type { McpCommandOptions } from './mcp.js';
import { printToStderr } from './output.js';
import type { RequestCommandOptions } from './request-commands.js';
import type { ListenOptions } from './service.js';

/** Runs the command line and returns its exit code. Each command loads only the code that it needs. */
export async function runProgram(argv: readonly string[], dependencies: CliDependencies): Promise<number> {
  let exitCode = 0;
  const platforms = [...dependencies.apps.map(({ name }) => name), 'none'];
  const program = new Command('tabletalk')
    .description('Answers data questions in Feishu and Slack.')
    .version(version)
    .hook('preAction', preloadParser)
    .exitOverride();
  const command = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--config <file>', 'the config (default: tabletalk.yaml, or else the demo)')
      .option('--data <url-or-file>', 'work on this database with no config');

  command('serve', 'run the bots, the workers and the web pages')
    .option('--port <n>', 'the port to listen on', parsePort)
    .option('--host <address>', 'the address to listen on')
    .action(async (options: ConfigSourceOptions & ListenOptions) => {
      exitCode = await (await import('./serve.js')).runServeCommand(options, dependencies);
    });

  command('worker', 'answer the questions that serve has taken in')
    .option('--port <n>', 'serve health checks and metrics on this port', parsePort)
    .option('--host <address>', 'the address to listen on')
    .action(async (options: ConfigSourceOptions & ListenOptions) => {
      exitCode = await (await import('./worker.js')).runWorkerCommand(options, dependencies);
    });

  command('mcp', 'serve the Model Context Protocol on standard input and output')
    .option('--agent <name>', 'offer only this agent')
    .option('--as <email>', 'who asks (default: the person of TABLETALK_API_KEY, or a plain member of everyone)')
    .action(async (options: McpCommandOptions) => {
      exitCode = await (await import('./mcp.js')).runMcpCommand(options, dependencies);
    });

  const requests = [
    ['ask', '[question...]', 'answer a question'],
    ['sql', '[statement...]', 'run a statement through the guard, as that person'],
    ['explain', '[question...]', 'show what would happen, with no model call and no answer query'],
  ] as const;
  for (const [name, argument, description] of requests) {
    const request = command(name, description)
      .argument(argument, 'with --json, leave it out to read JSON Lines from standard input')
      .option('--agent <name>', 'the agent (default: the first)')
      .option('--as <email>', 'who asks (default: a plain member of everyone)')
      .option('--thread <id>', 'continue this conversation')
      .option('--now <iso>', 'the moment that periods count from')
      .option('--json', 'print JSON');
    if (name !== 'explain') request.option('--yes', 'confirm a plan that the asker may confirm');
    request.action(async (words: string[], options: RequestCommandOptions) => {
      if (words.length === 0 && !options.json)
        request.error(`error: give the ${argument.replace(/\W/g, '')}`, { exitCode: 2 });
      exitCode = await (await import('./request-commands.js')).runRequestCommand(
        name,
        words.length > 0 ? words.join(' ') : undefined,
        options,
        dependencies,
      );
    });
  }

  program
    .command('init')
    .description('write a config and a first semantic model for a database')
    .argument('[url]', 'mysql://…, postgres://…, or a SQLite or DuckDB file')
    .option('--config <file>', 'the config to write (default: tabletalk.yaml)')
    .option('--name <name>', "the datasource's and agent's name (default: the database's)")
    .option('--tables <names>', 'the tables to open, with commas; * stands for any text', parseList)
    .option('--reports <files>', "files of your reports' SQL to learn joins and metrics from, with commas", parseList)
    .option('--timezone <zone>', "the IANA time zone (default: this machine's)")
    .addOption(new Option('--locale <language>', 'the language when a message shows none').choices(languages))
    .option('--model <name>', 'the model (default: OPENAI_MODEL); its key is OPENAI_API_KEY')
    .option('--model-url <url>', "the model's server (default: OPENAI_BASE_URL)")
    .option('--no-model', 'set up no model, and call none')
    .option('--platform <names>', `${platforms.join(', ')} (default: the steps for each)`, choiceListParser(platforms))
    .option('--admin <emails>', 'the admins, with commas', parseList)
    .option('-y, --yes', 'ask nothing')
    .option('--force', 'replace files that exist')
    .action(async (url: string | undefined, options: InitCommandOptions) => {
      exitCode = await (await import('./init/command.js')).runInitCommand(url, options, dependencies);
    });

  command('check', 'try every database, model, bot and metric, and report every mistake')
    .option('--all', 'print long lists in full')
    .option('--engine', "also check that each database gives the right answers to Tabletalk's SQL (read-only)")
    .option('--send <chat>', "post every kind of card, with sample data, to a chat's id or a person's email address")
    .action(async (options: CheckCommandOptions) => {
      exitCode = await (await import('./check/command.js')).runCheckCommand(options, dependencies);
    });

  command('match', 'find the definition of a metric that gives a figure which you trust')
    .argument('<metric>', 'its name, or the name for a new one')
    .argument('<period-and-figure...>', 'such as 2026-11 3,175,445.09; a second pair tells definitions apart')
    .option('--agent <name>', 'the agent (default: the first)')
    .option('--save [n]', 'write that definition to the semantic model, and keep the figures as checks')
    .action(async (metric: string, pairs: string[], options: MatchCommandOptions) => {
      exitCode = await (await import('./match.js')).runMatchCommand(metric, pairs, options, dependencies);
    });

  command('eval', 'ask a file of questions, and compare the results with those expected')
    .argument('<file>', 'the questions as JSON Lines, or an earlier run to report on; its db fills a {db} in --data')
    .option('--agent <name>', "the agent for every question (default: the line's agent or db, or else the first)")
    .option('--as <email>', 'who asks, unless the line says (default: a plain member of everyone)')
    .option('--now <iso>', 'the moment that periods count from, unless the line says')
    .option('--sample <n>', 'ask only this many, drawn at random')
    .option('--seed <text>', 'which sample (default: 1)')
    .option('--jobs <n>', 'ask this many at once (default: 1)')
    .option('--out <run>', 'the file to write the run to (default: a new one in .tabletalk/eval)')
    .option('--resume <run>', 'continue this run')
    .option('--compare <run>', 'show what has changed since this run')
    .option('--min <percent>', 'exit with 1 if the score is lower')
    .option('--json', 'print JSON')
    .action(async (file: string, options: EvalCommandOptions) => {
      exitCode = await (await import('./eval/command.js')).runEvalCommand(file, options, dependencies);
    });

  program
    .command('import')
    .description("convert dbt's semantic_manifest.json or Cube YAML to a semantic model")
    .argument('<file-or-folder>', 'the manifest or dbt project, or a Cube file or folder')
    .option('--config <file>', 'the config whose database each definition is tried on (default: tabletalk.yaml)')
    .option('--data <url-or-file>', 'try them on this database instead')
    .option('--agent <name>', 'the agent it is for (default: the first)')
    .option('--schema <name>', 'the schema that holds the tables, in place of those in the source')
    .option('--out <file>', 'the model to write', 'imported.semantic.yaml')
    .option('--force', 'replace files that exist')
    .action(async (path: string, options: ImportCommandOptions) => {
      exitCode = await (await import('./import/command.js')).runImportCommand(path, options, dependencies);
    });

  try {
    await program.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    // A lost lease is also the error raised when the store becomes unreachable during startup.
    const failed = error instanceof LeaseLostError || (error instanceof Problem && error.code !== 'bad_request');
    if (!(failed || error instanceof ConfigError || error instanceof NewerStoreError || error instanceof Problem))
      throw error;
    printToStderr(error.message);
    return failed ? 1 : 2;
  }
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

function parseList(text: string, previous: readonly string[] = []): string[] {
  return [...previous, ...text.split(',').flatMap((name) => name.trim() || [])];
}

function choiceListParser(choices: readonly string[]): (text: string, previous?: readonly string[]) => string[] {
  return (text, previous) => {
    const names = parseList(text, previous);
    if (names.every((name) => choices.includes(name))) return names;
    throw new InvalidArgumentError(`Choose among ${choices.join(', ')}.`);
  };
}
