import { writtenTableName } from '../../../../src/app/admin/edit-setting.js';
import { joinPreviewQuery, loadDraftModel } from '../../../../src/app/admin/preview/preview-queries.js';
import { findTableModel } from '../../../../src/semantic/model-lookup.js';
import { listCodec, textCodec } from './entry-codecs.js';
import { createEntryFieldRenderer } from './entry-fields.js';
import type { EntryForm } from './entry-form.js';
import { timeChoices } from './metric-form.js';
import { conditionPicker, listColumnChoices, tableNames } from './pickers.js';
import { previewResult, previewRowCount } from './preview-parts.js';

export const tableForm: EntryForm = {
  kind: 'table',
  page: 'semantic',
  field: 'semantic',
  required: ['table'],
  codecs: {
    names: listCodec,
    description: textCodec,
    time: textCodec,
    filter: textCodec,
    unique: { ...listCodec, path: ['key'] },
  },
  path: ({ table = '' }, content) => ['tables', writtenTableName(content, table)],

  async fields(context) {
    const { services, values, words } = context;
    const agent = await services.getAgent(values.agent ?? '');
    const field = createEntryFieldRenderer(context);
    const own = listColumnChoices(agent, values.table, 'own');
    return [
      field.text('table', { readonly: true }),
      field.list('names'),
      field.choice('table.time', timeChoices(listColumnChoices(agent, values.table, 'joined')), words.none),
      field.sql('table.filter', 'is_test = 0', await conditionPicker(context, agent, 'filter', own)),
      field.list(
        'table.unique',
        own.map(({ name }) => name),
      ),
      field.note('description'),
    ];
  },

  preview: (context, { text }) => previewRowCount(context, text),
};

export const joinForm: EntryForm = {
  kind: 'join',
  page: 'semantic',
  field: 'semantic',
  required: ['table', 'key', 'to'],
  codecs: { to: { ...textCodec, path: [] } },
  path: ({ table = '', key = '' }, content) => ['tables', writtenTableName(content, table), 'joins', key],

  async fields(context) {
    const { services, values, isNew } = context;
    const agent = await services.getAgent(values.agent ?? '');
    const field = createEntryFieldRenderer(context);
    const targets = agent.schema.tables.flatMap(({ name, primaryKey, uniqueKeys }) =>
      [primaryKey, ...uniqueKeys, findTableModel(agent.model, name)?.key ?? []]
        .filter((key) => key.length > 0)
        .map((key) => key.map((column) => `${name}.${column}`).join(', ')),
    );
    const columns = listColumnChoices(agent, values.table, 'own').map(({ name }) => name);
    return [
      isNew ? field.choice('join.table', tableNames(agent), '') : field.text('join.table', { readonly: true }),
      field.text('join.key', { required: true, readonly: !isNew, suggestions: columns, placeholder: 'customer_id' }),
      field.text('join.to', { required: true, suggestions: [...new Set(targets)], placeholder: 'customers.id' }),
    ];
  },

  async preview(context, { text }) {
    const { agent: name = '', table = '', key = '', to = '' } = context.values;
    const agent = await context.services.getAgent(name);
    const isSame = (typed: string, names: readonly string[]): boolean =>
      typed.replaceAll(' ', '').toLowerCase() === names.join().replaceAll(' ', '').toLowerCase();
    const join = (await loadDraftModel(agent, text)).joins.find(
      (each) =>
        isSame(table, [each.from]) &&
        isSame(key, each.columns) &&
        to.toLowerCase().startsWith(`${each.to.toLowerCase()}.`),
    );
    return join && previewResult(context, agent, joinPreviewQuery(agent, join));
  },
};
