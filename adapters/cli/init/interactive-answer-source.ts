import * as clack from '@clack/prompts';
import { z } from 'zod';
import { configSchema } from '../../../src/app/config/config.js';
import { selectTablesToExpose } from '../../../src/app/drafting/select-tables.js';
import { issueMessage } from '../../../src/base/config-file/schema-issue.js';
import { Problem } from '../../../src/base/problem.js';
import { modelConfigSchema } from '../../../src/llm/model-config.js';
import type { AppSetup } from '../../shared/app-setup.js';
import {
  botFromVariables,
  type InitAnswerSource,
  type InitCommandOptions,
  type InitModelChoice,
} from './answer-source.js';
import { type InitDatabase, setUrlPassword } from './database.js';
import type { InitBot } from './platform-steps.js';

/** Prompts in the terminal for each answer that the flags do not give. */
export function createInteractiveAnswerSource(
  options: InitCommandOptions,
  fromFlags: InitAnswerSource,
  apps: readonly AppSetup[],
): InitAnswerSource {
  clack.intro('Set up Tabletalk');
  return {
    async confirmOverwrite(file) {
      if (
        options.force ||
        (await awaitAnswer(clack.confirm({ message: `${file} exists. Replace it?`, initialValue: false })))
      )
        return;
      throw cancelledProblem();
    },
    async timezone() {
      const initialValue = await fromFlags.timezone();
      if (options.timezone) return initialValue;
      const message = 'In which time zone does your business day begin?';
      return awaitAnswer(
        clack.text({ message, initialValue, validate: validatorFromSchema(configSchema.shape.timezone) }),
      );
    },
    database: askDatabase,
    async tables(schema) {
      if (options.tables) return fromFlags.tables(schema);
      const chosen = await awaitAnswer(
        clack.autocompleteMultiselect({
          message: 'Which tables may everyone in your organisation ask about?',
          options: schema.tables.map(({ name, comment }) => ({
            value: name,
            label: name,
            hint: comment?.slice(0, 40),
          })),
          initialValues: selectTablesToExpose(schema, undefined).map(({ name }) => name),
          required: true,
          maxItems: 12,
        }),
      );
      return schema.tables.filter(({ name }) => chosen.includes(name));
    },
    model: async () => (options.model === undefined ? askModel(await fromFlags.model()) : fromFlags.model()),
    async bots() {
      if (options.platform) return fromFlags.bots();
      const chosen = await awaitAnswer(
        clack.select({
          message: 'Where will people ask?',
          options: [
            ...apps.map(({ name, title }) => ({ value: name, label: title })),
            { value: 'none', label: 'Only in the playground, for now' },
          ],
        }),
      );
      const app = apps.find(({ name }) => name === chosen);
      return app ? [await askBot(app)] : [];
    },
    async admins() {
      if (options.admin) return fromFlags.admins();
      const message = 'Your work email, to make you an admin (Enter skips it)';
      const email = await awaitAnswer(
        clack.text({ message, validate: validatorFromSchema(z.email('Give an email address.').optional()) }),
      );
      return email ? [email] : [];
    },
    withProgress,
  };
}

async function askDatabase(
  given: string | undefined,
  connect: (url: string) => Promise<InitDatabase>,
): Promise<InitDatabase> {
  for (let url = given; ; url = undefined) {
    const message = 'Database URL or file (leave the password out; it is asked for next)';
    url ??= await awaitAnswer(
      clack.text({
        message,
        placeholder: 'mysql://reader@db.example.com/shop',
        validate: validatorFromSchema(z.string('Give a URL.')),
      }),
    );
    const password =
      /^\w+:\/\/[^:]*@/.test(url) &&
      (await awaitAnswer(clack.password({ message: 'Password (Enter if there is none)' })));
    const full = password ? setUrlPassword(url, password) : url;
    try {
      return await withProgress('Connecting', () => connect(full));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      clack.log.error(error.message);
    }
  }
}

async function askModel(defaults: InitModelChoice | undefined): Promise<InitModelChoice | undefined> {
  const message = 'Model for questions that the metrics cannot answer, such as qwen-plus (leave empty for none)';
  const model = (await awaitAnswer(clack.text({ message, initialValue: defaults?.model }))).trim();
  if (!model) return undefined;
  const initialValue = modelConfigSchema.shape.baseUrl.parse(defaults?.baseUrl);
  const baseUrl = await awaitAnswer(
    clack.text({
      message: 'Its OpenAI-compatible address',
      initialValue,
      validate: validatorFromSchema(modelConfigSchema.shape.baseUrl.unwrap()),
    }),
  );
  // Reuse the existing API key only for the server that it belongs to.
  const existingKey = baseUrl === initialValue ? defaults?.apiKey : undefined;
  const apiKey = await awaitAnswer(
    clack.password({ message: `Its API key (Enter ${existingKey ? 'keeps OPENAI_API_KEY' : 'if it needs none'})` }),
  );
  return { baseUrl, apiKey: apiKey.trim() || existingKey, model };
}

async function askBot(app: AppSetup): Promise<InitBot> {
  const variables: NodeJS.ProcessEnv = {};
  for (const { variable, label } of app.credentials) {
    variables[variable] = await awaitAnswer(clack.password({ message: `${label} (Enter if the app is not made yet)` }));
    if (!variables[variable]) break;
  }
  try {
    return botFromVariables(app, variables);
  } catch (error) {
    clack.log.error((error as Error).message);
    return askBot(app);
  }
}

async function withProgress<T>(title: string, work: () => Promise<T>): Promise<T> {
  const spinner = clack.spinner();
  spinner.start(title);
  try {
    const result = await work();
    spinner.stop(title);
    return result;
  } catch (error) {
    spinner.clear();
    throw error;
  }
}

function validatorFromSchema(schema: z.ZodType): (text: string | undefined) => string | undefined {
  return (text) => schema.safeParse(text || undefined).error?.issues.map(issueMessage)[0]?.message;
}

async function awaitAnswer<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const value = await prompt;
  if (clack.isCancel(value)) throw cancelledProblem();
  return (value ?? '') as Exclude<T, symbol>;
}

function cancelledProblem(): Problem {
  return new Problem('init_cancelled');
}
