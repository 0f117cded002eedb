import { digest } from '../base/digest.js';
import type { SemanticModel } from '../semantic/model.js';
import type { MetricQuery } from '../semantic/queries/metric-query.js';
import { type Language, pickLabel } from '../text/language.js';
import { wordingKey } from '../text/wording-key.js';
import type { Preference } from './preferences.js';

interface ClarificationOption {
  readonly label: string;
  readonly query?: MetricQuery;
}

interface ClarificationChoices {
  readonly by: 'model' | 'matcher';
  readonly text: string;
  readonly options: readonly ClarificationOption[];
}

const habitWords = {
  en: {
    means: (words: string, meaning: string) => `by ${words} I mean ${meaning}`,
    always: (metric: string, words: string) => `for ${metric}: ${words}`,
  },
  'zh-CN': {
    means: (words: string, meaning: string) => `我说的${words}是指${meaning}`,
    always: (metric: string, words: string) => `看${metric}时：${words}`,
  },
};

/** Words that say the last answer was not what was meant. "And orders?" only asks for more. */
const correctionPattern =
  /^(?:(?:sorry[, ]+)?(?:no,|(?:no )?i meant?\b|actually\b|that['’]?s wrong\b)|(?:不对|错了)|不是[,，]|我[说问要指]的是|应该是?|[换改][成为用])[\s,，.。:：]*| instead[.!?]?$/i;
/** Leaving something out corrects an answer with no such words. */
const exclusionPattern = /^(?:exclud|without |leave out |不含|不包[括含]|不算|排除|剔除|去掉)/i;
const maxPreferenceLength = 300;

/** The preference that would make this pick unnecessary. A choice of a period or a year holds for one question only. */
export function habitFromPick(
  { by, text, options }: ClarificationChoices,
  label: string,
  language: Language,
): Preference | undefined {
  const picked = options.find((option) => option.label === label);
  if (!picked) return undefined;
  // A model words its question anew each time, so the pick alone identifies it. The model is then told the preference.
  if (by === 'model') return { text: `${text} → ${label}`, choice: { words: `→ ${wordingKey(label)}`, meaning: '' } };
  const meaning = optionMeaning(picked, options);
  if (!meaning) return undefined;
  const shown = distinctParts(picked, options, (option) => option.label.split(' · ')).join(' · ');
  return { text: habitWords[language].means(text, shown), choice: { words: wordingKey(text), meaning } };
}

/** The query of the option that this person has asked to have picked for them. */
export function findRememberedPick(
  { text, options }: Omit<ClarificationChoices, 'by'>,
  preferences: readonly Preference[],
): { query: MetricQuery; preference: Preference } | undefined {
  const preference = preferences.find(({ choice }) => choice?.words === wordingKey(text));
  const query = options.find((option) => optionMeaning(option, options) === preference?.choice?.meaning)?.query;
  return query && preference && { query, preference };
}

/** What sets an option apart from the others, whatever else the question asks. */
function optionMeaning(option: ClarificationOption, options: readonly ClarificationOption[]): string {
  return distinctParts(option, options, ({ query }) => [
    ...(query?.metrics ?? []),
    ...(query?.by ?? []),
    ...(query?.filters ?? []).flatMap(({ field, values }) => [field, ...values.map((value) => `${field}=${value}`)]),
  ])
    .sort()
    .join();
}

function distinctParts<Option>(option: Option, all: readonly Option[], split: (each: Option) => string[]): string[] {
  return [...new Set(split(option))].filter((part) => !all.every((other) => split(other).includes(part)));
}

interface AnswerChange {
  /** Undefined if the answer was not a metric query. */
  readonly before?: MetricQuery;
  readonly after?: MetricQuery;
  readonly byModel: boolean;
}

/** The preference that would make this correction of the last answer unnecessary. */
export function habitFromCorrection(
  message: string,
  { before, after, byModel }: AnswerChange,
  model: SemanticModel,
  language: Language,
): Preference | undefined {
  const words = message.trim().replace(correctionPattern, '').replace(correctionPattern, '');
  const isCorrection = words !== message.trim() || exclusionPattern.test(words);
  if (!isCorrection || !words || words.length > maxPreferenceLength) return undefined;
  const label = (metric: string): string =>
    pickLabel(model.metrics.find(({ name }) => name === metric)?.names ?? [metric], language);
  if (before && after) {
    if (digest(before.period ?? null) !== digest(after.period ?? null)) return undefined;
    const [from, ...removed] = without(before.metrics, after.metrics);
    const [to, ...added] = without(after.metrics, before.metrics);
    if (from && to && removed.length + added.length === 0)
      return { text: habitWords[language].means(label(from), label(to)), swap: { from, to } };
    const [metric, ...others] = after.metrics;
    const filters = without(after.filters, before.filters);
    const onlyAddsFilters =
      !from &&
      !to &&
      without(before.filters, after.filters).length === 0 &&
      filters.every(({ field }) => model.dimensions.some(({ name }) => name === field));
    if (metric && others.length === 0 && filters.length > 0 && onlyAddsFilters)
      return { text: habitWords[language].always(label(metric), words), scope: { metric, filters } };
  }
  return byModel ? { text: words } : undefined;
}

function without<Item>(items: readonly Item[] = [], others: readonly Item[] = []): Item[] {
  return items.filter((item) => !others.some((other) => digest(other) === digest(item)));
}
