import { findKeyColumns, findTitleColumn, listDetails } from '../../semantic/lists/list-fields.js';
import type { ListQuery } from '../../semantic/lists/list-query.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import type { MetricFilter } from '../../semantic/queries/metric-query.js';
import { findDateColumns } from '../../semantic/queries/query-fields.js';
import { type Derivation, flattenDerivation, type TaggedPhrase } from '../questions/grammar/derive.js';
import { assertMatch } from '../questions/no-match.js';
import { filterByKind, type QuestionToken } from '../questions/tokens/token.js';
import { findCountingPart, identifiesRows, isColumnOf } from './list-vocabulary.js';
import {
  hasNamedRows,
  type ListedTable,
  readCodeFilter,
  readField,
  readFigure,
  readThreshold,
  readValueFilter,
} from './read-list-fields.js';

export interface ListReading {
  readonly query: ListQuery;
  readonly followUp: boolean;
}

/** What a message can edit: the last list, or the rows behind the last figure, which only a request for a list opens. */
export interface ListBase {
  readonly query: ListQuery;
  readonly isList: boolean;
}

type TagFinder = (...names: string[]) => TaggedPhrase[];

const readTags = new Set(
  'rows code subject period dated where test top recent limit show extra list new greeting ours about only also add instead'.split(
    ' ',
  ),
);

/** Throws a `NoMatchError` unless the derivation is plainly a list of this table's rows. */
export function readList(
  derivation: Derivation,
  tokens: readonly QuestionToken[],
  listed: ListedTable,
  base?: ListBase,
): ListReading {
  const phrases = filterByKind(derivation, 'tag');
  assertMatch(
    phrases.every(({ name }) => readTags.has(name)),
    'It asks for more than a list.',
  );
  const tags: TagFinder = (...names) => phrases.filter(({ name }) => names.includes(name));
  for (const name of ['period', 'limit', 'show']) assertMatch(tags(name).length < 2, 'It asks for two things at once.');
  assertMatch(
    filterByKind(derivation, 'noun').every(({ table }) => table === listed.table.name),
    'It names another table.',
  );

  const [[rows], [subject], [code]] = [tags('rows'), tags('subject'), tags('code')];
  const period = readPeriod(
    tags,
    listed,
    subject ? true : !rows && base?.query.withMetrics === true,
    rows ? undefined : base,
  );
  if (subject) return { query: { ...readSubject(subject, listed), ...period }, followUp: false };
  if (code && rows) {
    const filters = [readCodeFilter(filterByKind(code.children, 'code')[0]?.text ?? '', listed)];
    return { query: { table: readRows(rows, tokens, listed).table, filters }, followUp: false };
  }
  if (rows) {
    assertMatch(tags('list', 'test', 'top', 'recent', 'limit', 'show').length > 0, 'It may ask for a number.');
    assertMatch(
      !base || tags('about', 'also', 'only', 'instead').length === 0,
      'It may keep a part of the last question.',
    );
    return {
      query: applyClauses({ ...readRows(rows, tokens, listed), ...period }, tags, listed, rows),
      followUp: false,
    };
  }
  assertMatch(base?.query.table === listed.table.name, 'It names nothing to list.');
  const edits = tags('period', 'where', 'test', 'top', 'recent', 'limit', 'show', 'extra');
  assertMatch(base.isList ? edits.length > 0 : tags('list').length > 0, 'It changes nothing.');
  assertMatch(
    tags('also', 'add').length === 0 || edits.every(({ name }) => name === 'extra'),
    'It may add to a filter.',
  );
  assertMatch(
    !base.query.withMetrics || edits.every(({ name }) => name === 'period' || name === 'where'),
    'A look-up is no list.',
  );
  const query = applyClauses({ ...base.query, ...period }, tags, listed);
  assertMatch(!query.withMetrics || query.filters?.length === 1, 'A look-up has one name.');
  return { query, followUp: true };
}

function readRows(
  { children }: TaggedPhrase,
  tokens: readonly QuestionToken[],
  { table, model }: ListedTable,
): ListQuery {
  const token = children[0] as QuestionToken;
  const counting = findCountingPart(token);
  // "Orders" are all the rows of that table, even if a metric of the same name leaves some out.
  const isNoun = tokens.some(({ kind, from, to }) => kind === 'noun' && from === token.from && to === token.to);
  const fits =
    token.kind === 'noun'
      ? token.table === table.name
      : token.kind === 'dimension'
        ? identifiesRows(token.dimension, table, model)
        : counting?.table === table.name && !isNoun;
  assertMatch(fits, 'It names no rows of the table.');
  return { table: table.name, ...(counting && { metric: counting.name }) };
}

function readSubject(phrase: TaggedPhrase, listed: ListedTable): ListQuery {
  const { table, model } = listed;
  const [value] = filterByKind(phrase.children, 'value');
  assertMatch(
    value && isColumnOf(value.dimension, table, findTitleColumn(table, model)?.name),
    'It is not the name of a row.',
  );
  return {
    table: table.name,
    filters: [readValueFilter(phrase, listed)],
    ...(!value.dimension.column && { withMetrics: true }),
  };
}

