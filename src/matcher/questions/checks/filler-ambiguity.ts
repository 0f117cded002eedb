import type { MetricQuery } from '../../../semantic/metric-query.js';
import type { Metric } from '../../../semantic/model.js';
import { phraseKey } from '../../../text/atoms.js';
import { countsNewRows, isAverageMetric, isCountMetric, isSnapshotMetric } from '../metric-traits.js';
import { filterByKind, type OfKind, type QuestionToken } from '../tokens/token.js';

interface FillerContext {
  readonly question: string;
  readonly previous?: MetricQuery;
  readonly fragment?: boolean;
}

/** The filler words between two tokens: `text` as written, and `key` normalized as in `phraseKey`. */
interface FillerGap {
  readonly text: string;
  readonly key: string;
  readonly earlier: readonly QuestionToken[];
  readonly next?: QuestionToken;
}

const allCapsWord = /\b(?!(?:OK|PLS|PLZ|PLEASE|ASAP|BTW|THX|THANKS|HI)\b)[A-Z]{2,}\b/;
const movementVerbs =
  /\b(receive[ds]?|issued|placed|logged|c[ao]me|t(ake|ook) in|br(ing|ought)|ma[dk]e(?! a\b| up)|generated|earn(ed)?)\b|收 到|发 生|产 生|带 来/;
const abilityPhrases =
  /\b(can|could) (we|i) (make|earn|generate|bring|take)\b(?! a\b)|(能|可 以) (有|实 现|带 来|产 生|做)/;
const thereIsPhrases = /\b(is|are|was|were|has|have|hi) there\b|\bthere (is|are|was|were|has|have|been|' s)\b/g;
const yesOrNo = /^(is|are|was|were|does|did|do(?! you)|has|have)\b|^[^能可好知]*吗\P{L}*$/iu;
// Before a metric they narrow it: "data revenue", "quick deliveries".
const narrowingWords = /(\b(data|figures?|stats|summary|overview|basis|quick)|数 据|报 表)$/;
const arrivalVerbs = /\b(receive|issue)|收 到/;

/** The reason why a word skipped as filler may matter in this question, or undefined. */
export function findFillerAmbiguity(
  tokens: readonly QuestionToken[],
  metrics: readonly Metric[],
  { question, previous, fragment }: FillerContext,
): string | undefined {
  // After "the top store", "how did it do in May" is about that store, which only the rows name.
  const cannotResolvePronouns =
    filterByKind(tokens, 'metric', 'countedNoun').length > 0 || previous?.limit !== undefined;
  const compares = filterByKind(tokens, 'versus', 'compare').length > 0;
  if (!fragment && !compares && yesOrNo.test(question.trim())) return 'It asks for a yes or a no.';
  for (const gap of findFillerGaps(tokens, question)) {
    const { text, key, next } = gap;
    // "Show US revenue".
    if (allCapsWord.test(text) && /[\p{Ll}\p{Script=Han}]/u.test(question)) return 'A word in capitals may be a name.';
    // "Stock received" is not the stock.
    if (movementVerbs.test(key) && metrics.some(isSnapshotMetric)) return 'It may ask for the movement of a balance.';
    // 下了 means "placed" in 下了多少单, but "fell" in 销售额下了多少.
    if (/^下 (来 )?了/.test(key) && !metrics.every(isCountMetric)) return 'It may ask about a fall.';
    if (/^来(?! 了)/.test(key) && gap.earlier.at(-1)?.kind === 'period') return 'It may mean the time since then.';
    // "What do we charge" asks for a price.
    if (/\bdo we$/.test(key) && next?.kind === 'metric' && next.key !== 'spend') return 'It may ask for a rate.';
    if (/\bsend\b|发 [我下一]/.test(key) && tokens.some((token) => /^(via|through|通 过)$/.test(token.key)))
      return 'It may say how to send the answer.';
    if (abilityPhrases.test(key) || (/(能|可 以)$/.test(key) && (next?.kind === 'howmuch' || next?.kind === 'sold')))
      return 'It may ask what is possible.';
    if (cannotResolvePronouns && refersToEarlierAnswer(gap)) return 'It points at something in an earlier answer.';
    if (arrivalVerbs.test(key) && filterByKind(tokens, 'period').length > 0 && !metrics.every(isDatedByArrival))
      return 'Its period may be about another date.';
    if ((next?.kind === 'metric' || next?.kind === 'countedNoun') && narrowingWords.test(key))
      return `"${text}" may narrow the metric.`;
    if (next?.kind === 'dimension' && meansOneUnnamedValue(key, next, tokens))
      return `It may mean one ${next.dimension.name}.`;
    // "What does a repair cost?"
    if (next?.kind === 'value' && /\ban?$/.test(key) && !metrics.every(isAverageMetric))
      return 'It may ask about one row, not the total.';
  }
  return undefined;
}

/** Whether "their", "there" or 它们 stands for something that the message itself does not name. */
function refersToEarlierAnswer({ key, earlier }: FillerGap): boolean {
  if (filterByKind(earlier, 'value', 'code', 'dimension').length > 0) return false;
  if (/\b(their|them|there)\b|它 们/.test(key.replace(thereIsPhrases, ''))) return true;
  const isTheMetric = filterByKind(earlier, 'metric', 'countedNoun').length > 0 && earlier.at(-1)?.kind !== 'prep';
  return /\bits?\b|其/.test(key) && !isTheMetric;
}

/** "Our team" and "the team's revenue" are about one team, which the question does not name. */
function meansOneUnnamedValue(
  lead: string,
  word: OfKind<QuestionToken, 'dimension'>,
  tokens: readonly QuestionToken[],
): boolean {
  const next = tokens[tokens.indexOf(word) + 1]?.kind;
  if (word.plural || next === 'value' || next === 'code') return false;
  return (
    /(\bour|[我咱] 们( 的)?)$/.test(lead) || (/\bthe$/.test(lead) && (next === 'metric' || next === 'countedNoun'))
  );
}

/** "Orders received" are dated by their creation, but "revenue received" need not be by the day of the sale. */
function isDatedByArrival(metric: Metric): boolean {
  if (metric.kind !== 'table') return false;
  const dated = `${metric.table} ${metric.time?.column}`;
  return (
    /receiv|issu|pay|paid|收/i.test(dated) ||
    countsNewRows(metric) ||
    (isCountMetric(metric) && /order|订单/i.test(dated))
  );
}

function findFillerGaps(tokens: readonly QuestionToken[], question: string): FillerGap[] {
  return [...tokens, undefined].flatMap((next, index) => {
    const text = question.slice(tokens[index - 1]?.to, next?.from).trim();
    return text ? [{ text, key: phraseKey(text), earlier: tokens.slice(0, index), next }] : [];
  });
}
