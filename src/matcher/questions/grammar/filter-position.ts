import { phraseKey } from '../../../text/atoms.js';
import { isStatusDimension } from '../metric-traits.js';
import { assertMatch } from '../no-match.js';
import { filterByKind, type QuestionToken } from '../tokens/token.js';
import type { FilterClause, QuestionClause } from './clauses.js';
import { hasClauseKind, isClauseKind } from './word-order.js';

/** A filter value and the clauses around it. The filler words on each side are normalized as in `phraseKey`. */
interface FilterPosition {
  readonly value: FilterClause & QuestionClause;
  readonly before: QuestionClause | undefined;
  readonly after: QuestionClause | undefined;
  readonly fillersBefore: string;
  readonly fillersAfter: string;
  readonly all: readonly QuestionClause[];
  readonly text: string;
}

const greetingPattern =
  /(\b(hi|hey|hello|thanks|thank you|thx|cheers|sorry|morning|afternoon|ok|okay|send)|好( 的)?|谢|嗨|给|帮|麻 烦)$/;
// Word order cannot tell "review billings" from "Rock revenue", so these verbs are listed.
const commandVerbs =
  /^(review|search|e ?mail|mail|text|call|post|share|export|import|download|print|forward|update|refresh|audit|test|track|monitor|scan|query|run|open|return|repeat|compare|confirm|verify|chase|检 查|复 查|复 核|核 查|审 核|搜 索|检 索|推 荐|导 出|下 载|打 印|转 发|分 享|更 新|分 析|监 控|测 试|咨 询|汇 报)$/;
const commonWords =
  /^(main|basic|key|major|primary|simple|full|final|mini|complete|regular|normal|bill|mark|grant|will|hope|基 础|基 本|主 要|核 心|重 点|简 单)$/;
const companyWords = /^(company|business|firm|公 司|集 团)$/;
const possessive = /^(' s|'|的)?$/;
const followingVerbs =
  /^(rated|ha[sd]|have|do|did|doing|ma[dk]es?|g[eo]ts?|gave|br(ing|ought)s?|t(ake|ook)|(earn|generate|receive|account|handle|process|achieve)\w*)\b|^(都 )?(有|做|带 来|实 现|贡 献|产 生|发 生|收 到|下 [了的]|表 现|怎|咋|如 何|情 况)/;
const laterVerb = /\b(spen[dt]|do|done|look|c[ao]me|grown?|changed?|compare|trend|break|increase|decrease|stand|been)/i;

/** The sentence patterns in which a stored value is certainly a filter. */
const filterPatterns: readonly ((position: FilterPosition) => boolean)[] = [
  // "Plan Pro", "excluding Pro", "East and South".
  ({ value }) => value.labelled || value.negated || (value.valueCount > 1 && !value.lacksConjunction),
  // "For Grace", "what about the East", 只看华东.
  ({ before }) =>
    isClauseKind(before, 'prep', 'by', 'to', 'having', 'between', 'versus', 'only', 'about', 'also', 'instead'),
  // "How much did Grace make", 华东有多少订单.
  ({ fillersAfter }) => followingVerbs.test(fillersAfter),
  describesWhatFollows,
  // "Revenue Germany", "orders cancelled", "tickets are still open"; but 成本中心 and "sales return" are other things.
  ({ value, before, after, fillersBefore, fillersAfter, all, text }) => {
    if (
      fillersAfter ||
      !before ||
      isClauseKind(before, 'comma') ||
      !hasClauseKind(all.slice(0, all.indexOf(value)), 'measure')
    )
      return false;
    const copula = /\b(is|are|was|were)$/.test(fillersBefore);
    if (fillersBefore && !copula) return false;
    const named = value.capitalised || (isClauseKind(after, 'howmuch') && /\p{Script=Han}/u.test(text));
    return copula || named || isStatusDimension(value.dimension) || !isClauseKind(before, 'measure');
  },
  // "And South?", 华南呢.
  ({ after, fillersAfter, all }) =>
    !hasClauseKind(all, 'measure') &&
    /^(的|是|please)?$/.test(fillersAfter) &&
    (isClauseKind(after, 'howmuch') || all.slice(after ? all.indexOf(after) : all.length).every(isClosing)),
];

/**
 * A stored value can be any word: a colleague's name, a verb, half of a compound word. So it counts as a filter only
 * when the sentence connects it to the rest. "Mark, what was revenue?" and "return on sales" have no filter.
 */
export function checkFilterPositions(
  all: readonly QuestionClause[],
  tokens: readonly QuestionToken[],
  text: string,
): void {
  for (const value of filterByKind(all, 'filter')) {
    const at = all.indexOf(value);
    const lead = phraseKey(text.slice(tokens.findLast(({ to }) => to <= value.from)?.to, value.from));
    const trail = phraseKey(text.slice(value.to, tokens.find(({ from }) => from >= value.to)?.from));
    const position = {
      value,
      before: all[at - 1],
      after: all[at + 1],
      fillersBefore: lead,
      fillersAfter: trail,
      all,
      text,
    };
    const word = text.slice(value.from, value.to);
    const isFilter =
      !greetingPattern.test(lead) &&
      !companyWords.test(phraseKey(word)) &&
      filterPatterns.some((fits) => fits(position));
    assertMatch(isFilter, `"${word}" may not be a filter there.`);
  }
}

/** "Grace's revenue", 华东上个月的销售额, "Rock by month". */
function describesWhatFollows({
  value,
  before,
  after,
  fillersBefore,
  fillersAfter,
  all,
  text,
}: FilterPosition): boolean {
  if (!after || !possessive.test(fillersAfter) || isClauseKind(after, 'comma', 'list', 'draw', 'who', 'which'))
    return false;
  if (fillersAfter) return true;
  const [word, rest] = [text.slice(value.from, value.to), text.slice(value.to)];
  const startsSentence =
    (!before || isClauseKind(before, 'comma', 'and', 'about')) &&
    !/\b(the|our|me|us|is|was|are|were|s)$/.test(fillersBefore);
  if (
    (startsSentence && commandVerbs.test(phraseKey(word))) ||
    (!value.capitalised && commonWords.test(phraseKey(word)))
  )
    return false;
  if (/^\s*\p{Script=Han}/u.test(rest)) {
    // The space acts as a comma in 王强 上月销售额多少, but not in a list of keywords.
    return before !== undefined || !/^\s.*[多几哪吗下请帮]/.test(rest);
  }
  if (/^\s*(how|which|what|compare|sort|rank|break|split|now)\b/i.test(rest)) return !hasClauseKind(all, 'measure');
  // In "what does Grace cost", the metric's name is the verb.
  const asks = isClauseKind(before, 'howmuch') || /\bwhat\b/.test(fillersBefore);
  if (asks && /\b(do|does|did|has|have)( the| our| an?)?$/.test(fillersBefore) && !laterVerb.test(rest)) return false;
  // "Return on sales".
  return (
    isClauseKind(before, 'howmany') ||
    !isClauseKind(after, 'prep') ||
    !isClauseKind(all[all.indexOf(after) + 1], 'measure')
  );
}

const isClosing = (clause: QuestionClause): boolean => isClauseKind(clause, 'comma', 'about', 'only', 'also');
