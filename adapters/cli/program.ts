import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { ConfigError } from '../../src/config/diagnostic.js';
import { Problem } from '../../src/problem.js';
import { NewerStore } from '../../src/store/migrate.js';
import type { Parts } from './parts.js';
import type { RequestOptions } from './requests.js';
import type { SourceOptions } from './source.js';

/** Runs the command line and returns its exit code. Each command loads only the code that it needs. */
export async function runProgram(argv: readonly string[], parts: Parts): Promise<number> {
  let code = 0;
  const program = new Command('tabletalk').description('Answers data questions in Feishu and Slack.').exitOverride();
  const command = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--config <file>', 'the config (default: tabletalk.yaml, or else the demo)')
      .option('--data <url-or-file>', 'work on this database with no config');

  command('serve', 'run the bots, the workers and the web pages')
    .option('--port <n>', 'the port to listen on', portOf)
    .action(async (options: SourceOptions & { port?: number }) => {
      code = await (await import('./serve.js')).serve(options, parts);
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
    request.action(async (words: string[], options: RequestOptions) => {
      if (words.length === 0 && !options.json)
        request.error(`error: give the ${argument.replace(/\W/g, '')}`, { exitCode: 2 });
      code = await (await import('./requests.js')).runRequests(
        name,
        words.length > 0 ? words.join(' ') : undefined,
        options,
        parts,
      );
    });
  }

  command('check', 'report every mistake in the config, and run each metric once').action(
    async (options: SourceOptions) => {
      code = await (await import('./check.js')).check(options, parts);
    },
  );

  try {
    await program.parseAsync(argv, { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof ConfigError || error instanceof NewerStore || error instanceof Problem)) throw error;
    process.stderr.write(`${error.message}\n`);
    return error instanceof Problem && error.code !== 'bad_request' ? 1 : 2;
  }
}

function portOf(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}
