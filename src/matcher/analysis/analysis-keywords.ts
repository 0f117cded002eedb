import { parseNumberWords } from '../../text/number-words.js';
import type { Grain } from '../../text/periods/period.js';

/** The words of a question that ask for an analysis. */
export interface AnalysisKeywords {
  /** Two groups are compared by asking why they differ. */
  readonly kind: 'why' | 'forecast' | 'anomalies';
  /** The question with the keywords removed. */
  readonly rest: string;
  /** The keywords as written, in lower case. */
  readonly words: readonly string[];
  /** The question is about a change over time. */
  readonly mentionsChange?: boolean;
  readonly assumed?: 'up' | 'down';
  /** For "A is lower than B": the text before the comparison, and the text after it. */
  readonly sides?: readonly string[];
  readonly horizon?: { readonly count: number; readonly unit: Grain };
  /** The keywords mean a forecast only if the period is in the future. */
  readonly needsFuture?: boolean;
}

const bilingualPattern = (english: string, chinese: string): RegExp =>
  new RegExp(`\\b(?:${english})\\b|${chinese}`.replace(/\n\s*/g, ''), 'gi');

const whyPattern = bilingualPattern(
  `why|how come|what(?:'s| is| was| has)? (?:caused|causing|drove|driving|driven|drives|explains|explained|behind|accounts for|led to|contributed to)|
  (?:who|which part) (?:drove|caused|is behind)|
  (?:what (?:is|was|are|were) )?(?:the )?(?:main )?(?:root causes?|reasons?|causes?|drivers?) (?:for|of|behind)|explain(?= the )`,
  // 怎么 also asks how to do something, so it means "why" only before a change that has happened.
  `为(?:什么|啥|何)[会又]?|(?:是?怎么|咋)回事|
  (?:怎么|咋)(?![样办])(?=会|下降|下滑|跌|涨|变[^得成]|.*(?:[降滑跌掉涨升增长加高低多少]了|[这那]么[高低多少]|比.+[高低多少]))[会又]?|
  (?:主要)?[是由]*(?:什么|啥|谁|哪里|哪块|哪些?(?=因素))(?:原因|因素)?(?:导致|造成|引起|带动|拉动|驱动|拖累)[了的]?|
  (?:主要)?是?(?:什么|啥)原因(?<=(?:是|[降滑跌涨升长少加高低了多],? ?)(?:什么|啥)原因)|(?:问题|原因)出?在哪[里儿]?了?|
  (?<=[降滑跌涨升增长少加了多],? ?)(?:主要)?是?(?:靠|因为|来自)的?是?(?:什么|啥|谁|哪里)|
  (?:(?<=[降滑跌涨升增长少多加化动异距高低落了])的?|的)(?:主要)?原因(?:是什么|是啥|有哪些|在哪里?|分析)?|归因(?:分析)?`,
);
const suddenPrefix = '(?:(?:sudden|sharp|big)(?:ly)? )?';
const changeSuffix = '(?: so much| sharply| suddenly)?(?: (?:in|of)(?= ))?';
const chinese = (verbs: string): string =>
  `(?:突然|大幅度?|明显|一下子)?(?:${verbs})(?:得[这那]么(?:多|快|厉害)|了?(?:[这那]么多|很多|不少)?)`;
const changePatterns = {
  down: bilingualPattern(
    `${suddenPrefix}(?:drop(?:ped|ping|s)?|f[ae]ll(?:en|ing)?|declin(?:e|ed|ing)|decreas(?:e|ed|ing)|dip(?:ped)?|slump(?:ed)?|shr[iau]nk|
    plunged?|(?:go|goes|went|gone|going) down|(?<!(?:break|broken|drill) )down|lower(?: than (?:usual|before))?|(?:so )?low)${changeSuffix}`,
    chinese(
      '[下大暴猛骤锐][降跌滑减]|减少|降低|回落|萎缩|[变走偏][少低]|[这那]么[低少]|[跌降掉少低](?=了)|[跌降掉](?=得|[这那]么)',
    ),
  ),
  up: bilingualPattern(
    `${suddenPrefix}(?:r[io]sen?|rising|increas(?:e|ed|ing)|gr[oe]w(?:n|ing|th)?|jump(?:ed)?|spiked?|surged?|climb(?:ed)?|
    (?:go|goes|went|gone|going) up|(?<!(?:sign|pull|look)[ -])up|higher(?: than (?:usual|before))?|(?:so )?high)${changeSuffix}`,
    chinese(
      '[上大暴猛骤激飙攀回][升涨增]|增[长加多]|[提升]高|提升|[变走偏][多高]|[这那]么[高多]|[涨升多高](?=了)|涨(?=得|[这那]么)',
    ),
  ),
  either: bilingualPattern(`(?:changed?|moved?)${changeSuffix}`, chinese('变化|变动|波动|变(?=了)')),
};
const differencePattern = bilingualPattern(
  '(?:differences?|gap)(?: in| of)?(?: between)?|differ(?:ent|s)?(?: so much)?(?: between)?|between',
  '(?:之间)?的?(?:差异|差距|差别|不同|不一样|差[这那]么多)(?:[这那]么大)?',
);
const comparativePattern = bilingualPattern(
  '(?:so )?(?:much )?(?:higher|lower|bigger|smaller|better|worse) than(?! usual| before)',
  '比(?=[^比]+[高低多少]了?(?:[这那]么多)?[?呢]?$)|[高低]于',
);
const forecastPattern = bilingualPattern(
  "(?:(?:give me |make |what is |what's )?(?:a|the) )?(?:forecast|prediction|projection)(?: of)?|predict|project(?= )(?<=^project)",
  '(?:预测|预估|预计)(?:一?下(?![个一]?[月周季]|半年|星期))?',
);
const futureTensePattern = bilingualPattern(
  '(?:what|how much|how many)(?=.* will\\b)|will(?: we (?:have|make|get))?|be',
  '将?会(?:是|有|达到)|能(?:达到|到)',
);
const horizonPattern =
  /(?:\b(?:for|over|in) )?(?:\bthe )?\b(?:next|coming) (\d{1,3}|two|three|four|five|six|seven|eight|nine|ten|twelve) (day|week|month|quarter|year)s?\b|(?:未来|接下来|今后)的?(\d{1,3}|[一两二三四五六七八九十]{1,3}|半(?=年)) ?个?(天|周|星期|月|季度|年)的?/i;
