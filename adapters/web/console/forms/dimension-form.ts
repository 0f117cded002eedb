import { listCodec, pairsCodec, textCodec } from './entry-codecs.js';
import { createEntryFieldRenderer, fieldRow } from './entry-fields.js';
import type { EntryForm } from './entry-form.js';
import { columnPicker, listColumnChoices, readStoredValues, tableNames } from './pickers.js';
import { previewRowCount } from './preview-parts.js';

export const dimensionForm: EntryForm = {
  kind: 'dimension',
  page: 'semantic',
  field: 'semantic',
  required: ['key', 'table'],
  codecs: {
    names: listCodec,
    description: textCodec,
    table: textCodec,
    sql: textCodec,
    values: pairsCodec('words'),
    via: textCodec,
    person: textCodec,
  },
  path: ({ key = '' }) => ['dimensions', key],

  async fields(context) {
    const { services, values, formWords, words, isNew } = context;
    const agent = await services.getAgent(values.agent ?? '');
    const field = createEntryFieldRenderer(context);
    const columns = listColumnChoices(agent, values.table, 'joined');
    const own = listColumnChoices(agent, values.table, 'own');
    const chosen = columns.find(({ sql }) => sql.toLowerCase() === values.sql?.toLowerCase());
    const stored = await readStoredValues(context, agent, chosen);
    const keys = agent.model.joins
      .filter(({ to }) => to === own[0]?.table.name)
      .map(({ from, columns: [column] }) => `${from}.${column}`);
    return [
      field.text('dimension.key', { required: true, readonly: !isNew, placeholder: 'region' }),
      field.list('names'),
      field.choice('table', tableNames(agent), ''),
      field.sql('dimension.sql', 'region', columnPicker(context, 'sql', columns)),
      field.pairs(
        'dimension.values',
        formWords.valuePair,
        stored.values.flatMap(([value]) => value ?? []),
      ),
      fieldRow(
        field.choice('dimension.via', keys, words.none),
        field.choice(
          'dimension.person',
          own.map(({ name }) => name),
          words.none,
        ),
      ),
      field.note('description'),
    ];
  },

  preview: (context, { text }) => previewRowCount(context, text, context.values.key),
};
