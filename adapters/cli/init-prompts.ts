import * as clack from '@clack/prompts';
import { z } from 'zod';
import { configSchema, modelSchema } from '../../src/config/config.js';
import { Problem } from '../../src/problem.js';
import { tablesToOpen } from '../../src/semantic/draft/tables-to-open.js';
import type { AppSetup } from '../app-setup.js';
import { type Database, withPassword } from './init-database.js';
import { botFrom, type Guide, type InitOptions, type ModelChoice } from './init-guide.js';
import type { Bot } from './init-platforms.js';

/** Asks on the terminal for whatever the flags leave open. */
export function askingGuide(options: InitOptions, unasked: Guide, apps: readonly AppSetup[]): Guide {
  clack.intro('Set up Tabletalk');
  return {
    async allowOverwriting(file) {
      if (
        options.force ||
        (await answer(clack.confirm({ message: `${file} exists. Replace it?`, initialValue: false })))
      )
        return;
      throw stopped();
    },
    async timezone() {
      const initialValue = await unasked.timezone();
      if (options.timezone) return initialValue;
      const message = 'In which time zone does your business day begin?';
      return answer(clack.text({ message, initialValue, validate: against(configSchema.shape.timezone) }));
    },
    database: askDatabase,
    async tables(schema) {
      if (options.tables) return unasked.tables(schema);
      const chosen = await answer(
        clack.autocompleteMultiselect({
          message: 'Which tables may everyone in your organisation ask about?',
          options: schema.tables.map(({ name, comment }) => ({
            value: name,
            label: name,
            hint: comment?.slice(0, 40),
          })),
          initialValues: tablesToOpen(schema, undefined).map(({ name }) => name),
          required: true,
          maxItems: 12,
        }),
      );
      return schema.tables.filter(({ name }) => chosen.includes(name));
    },
    model: async () => (options.model === undefined ? askModel(await unasked.model()) : unasked.model()),
    async bots() {
      if (options.platform) return unasked.bots();
      const chosen = await answer(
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
      if (options.admin) return unasked.admins();
      const message = 'Your work email, to make you an admin (Enter skips it)';
      const email = await answer(
        clack.text({ message, validate: against(z.email('Give an email address.').optional()) }),
      );
      return email ? [email] : [];
    },
    working,
  };
}

async function askDatabase(given: string | undefined, connect: (url: string) => Promise<Database>): Promise<Database> {
  for (let url = given; ; url = undefined) {
    const message = 'Database URL or file (leave the password out; it is asked for next)';
    url ??= await answer(
      clack.text({
        message,
        placeholder: 'mysql://reader@db.example.com/shop',
        validate: against(z.string('Give a URL.')),
      }),
    );
    const password =
      /^\w+:\/\/[^:]*@/.test(url) && (await answer(clack.password({ message: 'Password (Enter if there is none)' })));
    const full = password ? withPassword(url, password) : url;
    try {
      return await working('Connecting', () => connect(full));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      clack.log.error(error.message);
    }
  }
}

async function askModel(found: ModelChoice | undefined): Promise<ModelChoice | undefined> {
  const message = 'Model for questions that the metrics cannot answer, such as qwen-plus (leave empty for none)';
  const model = (await answer(clack.text({ message, initialValue: found?.model }))).trim();
  if (!model) return undefined;
  const initialValue = modelSchema.shape.baseUrl.parse(found?.baseUrl);
  const baseUrl = await answer(
    clack.text({
      message: 'Its OpenAI-compatible address',
      initialValue,
      validate: against(modelSchema.shape.baseUrl.unwrap()),
    }),
  );
  // A key that is at hand belongs to its own server.
  const known = baseUrl === initialValue ? found?.apiKey : undefined;
  const apiKey = await answer(
    clack.password({ message: `Its API key (Enter ${known ? 'keeps OPENAI_API_KEY' : 'if it needs none'})` }),
  );
  return { baseUrl, apiKey: apiKey.trim() || known, model };
}

async function askBot(app: AppSetup): Promise<Bot> {
  const variables: NodeJS.ProcessEnv = {};
  for (const { variable, label } of app.credentials) {
    variables[variable] = await answer(clack.password({ message: `${label} (Enter if the app is not made yet)` }));
    if (!variables[variable]) break;
  }
  try {
    return botFrom(app, variables);
  } catch (error) {
    clack.log.error((error as Error).message);
    return askBot(app);
  }
}

async function working<T>(title: string, work: () => Promise<T>): Promise<T> {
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

function against(schema: z.ZodType): (text: string | undefined) => string | undefined {
  return (text) => schema.safeParse(text || undefined).error?.issues[0]?.message;
}

async function answer<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const value = await prompt;
  if (clack.isCancel(value)) throw stopped();
  return (value ?? '') as Exclude<T, symbol>;
}

function stopped(): Problem {
  return new Problem('stopped', 'Stopped. Nothing was written.');
}
