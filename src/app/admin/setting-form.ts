import { unescape as percentDecoded } from 'node:querystring';
import type { z } from 'zod';
import { groupSchema } from '../../access/people/group-config.js';
import { agentSchema } from '../../agent/agent-config.js';
import { issueMessage } from '../../base/config-file/schema-issue.js';
import { inlineYaml, readYamlFile } from '../../base/config-file/yaml-file.js';
import { datasourceSchema } from '../../datasources/datasource-config.js';
import { modelConfigSchema } from '../../llm/model-config.js';
import { botSchema } from '../config/bot-config.js';
import { FormError, type FormIssue, toFormIssues } from './form-error.js';

const settingSections = ['datasources', 'agents', 'bots', 'models', 'groups'] as const;
export type SettingSection = (typeof settingSections)[number];

/** What an admin typed, by field. Empty fields are left out. */
export type FormValues = Readonly<Record<string, string>>;

interface SettingForm {
  readonly textFields: readonly string[];
  readonly yamlFields: Readonly<Record<string, z.ZodType>>;
  readonly secretFields: readonly string[];
  /** The field that says where the secrets are sent. */
  readonly addressField?: string;
  readonly schema: z.ZodType<object>;
}

export const settingForms: Readonly<Record<SettingSection, SettingForm>> = {
  datasources: {
    textFields: ['url'],
    yamlFields: { more: datasourceSchema.omit({ url: true }) },
    secretFields: ['password'],
    addressField: 'url',
    schema: datasourceSchema,
  },
  agents: {
    textFields: ['datasource', 'description', 'instructions', 'semantic'],
    yamlFields: {
      access: agentSchema.shape.access,
      approval: agentSchema.shape.approval,
      // Keys that name a folder are excluded, because they would let an admin read the machine's files.
      more: agentSchema.pick({
        keepFrom: true,
        valuesToModel: true,
        minGroupSize: true,
        blockedTopics: true,
        dailyTokens: true,
      }),
    },
    secretFields: [],
    schema: agentSchema,
  },
  bots: {
    textFields: ['platform', 'agent', 'mode', 'appId', 'apiUrl'],
    yamlFields: {},
    secretFields: ['appSecret', 'encryptKey', 'verificationToken', 'botToken', 'appToken', 'signingSecret'],
    addressField: 'apiUrl',
    schema: botSchema,
  },
  models: {
    textFields: ['baseUrl', 'model'],
    yamlFields: { more: modelConfigSchema.omit({ baseUrl: true, model: true, apiKey: true }) },
    secretFields: ['apiKey'],
    addressField: 'baseUrl',
    schema: modelConfigSchema,
  },
  groups: { textFields: [], yamlFields: { definition: groupSchema }, secretFields: [], schema: groupSchema },
};

/** The keys of these YAML fields are merged into the top level of the entry. */
export const mergedFields: readonly string[] = ['more', 'definition'];

/** Converts form values to a config entry, or throws a `FormError` that lists every issue. */
export function parseSettingForm(section: SettingSection, values: FormValues): object {
  const { textFields, yamlFields, secretFields, schema } = settingForms[section];
  const { password, semantic, ...given } = pickFormValues(values, [...textFields, ...secretFields]);
  if (password && given.url) given.url = withPassword(given.url, password);
  // The semantic model is validated later, when the agent opens, like a model file.
  const parsed = schema.safeParse({ ...given, ...(semantic && { semantic: inlineYaml('semantic', semantic) }) });
  const issues = (parsed.error?.issues ?? []).map((issue): FormIssue => {
    const field = issue.path[0]?.toString();
    return field && !values[field] ? { field, reason: 'required' } : { field, ...issueMessage(issue) };
  });

  const entry = { ...parsed.data };
  for (const [field, shape] of Object.entries(yamlFields)) {
    const text = values[field];
    try {
      const value = text && readYamlFile(inlineYaml(field, text), shape).value;
      if (value) Object.assign(entry, mergedFields.includes(field) ? value : { [field]: value });
    } catch (error) {
      issues.push(...toFormIssues(error, field));
    }
  }
  if (issues.length > 0) throw new FormError(issues);
  return entry;
}

export function pickFormValues(values: FormValues, fields: readonly string[]): Record<string, string> {
  return Object.fromEntries(Object.entries(values).filter(([field, value]) => value && fields.includes(field)));
}

/** The password runs to the last `@`, so that one with unencoded punctuation is not cut short. */
export function splitPassword(url: string): { url: string; password?: string } {
  const [, before, password = '', after] =
    /^((?:[^:/]*:\/\/|(?!sqlite:|duckdb:|file:))[^:/]*):(?!\/\/)(.*)(@.*)$/s.exec(url) ?? [];
  return before === undefined ? { url } : { url: before + after, password: percentDecoded(password) };
}

function withPassword(url: string, password: string): string {
  return url.replace(/^(\w+:\/\/[^/]*)@/, (_whole, user: string) => `${user}:${encodeURIComponent(password)}@`);
}
