import type { MetricQuery } from '../metric-query.js';
import type { Metric } from '../model.js';
import { phraseKey } from './atoms.js';
import { countsArrivals, countsRows, isAverage, isBalance } from './metric-traits.js';
import { allOf, type OfKind, type Token } from './token.js';

interface Setting {
  readonly question: string;
  readonly previous?: MetricQuery;
  readonly fragment?: boolean;
}

/** The fillers between two tokens, as they were written and folded as in `phraseKey`. */
interface Gap {
  readonly text: string;
  readonly key: string;
  readonly earlier: readonly Token[];
  readonly next?: Token;
}

const shouted = /\b(?!(?:OK|PLS|PLZ|PLEASE|ASAP|BTW|THX|THANKS|HI)\b)[A-Z]{2,}\b/;
const movement =
  /\b(receive[ds]?|issued|placed|logged|c[ao]me|t(ake|ook) in|br(ing|ought)|ma[dk]e(?! a\b| up)|generated|earn(ed)?)\b|收 到|发 生|产 生|带 来/;
const ability = /\b(can|could) (we|i) (make|earn|generate|bring|take)\b(?! a\b)|(能|可 以) (有|实 现|带 来|产 生|做)/;
const existence = /\b(is|are|was|were|has|have|hi) there\b|\bthere (is|are|was|were|has|have|been|' s)\b/g;
const yesOrNo = /^(is|are|was|were|does|did|do(?! you)|has|have)\b|^[^能可好知]*吗\P{L}*$/iu;
// Before a metric they narrow it: "data revenue", "quick deliveries".
const modifier = /(\b(data|figures?|stats|summary|overview|basis|quick)|数 据|报 表)$/;
const arrival = /\b(receive|issue)|收 到/;

/** Why a word that was passed over as a filler may mean something in this question. Nothing, if none does. */
export function doubtAboutFillers(
  tokens: readonly Token[],
  metrics: readonly Metric[],
  { question, previous, fragment }: Setting,
): string | undefined {
  // After "the top store", "how did it do in May" is about that store, which only the rows name.
  const cannotLean = allOf(tokens, 'metric', 'counted').length > 0 || previous?.limit !== undefined;
  const compares = allOf(tokens, 'versus', 'compare').length > 0;
  if (!fragment && !compares && yesOrNo.test(question.trim())) return 'It asks for a yes or a no.';
  for (const gap of gapsIn(tokens, question)) {
    const { text, key, next } = gap;
    // "Show US revenue".
    if (shouted.test(text) && /[\p{Ll}\p{Script=Han}]/u.test(question)) return 'A word in capitals may be a name.';
    // "Stock received" is not the stock.
    if (movement.test(key) && metrics.some(isBalance)) return 'It may ask for the movement of a balance.';
    // 下了多少单 were placed, but 销售额下了多少 fell.
    if (/^下 (来 )?了/.test(key) && !metrics.every(countsRows)) return 'It may ask about a fall.';
    if (/^来(?! 了)/.test(key) && gap.earlier.at(-1)?.kind === 'period') return 'It may mean the time since then.';
    // "What do we charge" asks for a price.
    if (/\bdo we$/.test(key) && next?.kind === 'metric' && next.key !== 'spend') return 'It may ask for a rate.';
    if (/\bsend\b|发 [我下一]/.test(key) && tokens.some((token) => /^(via|through|通 过)$/.test(token.key)))
      return 'It may say how to send the answer.';
    if (ability.test(key) || (/(能|可 以)$/.test(key) && (next?.kind === 'howmuch' || next?.kind === 'sold')))
      return 'It may ask what is possible.';
    if (cannotLean && pointsBack(gap)) return 'It points at something in an earlier answer.';
    if (arrival.test(key) && allOf(tokens, 'period').length > 0 && !metrics.every(isDatedByArrival))
      return 'Its period may be about another date.';
    if ((next?.kind === 'metric' || next?.kind === 'counted') && modifier.test(key))
      return `"${text}" may narrow the metric.`;
    if (next?.kind === 'dimension' && meansOne(key, next, tokens)) return `It may mean one ${next.dimension.name}.`;
    // "What does a repair cost?"
    if (next?.kind === 'value' && /\ban?$/.test(key) && !metrics.every(isAverage))
      return 'It may ask about one row, not the total.';
  }
  return undefined;
}

/** Whether "their", "there" or 它们 stands for something that the message itself does not name. */
function pointsBack({ key, earlier }: Gap): boolean {
  if (allOf(earlier, 'value', 'code', 'dimension').length > 0) return false;
  if (/\b(their|them|there)\b|它 们/.test(key.replace(existence, ''))) return true;
  const isTheMetric = allOf(earlier, 'metric', 'counted').length > 0 && earlier.at(-1)?.kind !== 'prep';
  return /\bits?\b|其/.test(key) && !isTheMetric;
}

/** "Our team" and "the team's revenue" are about one team, which the question does not name. */
function meansOne(lead: string, word: OfKind<Token, 'dimension'>, tokens: readonly Token[]): boolean {
  const next = tokens[tokens.indexOf(word) + 1]?.kind;
  if (word.plural || next === 'value' || next === 'code') return false;
  return /(\bour|[我咱] 们( 的)?)$/.test(lead) || (/\bthe$/.test(lead) && (next === 'metric' || next === 'counted'));
}

/** "Orders received" are dated by their creation, but "revenue received" need not be by the day of the sale. */
function isDatedByArrival(metric: Metric): boolean {
  if (metric.kind !== 'table') return false;
  const dated = `${metric.table} ${metric.time?.column}`;
  return (
    /receiv|issu|pay|paid|收/i.test(dated) ||
    countsArrivals(metric) ||
    (countsRows(metric) && /order|订单/i.test(dated))
  );
}

function gapsIn(tokens: readonly Token[], question: string): Gap[] {
  return [...tokens, undefined].flatMap((next, index) => {
    const text = question.slice(tokens[index - 1]?.to, next?.from).trim();
    return text ? [{ text, key: phraseKey(text), earlier: tokens.slice(0, index), next }] : [];
  });
}
