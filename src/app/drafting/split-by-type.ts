import type { MetricCandidate } from './naming.js';
import type { DataProbe } from './profiling/data-probe.js';
import { hasChineseCharacters, prefixWithNoun, type SampledField } from './profiling/sampled-table.js';
import { namesSameThing } from './profiling/table-nouns.js';
import type { TableOutline } from './profiling/table-outline.js';
import { codeConditionSql } from './row-filters.js';
import { chineseNouns, subjectOf } from './spoken-names.js';

/** With more, the column lists categories, which a dimension serves better. */
const maxTypes = 4;

/**
 * One table often keeps different events, such as top-ups and spending, and people ask for the amount of one of them.
 * Gives that amount for each type that the column's comment names.
 */
export function splitByType({ entry }: MetricCandidate, outline: TableOutline, probe: DataProbe): MetricCandidate[] {
  const [field, rival] = outline.ordinaryFields.filter((each) => isOwnType(each, outline));
  if (!field || rival || field.codeLabels.size > maxTypes) return [];
  const subject = subjectOf(outline);
  return [...field.codeLabels].map(([code, label]) => {
    const condition = codeConditionSql(
      { field, codes: [code], excludes: false },
      probe.columnSql(field.column.name),
      probe,
    );
    const isChinese = hasChineseCharacters(label);
    const name = isChinese ? `${label}金额` : `${label.toLowerCase()} amount`;
    return {
      key: `${subject.noun} type ${code} amount`,
      names: (isChinese ? chineseNouns(subject) : [subject.noun]).map((noun) => prefixWithNoun(noun, name)),
      shortNames: [name],
      entry: {
        ...entry,
        description: `${entry.description} Only rows of type ${label}.`,
        filter: [entry.filter, condition].filter(Boolean).join(' AND '),
      },
    };
  });
}

/** The type of the row itself, and not that of its customer or payment. */
function isOwnType({ words, chineseName }: SampledField, outline: TableOutline): boolean {
  const [isType, owner] = /^(?:(\w+) )?(?:type|kind)$/.exec(words) ?? [];
  if (isType && (!owner || namesSameThing(owner, outline.noun))) return true;
  return ['', ...chineseNouns(subjectOf(outline))].some((noun) => chineseName === `${noun}类型`);
}