function readPeriod(
  tags: TagFinder,
  listed: ListedTable,
  isLookup: boolean,
  base: ListBase | undefined,
): Pick<ListQuery, 'period' | 'timeColumn'> {
  const { table, model } = listed;
  const [token] = tags('period').flatMap(({ children }) => filterByKind(children, 'period'));
  assertMatch(token || tags('new').length === 0, 'It does not say since when they are new.');
  if (!token) return {};
  assertMatch(!token.closing && !token.relative, 'The period is not a plain one.');
  const [dated] = tags('dated').flatMap(({ children }) => filterByKind(children, 'dimension'));
  if (dated) {
    const [found] = dated.dimension.column ? findDateColumns(dated.dimension.name, model) : [];
    assertMatch(found, 'It is no date column.');
    return { period: token.period, timeColumn: found.name };
  }
  // "Last month's customers" may be those who bought, and not those who joined.
  const isClear = isLookup || !hasNamedRows(listed) || tags('new').length > 0 || base?.query.period !== undefined;
  assertMatch(
    isClear && (isLookup || base?.query.timeColumn || findTableModel(model, table.name)?.time),
    'It does not say which date it means.',
  );
  return { period: token.period };
}

function applyClauses(start: ListQuery, tags: TagFinder, listed: ListedTable, rows?: TaggedPhrase): ListQuery {
  const tests = tags('test').map((phrase) => ({ phrase, ...readFigure(phrase, listed) }));
  const added: MetricFilter[] = [
    ...tags('where').map((phrase) => readValueFilter(phrase, listed)),
    ...tests.map(({ phrase, field }) => readThreshold(phrase, field)),
  ];
  const named = added.filter(({ op }) => op === 'in').map(({ field }) => field);
  assertMatch(new Set(named).size === named.length, 'It names one field twice.');
  const isKept = (old: MetricFilter): boolean =>
    !added.some(({ field, op }) => field === old.field && (op !== 'not_in' || old.op === 'not_in'));
  const filters = [...(start.filters ?? []).filter(isKept), ...added];

  const { order, metric: sortedBy } = readOrder(tags, listed, start);
  const metrics = new Set([start.metric, sortedBy, ...tests.map(({ metric }) => metric)].filter(Boolean));
  assertMatch(metrics.size < 2, 'Its metrics count different rows.');
  const [metric] = metrics;
  const limit = readLimit(tags, rows) ?? start.limit;
  const columns = readColumns(tags, listed, start);
  return {
    ...start,
    ...(metric && { metric }),
    ...(filters.length > 0 && { filters }),
    ...(order && { order }),
    ...(limit && { limit }),
    ...(columns && { columns }),
  };
}

function readOrder(tags: TagFinder, listed: ListedTable, start: ListQuery): Pick<ListQuery, 'order' | 'metric'> {
  const phrases = tags('top', 'recent');
  if (phrases.length === 0) return {};
  const directions = filterByKind(flattenDerivation(phrases), 'tag').filter(({ name }) => name === 'direction');
  const withField = phrases.filter(
    (phrase) => phrase.name === 'recent' || filterByKind(phrase.children, 'dimension', 'metric').length > 0,
  );
  assertMatch(directions.length < 2 && withField.length < 2, 'It asks for two orders.');
  const direction = directions[0]?.details[0] === 'asc' ? 'asc' : 'desc';
  const phrase = withField[0] ?? (phrases[0] as TaggedPhrase);
  if (phrase.name === 'recent') {
    assertMatch(
      phrases.length === 1 && findTableModel(listed.model, listed.table.name)?.time,
      'The rows have no time.',
    );
    return { order: { by: 'time', direction } };
  }
  if (withField.length === 0 && start.order && start.order.by !== 'time')
    return { order: { ...start.order, direction } };
  const { field, metric } = readFigure(phrase, listed);
  // "Orders by channel" asks for groups.
  assertMatch(field.column?.type !== 'text' && field.meaning.role !== 'dimension', 'It may ask for groups.');
  return { order: { by: field.dimension.name, direction }, metric };
}

/** "The largest order" is one. */
function readLimit(tags: TagFinder, rows: TaggedPhrase | undefined): number | undefined {
  const [count] = tags('limit').flatMap(({ children }) => filterByKind(children, 'number'));
  if (count) {
    assertMatch(
      Number.isInteger(count.value) && count.value > 0 && !count.unit,
      'It has a number that counts nothing.',
    );
    return count.value;
  }
  const isSingular = rows && /[a-rt-z]$/i.test((rows.children[0] as QuestionToken).text);
  return isSingular && tags('top', 'recent').length > 0 ? 1 : undefined;
}

function readColumns(tags: TagFinder, listed: ListedTable, start: ListQuery): string[] | undefined {
  const { table, model } = listed;
  const namesIn = (tag: string): string[] =>
    tags(tag).flatMap(({ children }) =>
      filterByKind(children, 'dimension').map(({ dimension }) => readField(dimension, listed).dimension.name),
    );
  const [shown, extra] = [namesIn('show'), namesIn('extra')];
  if (shown.length + extra.length === 0) return undefined;
  const title = findTitleColumn(table, model);
  const identifying = (title ? [title] : findKeyColumns(table, model)).map(({ name }) => `${table.name}.${name}`);
  const usual = start.columns ?? listDetails(table, listed).map(({ dimension }) => dimension.name);
  return [...new Set([...(shown.length > 0 ? [...identifying, ...shown] : usual), ...extra])];
}
