import { stringify } from 'yaml';
import type { EnvEdit } from '../../src/config/env-file.js';
import type { Table } from '../../src/datasources/schema.js';
import type { ModelChoice } from './init-guide.js';
import type { Bot } from './init-platforms.js';

interface Answers {
  readonly name: string;
  readonly url: string;
  readonly timezone: string;
  readonly locale: string;
  readonly semantic: string;
  readonly tables: readonly Table[];
  readonly model?: ModelChoice;
  readonly bots: readonly Bot[];
  readonly admins: readonly string[];
}

/** The text of `tabletalk.yaml`. Its secrets are handed to `env`. */
export function configText(answers: Answers, env: EnvEdit): string {
  const { name, url, timezone, locale, semantic, tables, model, bots, admins } = answers;
  const variable = `${
    name
      .toUpperCase()
      .replace(/\W+/g, '_')
      .replace(/^[\d_]+|_+$/g, '') || 'DATABASE'
  }_URL`;
  const hasPassword = /^\w+:\/\/[^/@]*:.*@/.test(url);
  const apiKey = model?.apiKey && env.keep('OPENAI_API_KEY', model.apiKey);
  const sampleModel = {
    baseUrl: 'https://api.openai.com/v1',
    apiKey: reference('OPENAI_API_KEY'),
    model: 'gpt-5-mini',
  };
  return [
    `# ${reference('NAME')} reads the environment, or else the .env beside this file. \`tabletalk check\` tries your edits.`,
    yaml({ timezone, locale }),
    '',
    `# Times with no zone are read in the zone above. If the database keeps them in another, add \`timezone: UTC\` here.`,
    yaml({ datasources: { [name]: { url: hasPassword ? env.keep(variable, url) : url } } }),
    '',
    '# Any OpenAI-compatible server. It gets the questions that the semantic model cannot answer by itself.',
    model ? yaml({ models: { default: { ...model, apiKey } } }) : commented(yaml({ models: { default: sampleModel } })),
    '',
    '# Nobody can read a table that no grant lists. docs/guard.md shows how to limit rows and columns by group.',
    yaml({
      agents: {
        [name]: {
          datasource: name,
          semantic,
          access: [{ who: 'everyone', tables: tables.map((table) => table.name) }],
        },
      },
    }),
    '',
    '# They bind chats to agents, and can open the console.',
    admins.length > 0 ? yaml({ admins }) : commented('admins: [you@example.com]'),
    ...botLines(bots, name, env),
    '',
  ].join('\n');
}

/** A bot with no credentials yet is commented out, so that the config works as it is. */
function botLines(bots: readonly Bot[], agent: string, env: EnvEdit): string[] {
  const entries = bots.map(({ app, credentials }) => {
    const secrets = app.credentials.map(({ key, variable }) => [
      key,
      credentials ? env.keep(variable, credentials[key] ?? '') : reference(variable),
    ]);
    const text = yaml({ [app.name]: { ...app.preset, ...Object.fromEntries(secrets), agent } }).replace(/^/gm, '  ');
    return credentials ? text : commented(text);
  });
  return bots.length > 0
    ? ['', bots.some(({ credentials }) => credentials) ? 'bots:' : commented('bots:'), ...entries]
    : [];
}

function yaml(content: object): string {
  return stringify(content, { lineWidth: 0 }).trimEnd();
}

function commented(text: string): string {
  return text.replace(/^/gm, '# ');
}

function reference(variable: string): string {
  return `\${${variable}}`;
}