/** Before a noun, as in "abnormal orders" or 异常订单, the word is a row filter and not a request to find anomalies. */
const anomalyPattern = bilingualPattern(
  `(?:(?:are|were|is|was) there )?(?:find |detect |spot |check for |look for )?(?:any(?:thing)? )?
  (?:anomal(?:y|ies)|outliers?|(?<=anything )(?:unusual|odd)|(?:unusual|abnormal) (?:days|spikes|values)|spikes or (?:dips|drops))(?: in| about| with)?`,
  '(?:有没有|有无|是否有|是否|有什么|有哪些|哪几?天|哪些天|找出|检测|检查|有)?(?:出现|存在)?(?:异常|异动)(?:值|点|波动|情况|检测)?(?=[吗呢么?。\\s]*$)',
);
/** "Why did it drop?" names no metric, so it refers to the previous query. */
const onlyFillerPattern =
  /^(?:[\s?!.,。]|\b(?:and|but|so|did|does|is|was|has|it|that|this|the|happen(?:ed)?|please)\b|[那这么样是会呢啊吗的了它]|分析|一下|帮我|请)*$/i;
const chineseGrains: Readonly<Record<string, Grain>> = {
  天: 'day',
  周: 'week',
  星期: 'week',
  月: 'month',
  季度: 'quarter',
  年: 'year',
};

/** Returns undefined for an ordinary question, which costs only a few regular expression tests. */
export function findAnalysisKeywords(question: string): AnalysisKeywords | undefined {
  let rest = question;
  const taken: string[] = [];
  const take = (pattern: RegExp, instead: string = ' '): boolean => {
    const found = rest.match(pattern) ?? [];
    taken.push(...found.map((word) => word.trim().toLowerCase()));
    rest = rest.replace(pattern, instead);
    return found.length > 0;
  };
  const done = (keywords: Omit<AnalysisKeywords, 'rest' | 'words'>): AnalysisKeywords => {
    const left = rest
      .replace(/^(?:请|帮我)*分析一?下?/, '')
      .replace(/\s+/g, ' ')
      .replace(/^[ ,]+|[ ,]+(?=\??$)/g, '');
    return { ...keywords, rest: onlyFillerPattern.test(left) ? '' : left, words: taken };
  };

  if (take(whyPattern)) {
    // "Lower than last year" and "lower than South" both leave a "vs" for the matcher to read.
    const lower = /lower|smaller|worse|低|少/i.test(rest);
    if (take(comparativePattern, ' vs ')) {
      rest = rest.replace(/[高低多少]了?(?:[这那]么多)?[?呢]?$/, '');
      return done({ kind: 'why', assumed: lower ? 'down' : 'up', sides: rest.split(' vs ') });
    }
    if (take(differencePattern)) return done({ kind: 'why' });
    const [down, up, either] = [take(changePatterns.down), take(changePatterns.up), take(changePatterns.either)];
    if (down && up) return undefined;
    return done({ kind: 'why', mentionsChange: down || up || either, assumed: down ? 'down' : up ? 'up' : undefined });
  }
  if (take(anomalyPattern)) return done({ kind: 'anomalies' });
  const asked = take(forecastPattern);
  if (!asked && !/\bwill\b|会[是有达]|能达?到/i.test(rest)) return undefined;
  rest = rest.replace(futureTensePattern, ' ');
  const [phrase, ...parts] = horizonPattern.exec(rest)?.filter(Boolean) ?? [];
  if (!phrase) return done({ kind: 'forecast', needsFuture: !asked });
  rest = rest.replace(phrase, ' ');
  const [number = '', unit = ''] = parts.map((part) => part.toLowerCase());
  if (number === '半') return done({ kind: 'forecast', horizon: { count: 6, unit: 'month' } });
  const count = parseNumberWords(number);
  return count >= 1 && count <= 366
    ? done({ kind: 'forecast', horizon: { count, unit: chineseGrains[unit] ?? (unit as Grain) } })
    : undefined;
}
