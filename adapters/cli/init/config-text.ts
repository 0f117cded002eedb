import { stringify } from 'yaml';
import type { EnvFileEditor } from '../../../src/app/config/env-file.js';
import type { Table } from '../../../src/sql/schema.js';
import type { InitModelChoice } from './answer-source.js';
import type { InitBot } from './platform-steps.js';

interface InitAnswers {
  readonly name: string;
  readonly url: string;
  readonly timezone: string;
  readonly locale: string;
  readonly semantic: string;
  readonly tables: readonly Table[];
  readonly model?: InitModelChoice;
  readonly bots: readonly InitBot[];
  readonly admins: readonly string[];
}

/** Returns the text of `tabletalk.yaml`. Secrets are saved in `env`, and the text only refers to them. */
export function renderInitialConfig(answers: InitAnswers, env: EnvFileEditor): string {
  const { name, url, timezone, locale, semantic, tables, model, bots, admins } = answers;
  const variable = `${
    name
      .toUpperCase()
      .replace(/\W+/g, '_')
      .replace(/^[\d_]+|_+$/g, '') || 'DATABASE'
  }_URL`;
  const hasPassword = /^\w+:\/\/[^/@]*:.*@/.test(url);
  const apiKey = model?.apiKey && env.addSecret('OPENAI_API_KEY', model.apiKey);
  const sampleModel = {
    baseUrl: 'https://api.openai.com/v1',
    apiKey: envReference('OPENAI_API_KEY'),
    model: 'gpt-5-mini',
  };
  return [
    `# ${envReference('NAME')} reads the environment, or else the .env beside this file. \`tabletalk check\` tries your edits.`,
    toYaml({ timezone, locale }),
    '',
    `# Times with no zone are read in the zone above. If the database keeps them in another, add \`timezone: UTC\` here.`,
    toYaml({ datasources: { [name]: { url: hasPassword ? env.addSecret(variable, url) : url } } }),
    '',
    '# Any OpenAI-compatible server. It gets the questions that the semantic model cannot answer by itself.',
    model
      ? toYaml({ models: { default: { ...model, apiKey } } })
      : commentOut(toYaml({ models: { default: sampleModel } })),
    '',
    '# Nobody can read a table that no grant lists. docs/access.md shows how to limit rows and columns by group.',
    toYaml({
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
    admins.length > 0 ? toYaml({ admins }) : commentOut('admins: [you@example.com]'),
    ...renderBots(bots, name, env),
    '',
  ].join('\n');
}

/** A bot with no credentials yet is commented out, so that the config works as it is. */
function renderBots(bots: readonly InitBot[], agent: string, env: EnvFileEditor): string[] {
  const entries = bots.map(({ app, credentials }) => {
    const secrets = app.credentials.map(({ key, variable }) => [
      key,
      credentials ? env.addSecret(variable, credentials[key] ?? '') : envReference(variable),
    ]);
    const text = toYaml({ [app.name]: { ...app.preset, ...Object.fromEntries(secrets), agent } }).replace(/^/gm, '  ');
    return credentials ? text : commentOut(text);
  });
  return bots.length > 0
    ? ['', bots.some(({ credentials }) => credentials) ? 'bots:' : commentOut('bots:'), ...entries]
    : [];
}

function toYaml(content: object): string {
  return stringify(content, { lineWidth: 0 }).trimEnd();
}

function commentOut(text: string): string {
  return text.replace(/^/gm, '# ');
}

function envReference(variable: string): string {
  return `\${${variable}}`;
}
