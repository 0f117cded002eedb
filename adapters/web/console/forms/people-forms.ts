import type { ConsoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import type { AgentConfig } from '../../../../src/agent/agent-config.js';
import { agentSchema, approvalTriggers } from '../../../../src/agent/agent-config.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import { inlineYaml, readYamlFile } from '../../../../src/base/config-file/yaml-file.js';
import type { Html } from '../html.js';
import { html } from '../html.js';
import { definitionList } from '../widgets.js';
import { listCodec, numberCodec, pairsCodec, textCodec, ticksCodec } from './entry-codecs.js';
import { createEntryFieldRenderer } from './entry-fields.js';
import type { EntryForm } from './entry-form.js';
import { previewResult } from './preview-parts.js';

export const approvalForm: EntryForm = {
  kind: 'approval',
  page: 'access',
  field: 'approval',
  required: [],
  codecs: { when: ticksCodec(approvalTriggers), approvers: listCodec, costlyRows: numberCodec },
  path: () => [],
  shown: (stored) => agentSchema.shape.approval.safeParse(stored).data ?? stored,

  async fields(context) {
    const { services, formWords } = context;
    const field = createEntryFieldRenderer(context);
    return [
      field.ticks(
        'approval.when',
        approvalTriggers.map((trigger) => [`when.${trigger}`, formWords.triggers[trigger]]),
      ),
      field.list('approval.approvers', Object.keys(services.getConfig().groups)),
      field.text('approval.costlyRows'),
    ];
  },

  preview: async ({ formWords }, { text }) =>
    approvalSummary(formWords, readYamlFile(inlineYaml('approval', text), agentSchema.shape.approval).value),
};

export function approvalSummary(
  words: ConsoleFormWords,
  { when, approvers, costlyRows }: AgentConfig['approval'],
): Html {
  const { fields, triggers } = words;
  return definitionList([
    [fields['approval.when'][0] ?? '', when.map((trigger) => triggers[trigger]).join('\n') || words.never],
    [fields['approval.approvers'][0] ?? '', when.length > 0 && (approvers.join(', ') || words.askerConfirms)],
    [fields['approval.costlyRows'][0] ?? '', when.some((each) => each === 'costly') && costlyRows.toLocaleString('en')],
  ]);
}

export const groupForm: EntryForm = {
  kind: 'group',
  page: 'groups',
  field: 'definition',
  required: ['key'],
  codecs: {
    members: listCodec,
    attributes: pairsCodec('words'),
    datasource: { ...textCodec, path: ['from', 'datasource'] },
    sql: { ...textCodec, path: ['from', 'sql'] },
  },
  path: () => [],

  applicable(values) {
    if (Boolean(values.datasource) !== Boolean(values.sql))
      throw formError('required', values.sql ? 'datasource' : 'sql');
    return values;
  },

  async fields(context) {
    const { services, formWords, words, isNew } = context;
    const field = createEntryFieldRenderer(context);
    return [
      field.text('group.key', { required: true, readonly: !isNew, placeholder: 'finance' }),
      field.list('group.members'),
      field.pairs('group.attributes', formWords.attributePair),
      field.choice('group.datasource', Object.keys(services.getConfig().datasources), words.none),
      field.sql('group.sql', 'select email, region from staff'),
    ];
  },

  /** A group belongs to no agent, so its query is read under the grants of an agent on the same datasource. */
  async preview(context) {
    const { services, values, formWords } = context;
    if (!values.sql) return undefined;
    const [agent] =
      Object.entries(services.getConfig().agents).find(([, each]) => each.datasource === values.datasource) ?? [];
    if (!agent) return html`<small>${formWords.noAgentToPreview}</small>`;
    return previewResult(context, await services.getAgent(agent), { sql: values.sql });
  },
};
