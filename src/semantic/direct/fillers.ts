import type { MetricQuery } from '../metric-query.js';
import type { Metric } from '../model.js';
import { phraseKey } from './atoms.js';
import { countsRows, isAverage, isBalance } from './metric-traits.js';
import { allOf, type Token } from './token.js';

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
const greeting = /\b(hi|hey|hello|thanks|thank you|thx|cheers|sorry|morning|afternoon)$|(你 好|您 好|谢 谢|多 谢|嗨)$/;

/** Why a word that was passed over as a filler may mean something in this question. Nothing, if none does. */
export function doubtAboutFillers(
  tokens: readonly Token[],
  metrics: readonly Metric[],
  { question, previous }: { readonly question: string; readonly previous?: MetricQuery },
): string | undefined {
  // After "the top store", "how did it do in May" is about that store, which only the rows name.
  const cannotLean = allOf(tokens, 'metric', 'counted').length > 0 || previous?.limit !== undefined;
  for (const gap of gapsIn(tokens, question)) {
    const { text, key, next } = gap;
    // "Show US revenue".
    if (shouted.test(text) && /[\p{Ll}\p{Script=Han}]/u.test(question)) return 'A word in capitals may be a name.';
    // "Stock received" is not the stock.
    if (movement.test(key) && metrics.some(isBalance)) return 'It may ask for the movement of a balance.';
    // 下了多少单 were placed, but 销售额下了多少 fell.
    if (/^下 (来 )?了/.test(key) && !metrics.every(countsRows)) return 'It may ask about a fall.';
    if (ability.test(key) || (/(能|可 以)$/.test(key) && (next?.kind === 'howmuch' || next?.kind === 'sold')))
      return 'It may ask what is possible.';
    if (cannotLean && pointsBack(gap)) return 'It points at something in an earlier answer.';
    if (next?.kind !== 'value') continue;
    // "What does a repair cost?"
    if (/\ban?$/.test(key) && !metrics.every(isAverage)) return 'It may ask about one row, not the total.';
    if (addresses(key, question.slice(next.to))) return `"${next.text}" may be who is spoken to.`;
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

/** "Thanks Bob, …", "show Bob the …" and 给张三看下, but not "hi, Germany revenue" or "show Germany revenue". */
function addresses(lead: string, rest: string): boolean {
  if (greeting.test(lead)) return /^\s*(\p{P}(?!s\b)|$)/u.test(rest);
  return /(\bsend|给|帮|麻 烦)$/.test(lead) || (/\b(show|give)$/.test(lead) && /^ (the|an?|our) /i.test(rest));
}

function gapsIn(tokens: readonly Token[], question: string): Gap[] {
  return [...tokens, undefined].flatMap((next, index) => {
    const text = question.slice(tokens[index - 1]?.to, next?.from).trim();
    return text ? [{ text, key: phraseKey(text), earlier: tokens.slice(0, index), next }] : [];
  });
}
