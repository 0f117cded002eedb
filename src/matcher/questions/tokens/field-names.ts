import { findJoinPath, joinsFromColumn, toOneSteps } from '../../../semantic/join-path.js';
import type { Dimension, Metric, SemanticModel } from '../../../semantic/model.js';
import { findGoal, findTableModel } from '../../../semantic/model-lookup.js';
import { findBuiltInField, listDateColumns } from '../../../semantic/queries/query-fields.js';
import { phraseKey } from '../../../text/atoms.js';
import { isGrammarKey, isGrammarWord } from '../grammar/grammars.js';
import { combine, inflections } from './metric-forms.js';
import type { LexiconEntry } from './token.js';

/** The words that a model implies beside its names: for targets, columns, units, "who" and new customers. */
export function listFieldNames(model: SemanticModel): LexiconEntry[] {
  return [goalNames, numberColumnNames, dateColumnNames, unitNames, whoNames, firstTimeNames].flatMap((list) =>
    list(model),
  );
}

/** A bare "target" is left to the grammar, since it may be any metric's. */
export const isPlainGoalName = (word: string): boolean => isGrammarKey(phraseKey(word));

function goalNames(model: SemanticModel): LexiconEntry[] {
  return model.metrics.flatMap((metric) =>
    (findGoal(metric, model)?.names ?? [])
      .filter((word) => !isPlainGoalName(word))
      .flatMap((word): LexiconEntry[] => [[word, { kind: 'goal', metric }], ...goalStems(word, metric)]),
  );
}

function goalStems(goalName: string, metric: Metric): LexiconEntry[] {
  const [, stem, budget] = /^(.{2,}?)(?:目标|任务|指标|(预算| budget))$/i.exec(goalName) ?? [];
  return stem && !isGrammarWord(stem) ? [[stem, { kind: 'goalStem', metric, isBudget: budget !== undefined }]] : [];
}

/** Without a format, a unit or a scale, it is not known whether people type the numbers as they are stored. */
function numberColumnNames(model: SemanticModel): LexiconEntry[] {
  return model.tables.flatMap(({ name: table, columns }) =>
    columns
      .filter(({ format, unit, scale, sensitive }) => (format ?? unit ?? scale) && !sensitive)
      .flatMap(({ name }) => findBuiltInField(`${table}.${name}`, model) ?? [])
      .flatMap((dimension) => dimension.names.map((word): LexiconEntry => [word, { kind: 'column', dimension }])),
  );
}

/** A date column also gives a verb: "shipped" from `shipped_at`, 发货 from 发货时间. */
function dateColumnNames(model: SemanticModel): LexiconEntry[] {
  return listDateColumns(model).flatMap(({ names, time }) => {
    const verbs = [...names, time.column].flatMap(
      (word) =>
        /^(?:[a-z]+ed(?=[ _]?(?:at|on|date|time)$)|[a-z]{3,}(?:ed|ing)$|.{2,}(?=(?:时间|日期?)$))/i.exec(word) ?? [],
    );
    return [
      ...names.filter((word) => !isGrammarWord(word)).map((word): LexiconEntry => [word, { kind: 'dateColumn', time }]),
      ...verbs.map((word): LexiconEntry => [word, { kind: 'dateVerb', time }]),
    ];
  });
}

function unitNames({ metrics, tables }: SemanticModel): LexiconEntry[] {
  return [...metrics, ...tables.flatMap(({ columns }) => columns)].flatMap(({ unit, format }) =>
    unit && format !== 'currency' ? inflections(unit).map((word): LexiconEntry => [word, { kind: 'unit', unit }]) : [],
  );
}

/** "Who missed target" asks for the people, or else for whatever the targets are set for. */
function whoNames(model: SemanticModel): LexiconEntry[] {
  const goals = model.metrics.flatMap((metric) => findGoal(metric, model)?.parts ?? []);
  const isRowName = ({ table, sql }: Dimension): boolean =>
    /name$|名称$|姓名$/i.test(sql) || findTableModel(model, table)?.title === sql;
  const owners = goals.flatMap((goal) => {
    const distance = ({ table, via }: Dimension) => toOneSteps(findJoinPath(model, goal.table, table, via))?.length;
    const people = model.dimensions.filter((each) => each.person && distance(each) !== undefined);
    return people.length > 0 ? people : model.dimensions.filter((each) => isRowName(each) && (distance(each) ?? 2) < 2);
  });
  return owners.flatMap((dimension) => ['who', '谁'].map((word): LexiconEntry => [word, { kind: 'who', dimension }]));
}

/** "Returning customers" and 新老客户 take their noun from the table of those people. */
function firstTimeNames({ dimensions, joins, tables }: SemanticModel): LexiconEntry[] {
  return dimensions.flatMap((dimension): LexiconEntry[] => {
    if (dimension.relative?.kind !== 'first') return [];
    const people = joinsFromColumn(joins, dimension.relative.who)[0]?.to ?? '';
    const names = tables.find(({ name }) => name === people)?.names ?? [];
    const nouns = [people, ...names].flatMap(inflections).join('|');
    const value = (words: string, stored: string): LexiconEntry[] =>
      combine(words, nouns).map((word) => [word, { kind: 'value', dimension, values: [stored], class: 'name' }]);
    const both = combine('new vs returning |new versus returning |new and returning |新老', `|客|${nouns}`);
    return [
      ...value('new |新', 'new'),
      ...value('returning |老', 'returning'),
      ...both.map((word): LexiconEntry => [word, { kind: 'dimension', dimension, plural: true }]),
    ];
  });
}
