import { checkGrants } from '../../../../src/access/grants/check-grants.js';
import { describeGrants } from '../../../../src/access/grants/describe-grants.js';
import { defaultGrants, grantSchema } from '../../../../src/access/grants/grant.js';
import { findOverriddenGrants } from '../../../../src/access/grants/overridden-grants.js';
import { findWithheldTables } from '../../../../src/access/grants/withheld-tables.js';
import { groupAttributeNames } from '../../../../src/access/people/group-config.js';
import { rowRulePreviewQueries } from '../../../../src/app/admin/preview/preview-queries.js';
import { inlineYaml, readYamlFile } from '../../../../src/base/config-file/yaml-file.js';
import { blockYaml } from '../../../../src/base/config-file/yaml-text.js';
import { formErrorText, hiddenFields } from '../form-fields.js';
import { html } from '../html.js';
import { definitionList } from '../widgets.js';
import { allowedCodec, listCodec, pairsCodec, readPairRows, splitLines, wildcardListCodec } from './entry-codecs.js';
import { createEntryFieldRenderer } from './entry-fields.js';
import { type EntryForm, entryRevision } from './entry-form.js';
import { conditionPicker, listColumnChoices, tableNames } from './pickers.js';
import { previewFaults, previewResult } from './preview-parts.js';

const maxListedNames = 30;

export const grantForm: EntryForm = {
  kind: 'grant',
  page: 'access',
  field: 'access',
  textWhenEmpty: blockYaml(defaultGrants),
  required: ['who', 'tables'],
  codecs: {
    who: listCodec,
    tables: wildcardListCodec,
    rows: pairsCodec('text'),
    allRows: listCodec,
    hide: listCodec,
    reveal: wildcardListCodec,
    modelSql: allowedCodec,
  },

  /** `key` counts from 1. Another admin may have deleted a grant above, so the revision finds the grant first. */
  path({ key, revision }, content) {
    const revisions = Array.isArray(content) ? content.map(entryRevision) : [];
    const position = Number(key) - 1;
    if (revision === entryRevision(undefined) || (!revisions[position] && !revisions.includes(revision ?? '')))
      return [revisions.length];
    const moved = revisions.indexOf(revision ?? '');
    return [revisions[position] === revision || moved < 0 ? position : moved];
  },

  async fields(context) {
    const { services, values, formWords } = context;
    const agent = await services.getAgent(values.agent ?? '');
    const { groups } = services.getConfig();
    const field = createEntryFieldRenderer(context);
    const all = tableNames(agent);
    const named = splitLines(values.tables);
    const given = named.length === 0 || named.includes('*') ? all : named;
    const columns = given.flatMap((table) =>
      listColumnChoices(agent, table, 'own').map(({ name }) => `${table}.${name}`),
    );
    const attributes = splitLines(values.who).flatMap((who) =>
      Object.hasOwn(groups, who) ? Object.keys(groups[who]?.attributes ?? {}) : [],
    );
    const rule = readPairRows('rows', values).at(-1);
    const picker = await conditionPicker(
      context,
      agent,
      `rows.${rule?.row ?? 0}.value`,
      listColumnChoices(agent, rule?.key, 'own'),
      [...new Set(attributes), 'user.email', 'user.id'].map((name) => `:${name}`),
    );
    return [
      hiddenFields({ key: values.key }),
      field.list('grant.who', ['everyone', ...Object.keys(groups)]),
      field.list('grant.tables', ['*', ...all]),
      field.pairs('grant.rows', formWords.rulePair, given, picker),
      field.list('grant.allRows', all),
      field.list('grant.hide', columns),
      field.list('grant.reveal', columns),
      field.ticks('grant.modelSql', [['modelSql', formWords.allowsFreeSql]]),
    ];
  },

  async preview(context, { text, path: [position] }) {
    const { services, values, formWords } = context;
    const agent = await services.getAgent(values.agent ?? '');
    const config = services.getConfig();
    const source = [agent.schema, agent.model, agent.datasource.dialect] as const;
    const grants = readYamlFile(inlineYaml('access', text), grantSchema.array()).value;
    const own = grants.filter((_, index) => index === position);
    const mistakes = checkGrants(own, groupAttributeNames(config.groups), ...source);
    const [report] = describeGrants(own, ...source).grants;
    if (mistakes.length > 0 || !report) return previewFaults(context, mistakes);
    const listed = (names: readonly string[]): string =>
      names.slice(0, maxListedNames).join(', ') + (names.length > maxListedNames ? ` … (${names.length})` : '');
    const counts = own
      .flatMap((grant) => rowRulePreviewQueries(agent, grant, config))
      .map(async (query) => [html`<b>${query.table}</b>`, await previewResult(context, agent, query)]);
    return [
      findOverriddenGrants(grants, ...source)
        .filter(({ path }) => path[0] === position)
        .map((warning) => html`<p class="banner warn">${formErrorText(context, warning)}</p>`),
      definitionList([
        [formWords.givesWhole, listed(report.unrestricted)],
        [formWords.givesSome, listed(report.limited.map(({ table }) => table))],
        [
          formWords.givesNone,
          listed([...findWithheldTables(own, ...source).flatMap(({ tables }) => tables), ...report.leftOut]),
        ],
        [formWords.givesUnmasked, listed(report.revealed.map(({ table, column }) => `${table}.${column}`))],
      ]),
      await Promise.all(counts),
    ];
  },
};
