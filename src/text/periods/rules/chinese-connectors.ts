import { chineseNumeralPattern } from '../../number-words.js';
import { type PeriodRule, periodRule } from '../grammar/token.js';
import { chineseCountPattern, chineseUnitPattern } from './chinese-rules.js';

const holidays =
  '春节|过年|除夕|大年[初三][一二三四五六七八九十]|元旦|元宵节?|清明节?|端午节?|七夕|中秋节?|重阳节?|国庆节?|圣诞节?|(?:劳动|情人|妇女|儿童|母亲|父亲|感恩|万圣|购物|年货)节|双(?:十[一二]|1[12])|(?<!\\d)618(?!\\d)|黑五|黄金周|[五十]一(?=假期|长假|小长假|期间|节|黄金周|的)|五一|[寒暑]假|[正腊]月';
const aNumber = `(?: ?\\d|${chineseNumeralPattern}|几)`;

/** The Chinese words that join periods, those that the grammar cannot read, and those that only look like time. */
export const chineseConnectorRules: readonly PeriodRule[] = [
  periodRule('的', 'of'),
  periodRule('以及|[和与及跟或]', 'and'),
  periodRule('对比|相比|相较于?|比起|[比较]', 'versus'),
  periodRule('截[至止]到?|直到|到(?=.{1,12}为止)', 'until'),
  periodRule('一直到|[到至]', 'to'),
  periodRule('从|自从?', 'from'),
  periodRule('(?<=[日号] ?)(?:那一?个?|所在的?那?一?)(?:周|星期)(?![一二三四五六日天末])', 'weekOf'),
  periodRule('早于', 'before'),
  periodRule('晚于', 'after'),
  periodRule('以来|(?<=[从自].{1,14})开始|开始(?=$|[,到至])|起(?![订步飞诉])|(?:及|或)(?:以后|之后)', 'onwards'),
  periodRule('开始', 'qualifier'),
  periodRule('(?:及|或)(?:以前|之前)', 'orEarlier'),
  periodRule(`[之以]前|前(?!${aNumber}|[端台景置线])`, 'earlier'),
  periodRule(`[之以]后|后(?!${aNumber}|[端台勤续])`, 'later'),
  periodRule('至今(?![天日年])(?:为止)?|迄今(?:为止)?', 'toDate'),
  periodRule(
    ',? ?\\(?(?:(不(?:包?含|包括|算)|除[去了]?|去掉|排除|剔除)|包?含|包括|算上)今[天日](?:在内|以?外)?\\)?',
    ([, not]) => ({
      kind: 'bound',
      bound: { included: !not, today: true },
    }),
  ),
  periodRule(',? ?\\(?(不)?(?:包?含|包括)(?:当[天日])?(?:\\)|(?=$|[ ,?的]))', ([, not]) => ({
    kind: 'bound',
    bound: { included: !not, today: false },
  })),
  // The period beside these is the one that is not wanted.
  periodRule(',?(?:不(?:包?含|包括|算)|除[去了]|去掉|排除|剔除)', 'prefix'),
  periodRule('[以之除]外', 'qualifier'),
  periodRule('现在|目前|当前', 'now'),
  periodRule('之间(?!的?(?:差|对比|比较|变化))|期间|为止|止', 'inBetween'),

  periodRule(`(?:${chineseCountPattern}|半|几) ?个?半? ?(?:天|周|星期|礼拜|(?<=个半? ?)月|(?<=个)季度)`, 'duration'),
  periodRule(
    `${holidays}|最近(?![的一]?一?[次笔条个单])|近期|近来|近日|前些?日子|前阵子|这段时间|[今昨明前][晚早夜]|同期|[上下前后]半个?[月周]`,
    'vague',
  ),
  periodRule(
    `(?:最近|近|过去|前|这|未来)(?:几|数|些|若干|十几|\\d+[.-]\\d+)个?${chineseUnitPattern}|(?:最近|近|过去|前|上|未来) ?(?:${chineseCountPattern}|半)? ?个?半? ?(?:小时|分钟|工作日|交易日)`,
    'vague',
  ),
  periodRule(
    `(?:最近|近|过去|未来)${chineseCountPattern}个?(?:[多半]${chineseUnitPattern}|${chineseUnitPattern}[多半])|${chineseCountPattern} ?个?(?:天|周|星期|(?<=个)月|(?<!\\d{4} ?)年)(?:[之以][前后]|后)|半个?[年月]前`,
    'vague',
  ),
  periodRule(
    `(?:第${chineseCountPattern}|最后一)个(?:(?:周|星期|礼拜)[一二三四五六日天末]|工作日)|${chineseCountPattern}(?:世纪|年代)|[那该]一?个?(?:天|周|月|年|季度)`,
    'vague',
  ),
  periodRule(
    `每个?(?:(?:周|星期|礼拜)[一二三四五六日天末](?![均共次个])|月的? ?${chineseCountPattern} ?[日号]|年的? ?${chineseCountPattern} ?(?:月|季度))`,
    'vague',
  ),
  periodRule(
    `农历|阴历|(?:${chineseCountPattern}|元) ?年|[春夏秋冬][季天]|[旺淡]季|[上中下]午|早[上晨]|晚[上间]|凌晨|傍晚|夜[里间]|白天|${chineseCountPattern} ?[点时](?![击赞评长效])|工作日|节假日|假期|前后|左右|前夕|(?<=[月年])中(?![国心部东华山文等高小端奖标])|(?<=年)(?:年中|学年)|学年|财年` +
      '|(?:,|不)?(?:包?含|包括|除去?)(?=今|当[天日月]|本[周月]|昨|周末|\\))|当[天周月]|所在的?(?:周|月|季度)',
    'qualifier',
  ),

  periodRule(
    '线[上下]|[以网之早晚马会]上(?!个)|(?<![查看问算])以下|一下|[旗名属]下|[成版样资脚文基副账]本|日本|提前|此前|过去(?=年)|[统唯单]一|今日头条|《[^》]{1,40}》',
    'other',
  ),
  periodRule(
    `[每按各逐]个?${chineseUnitPattern}|${chineseCountPattern} ?周[岁年]|一[月日] ?${chineseCountPattern} ?[次回结付更期]|[周月年季日]报|周期|周转|周边`,
    'other',
  ),
];
