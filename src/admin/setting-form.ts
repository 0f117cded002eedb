import { unescape as percentDecoded } from 'node:querystring';
import type { z } from 'zod';
import { botSchema } from '../config/bot.js';
import { agentSchema, datasourceSchema, modelSchema } from '../config/config.js';
import { inlineYaml, readYamlFile } from '../config/yaml-file.js';
import { type Fault, faultsOf, Refusal } from './refusal.js';

export const sections = ['datasources', 'agents', 'bots', 'models'] as const;
export type Section = (typeof sections)[number];

/** What an admin typed, by field. Empty fields are left out. */
export type Values = Readonly<Record<string, string>>;

interface SettingForm {
  readonly plain: readonly string[];
  /** Fields that hold YAML. The keys of `more` become the entry's own. */
  readonly yaml: Readonly<Record<string, z.ZodType>>;
  readonly secrets: readonly string[];
  /** The field that says where the secrets are sent. */
  readonly destination?: string;
  readonly schema: z.ZodType<object>;
}

export const settingForms: Readonly<Record<Section, SettingForm>> = {
  datasources: {
    plain: ['url'],
    yaml: { more: datasourceSchema.omit({ url: true }) },
    secrets: ['password'],
    destination: 'url',
    schema: datasourceSchema,
  },
  agents: {
    plain: ['datasource', 'description', 'instructions', 'semantic'],
    yaml: {
      access: agentSchema.shape.access,
      approval: agentSchema.shape.approval,
      // No key that names a folder, which would let an admin read the machine's files.
      more: agentSchema.pick({
        keepFrom: true,
        valuesToModel: true,
        minGroupSize: true,
        blockedTopics: true,
        dailyTokens: true,
      }),
    },
    secrets: [],
    schema: agentSchema,
  },
  bots: {
    plain: ['platform', 'agent', 'mode', 'appId', 'apiUrl'],
    yaml: {},
    secrets: ['appSecret', 'encryptKey', 'verificationToken', 'botToken', 'appToken', 'signingSecret'],
    destination: 'apiUrl',
    schema: botSchema,
  },
  models: {
    plain: ['baseUrl', 'model'],
    yaml: { more: modelSchema.omit({ baseUrl: true, model: true, apiKey: true }) },
    secrets: ['apiKey'],
    destination: 'baseUrl',
    schema: modelSchema,
  },
};

/** The config entry that a form's values stand for, or a `Refusal` that lists every fault. */
export function entryOf(section: Section, values: Values): object {
  const { plain, yaml, secrets, schema } = settingForms[section];
  const { password, semantic, ...given } = pick(values, [...plain, ...secrets]);
  if (password && given.url) given.url = withPassword(given.url, password);
  // The model is checked against the schema when the agent opens, as a file is.
  const parsed = schema.safeParse({ ...given, ...(semantic && { semantic: inlineYaml('semantic', semantic) }) });
  const faults = (parsed.error?.issues ?? []).map(({ path: [key], message }): Fault => {
    const field = key?.toString();
    return field && !values[field] ? { field, reason: 'required' } : { field, message };
  });

  const entry = { ...parsed.data };
  for (const [field, shape] of Object.entries(yaml)) {
    const text = values[field];
    try {
      const value = text && readYamlFile(inlineYaml(field, text), shape).value;
      if (value) Object.assign(entry, field === 'more' ? value : { [field]: value });
    } catch (error) {
      faults.push(...faultsOf(error, field));
    }
  }
  if (faults.length > 0) throw new Refusal(faults);
  return entry;
}

export function pick(values: Values, fields: readonly string[]): Record<string, string> {
  return Object.fromEntries(Object.entries(values).filter(([field, value]) => value && fields.includes(field)));
}

/** Up to the last `@`, so that a password with unencoded punctuation comes out whole. */
export function splitPassword(url: string): { url: string; password?: string } {
  const [, before, password = '', after] =
    /^((?:[^:/]*:\/\/|(?!sqlite:|duckdb:|file:))[^:/]*):(?!\/\/)(.*)(@.*)$/s.exec(url) ?? [];
  return before === undefined ? { url } : { url: before + after, password: percentDecoded(password) };
}

function withPassword(url: string, password: string): string {
  return url.replace(/^(\w+:\/\/[^/]*)@/, (_whole, user: string) => `${user}:${encodeURIComponent(password)}@`);
}
