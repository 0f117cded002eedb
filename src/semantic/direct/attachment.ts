import { phraseKey } from './atoms.js';
import type { Clause, Selection } from './clauses.js';
import { isStatus } from './metric-traits.js';
import { allOf, type Token } from './token.js';
import { insist } from './unsure.js';
import { any, is } from './word-order.js';

/** A value among its neighbours. `lead` and `trail` are the fillers on each side, folded as in `phraseKey`. */
interface Place {
  readonly value: Selection & Clause;
  readonly before: Clause | undefined;
  readonly after: Clause | undefined;
  readonly lead: string;
  readonly trail: string;
  readonly all: readonly Clause[];
  readonly text: string;
}

const spokenTo =
  /(\b(hi|hey|hello|thanks|thank you|thx|cheers|sorry|morning|afternoon|ok|okay|send)|好( 的)?|谢|嗨|给|帮|麻 烦)$/;
// No word order tells "review billings" from "Rock revenue", so these are known by name.
const command =
  /^(review|search|e ?mail|mail|text|call|post|share|export|import|download|print|forward|update|refresh|audit|test|track|monitor|scan|query|run|open|return|repeat|compare|confirm|verify|chase|检 查|复 查|复 核|核 查|审 核|搜 索|检 索|推 荐|导 出|下 载|打 印|转 发|分 享|更 新|分 析|监 控|测 试|咨 询|汇 报)$/;
const everyday =
  /^(main|basic|key|major|primary|simple|full|final|mini|complete|regular|normal|bill|mark|grant|will|hope|基 础|基 本|主 要|核 心|重 点|简 单)$/;
const employer = /^(company|business|firm|公 司|集 团)$/;
const possessive = /^(' s|'|的)?$/;
const verb =
  /^(rated|ha[sd]|have|do|did|doing|ma[dk]es?|g[eo]ts?|gave|br(ing|ought)s?|t(ake|ook)|(earn|generate|receive|account|handle|process|achieve)\w*)\b|^(都 )?(有|做|带 来|实 现|贡 献|产 生|发 生|收 到|下 [了的]|表 现|怎|咋|如 何|情 况)/;
const laterVerb = /\b(spen[dt]|do|done|look|c[ao]me|grown?|changed?|compare|trend|break|increase|decrease|stand|been)/i;

/** The shapes in which a stored value is surely a filter. */
const shapes: readonly ((place: Place) => boolean)[] = [
  // "Plan Pro", "excluding Pro", "East and South".
  ({ value }) => value.labelled || value.negated || (value.listed > 1 && !value.loose),
  // "For Grace", "what about the East", 只看华东.
  ({ before }) => is(before, 'prep', 'by', 'to', 'having', 'between', 'versus', 'only', 'about', 'also', 'instead'),
  // "How much did Grace make", 华东有多少订单.
  ({ trail }) => verb.test(trail),
  describesWhatFollows,
  // "Revenue Germany", "orders cancelled", "tickets are still open"; but 成本中心 and "sales return" are other things.
  ({ value, before, after, lead, trail, all, text }) => {
    if (trail || !before || is(before, 'comma') || !any(all.slice(0, all.indexOf(value)), 'measure')) return false;
    const copula = /\b(is|are|was|were)$/.test(lead);
    if (lead && !copula) return false;
    const named = value.capitalised || (is(after, 'howmuch') && /\p{Script=Han}/u.test(text));
    return copula || named || isStatus(value.dimension) || !is(before, 'measure');
  },
  // "And South?", 华南呢.
  ({ after, trail, all }) =>
    !any(all, 'measure') &&
    /^(的|是|please)?$/.test(trail) &&
    (is(after, 'howmuch') || all.slice(after ? all.indexOf(after) : all.length).every(isClosing)),
];

/**
 * Stored values are any words at all: a colleague's name, a verb, half of a compound. So one counts as a filter only
 * where the sentence ties it to the rest, and "Mark, what was revenue?" and "return on sales" have no filter.
 */
export function checkAttachment(all: readonly Clause[], tokens: readonly Token[], text: string): void {
  for (const value of allOf(all, 'filter')) {
    const at = all.indexOf(value);
    const lead = phraseKey(text.slice(tokens.findLast(({ to }) => to <= value.from)?.to, value.from));
    const trail = phraseKey(text.slice(value.to, tokens.find(({ from }) => from >= value.to)?.from));
    const place = { value, before: all[at - 1], after: all[at + 1], lead, trail, all, text };
    const word = text.slice(value.from, value.to);
    const tied = !spokenTo.test(lead) && !employer.test(phraseKey(word)) && shapes.some((fits) => fits(place));
    insist(tied, `"${word}" may not be a filter there.`);
  }
}

/** "Grace's revenue", 华东上个月的销售额, "Rock by month". */
function describesWhatFollows({ value, before, after, lead, trail, all, text }: Place): boolean {
  if (!after || !possessive.test(trail) || is(after, 'comma', 'list', 'draw', 'who', 'which')) return false;
  if (trail) return true;
  const [word, rest] = [text.slice(value.from, value.to), text.slice(value.to)];
  const opens = (!before || is(before, 'comma', 'and', 'about')) && !/\b(the|our|me|us|is|was|are|were|s)$/.test(lead);
  if ((opens && command.test(phraseKey(word))) || (!value.capitalised && everyday.test(phraseKey(word)))) return false;
  if (/^\s*\p{Script=Han}/u.test(rest)) {
    // A space is a comma in 王强 上月销售额多少, though not in a row of keywords.
    return before !== undefined || !/^\s.*[多几哪吗下请帮]/.test(rest);
  }
  if (/^\s*(how|which|what|compare|sort|rank|break|split|now)\b/i.test(rest)) return !any(all, 'measure');
  // In "what does Grace cost", the metric's name is the verb.
  const asks = is(before, 'howmuch') || /\bwhat\b/.test(lead);
  if (asks && /\b(do|does|did|has|have)( the| our| an?)?$/.test(lead) && !laterVerb.test(rest)) return false;
  // "Return on sales".
  return is(before, 'howmany') || !is(after, 'prep') || !is(all[all.indexOf(after) + 1], 'measure');
}

const isClosing = (clause: Clause): boolean => is(clause, 'comma', 'about', 'only', 'also');
