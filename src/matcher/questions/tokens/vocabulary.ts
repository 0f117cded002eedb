import type { Dimension } from '../../../semantic/model.js';
import { splitIntoAtoms } from '../../../text/atoms.js';
import type { Grain } from '../../../text/periods/period.js';
import { buildPhraseIndex, findPhrasesAt, type PhraseIndex } from './phrase-index.js';
import type { TokenMeaning, WordRole } from './token.js';

const classifiers = '个|名|位|家|笔|张|条|次|部|件|台|本|首|人|起|例|份|辆|场|门|项|座|支|篇|节|趟|批';

// Add a word only if the grammar handles all its meanings. "My", "average", "new" and "last" are omitted or restricted
// on purpose: skipping a meaningful word as filler gives a wrong answer.
const wordsByRole: Readonly<Record<Exclude<WordRole, 'term'>, string>> = {
  filler: `earns|receives|bring|brings|brought|please|pls|plz|thanks|thank you|thx|hi|hey|hello|ok|okay|so|can you|could you|would you|can i|could i|may i|
    can we|i want|i want to|i need|i need to|i would like|i would like to|i'd like|i'd like to|let me|let's|show|show me|
    show us|give me|give us|give|tell me|tell us|get me|send me|for me|get|got|see|know|display|check|pull|
    pull up|look at|look up|look like|looking|view|calculate|compute|what is|what was|what are|what were|what has|what have|what did|what does|what do|
    what's|whats|how is|how are|how was|how were|
    how's|how did|how does|how do|how has|how have|is|are|was|were|be|been|do|does|did|doing|has|have|had|the|a|an|our|we|we've|
    there|it|its|their|them|this data|'s|'|"|“|”|「|」|(|)|make|makes|made|generate|generated|generates|bring in|brought in|brings in|
    made us|make us|take in|took in|gets|happened|occurred|issued|recorded|i'm looking for|i am looking for|
    let me know|basis|rated|account for|accounts for|make up|quick|quickly|much of|earn|earned|come|came|comes|receive|received|placed|figure|figures|numbers|data|stats|=|
    morning!|morning,|good morning|good afternoon|hi there|hi team|hey team|hi all|cheers|many thanks|thanks a lot|thanks in advance|
    please and thank you|kindly|sorry|btw|asap|real quick|quick question|question:|need|want|want to|we need|i'd love to|
    wondering|just wondering|i was wondering|i'm wondering|curious|just curious|just checking|do you have|do you know|any idea|
    can u|could u|will you|help me|remind me|find out|provide|fetch|grab|send|send over|pull together|can you share|could you share|
    please share|report|report on|summary|overview|summarize|summarise|update on|an update on|looking like|looks like|where are we on|
    where are we with|stand|stand at|exactly|roughly|logged|
    lets|id like|id like to|hows|can someone|could someone|can anyone|got us|gets us|gave us|where do we stand on|
    带来|实现|贡献了|给我一份|来一份|出一份|提供|给下|给一下|发下|发一下|整理|拉取|调取|我需要|想看|要看|想问|问下|问一下|请教|辛苦|辛苦了|劳驾|多谢|感谢|哈喽|在吗|嗨|
    老板要|老板想|领导要|领导想|帮看|瞅瞅|瞧瞧|报一下|说一下|说说|报表|概况|到底|究竟|大约|是怎样的|啥情况|什么情况|呗|啦|哦|嘞|么|来着|收到|
    请|请问|麻烦|麻烦你|帮|帮我|帮忙|给我|告诉我|我想|我要|我想要|想|知道|了解|你好|您好|谢谢|好的|能|能不能|可以|能否|
    查|查询|查看|查查|看|看看|看一看|算|算算|计算|统计|显示|展示|给出|拉|发我|一下|下|的|了|啊|呀|吧|吗|嘛|哈|是|为|有|都|
    是什么|是啥|怎么样|怎样|咋样|如何|情况|表现|数据|我们|咱们|我司|来|来看|给|有多大|发生|负责|具体|具体到|大概|进行|产生|做了|它们|其`,
  comma: ',|.|?|!|;|:|。',
  and: 'and|&|+|、|/|as well as|along with|together with|和|与|及|以及|跟|还有',
  or: 'or|或|或者|或是',
  prep: 'in|for|from|of|during|on|at|within|among|via|through|thru|在|从|来自|通过|期间|里|中|内|里面|当中',
  having: 'with|where|whose|that|having',
  by: `by|across|in terms of|based on|split by|broken down by|broken out by|grouped by|group by|breakdown by|
    按|按照|分|根据|依|以`,
  each: `each|each of|every|各|各个|每|每个|每一个|每位|每种|每款|每部|每类|每家|各家|各位|各种|各类|各大|不同|逐`,
  per: 'per',
  split: `breakdown|break|break down|break it down|break that down|down|split|distribution|分布|拆分|拆|分开看|拆开|细分|分组|划分|分类统计|维度`,
  separately: 'respectively|separately|分别|各自|分开|各是|各为|各有',
  which: `which|which of|what|哪|哪一个|哪些|哪几个|哪种|哪类|哪款|什么|有哪些|${classifiers.replace(/[^|]+/g, '哪$&')}`,
  list: 'list|find|列出|列一下',
  // The grammar never accepts these. They are listed so that a stored value with the same spelling is not assumed to be
  // a filter.
  vague: `new|old|first|last|next|other|others|all|any|some|no|none|yes|my|me|i|median|max|min|net|gross|why|time|same|
    high|low|big|large|small|long|short|good|bad|world|global|worldwide|高峰|全球|全国|wait,|
    unknown|general|free|target|forecast|how do we calculate|how do we compute|如何计算|如何统计|如何算|怎样计算|怎样统计|怎样算|新|老|其他|全部|所有|无|否|高|低|小`,
  wise: 'wise',
  distinct: 'unique|distinct|different|去重',
  who: "who|who's|谁",
  not: `not|non|excluding|exclude|excl|excl.|except|except for|without|other than|apart from|outside|outside of|but not|w/o|
    not including|not counting|!=|≠|除|除了|除去|除开|去掉|去除|排除|剔除|不含|不包含|不包括|不算|不要|不看|不是|不在|非`,
  exceptSuffix: '以外|之外|除外',
  exclusionEnd: '外|后',
  place: 'market|类|级|型|系列|地区|区域|大区|区|市|省|市场',
  howmany: `how many|number of|count of|no. of|no of|num of|# of|#|${classifiers.replace(/[^|]+/g, '多少$&|几$&')}`,
  howmuch: 'how much|多少|还有多少|还剩多少',
  count: 'count|counts|volume|数|数量|个数|笔数|总数|量|总量',
  amount: 'amount|amounts|金额|总额|总金额|多少钱',
  average: 'average|avg|mean|平均',
  total: `total|totals|overall|altogether|combined|in all|sum of|to date|
    总|总共|一共|共|合计|总计|总和|总体|整体|汇总|加起来|加在一起|之和`,
  allTime: 'all time|of all time|for all time|of all times|历史累计|有史以来|不限时间',
  linkingVerb: 'handle|handles|handled|process|processes|processed|achieve|achieves|achieved',
  sold: 'sold|sell|sells|卖|卖出|售出',
  classifier: `${classifiers}|款|种|大|类|号`,
  between: 'between|介于',
  to: 'to|到|至|~|-|之间',
  sort: `sort|sorted|order by|ordered by|rank|ranked|ranking|rankings|leaderboard|排序|排名|排行|排行榜|排列|排|榜单|排个序|排个名`,
  share: `share|shares|percentage|percent|proportion|mix|share of total|share of the total|percent of total|% of total|
    percentage of total|percentage of the total|% of|contribution|占|占比|比例|比重|份额|百分比|构成`,
  running: 'cumulative|cumulatively|running|running total|running sum|累计|累积|累加',
  trend: 'trend|trends|trending|trended|over time|趋势|走势|变化趋势|趋势变化|趋势图|走势图',
  versus: `vs|vs.|versus|against|compare|compared|comparison|compare to|compare with|compared to|compared with|than|
    比|对比|相比|比较|较|相较|相较于|相比于|比起`,
  change: `growth|growth rate|change|changed|grow|grew|grown|增长|增长率|增速|增幅|变化|变化率|变动|涨|涨幅|涨跌|增减|
    up or down|increase|increased|decrease|decreased|difference|多了|少了|下降|上升|增加|减少|差多少`,
  new: 'new|新增|新建',
  current: 'current|currently|now|right now|at the moment|at present|still|latest|现在|目前|当前|最新|现有',
  about: 'what about|how about|then|now|same for|same but|same thing for|那|那么|呢|再看|再看看',
  also: 'also|add|too|as well|include|plus|further|再|加上|再加上|再加|也|同时|带上',
  only: 'only|just|filter to|limit to|of those|of these|只|只看|只要|仅|仅看|其中',
  instead:
    'instead|switch to|change to|change it to|make it|make that|换|换成|改成|改为|换为|改|改用|切换到|切换成|变成',
  as: 'as|using|use|into|this as|that as|用|做成|画成|做个|来个|形式',
  draw: 'chart|graph|plot|draw|visualize|visualise|画|画个|画一个|画出|画图|图|图表|可视化',
};

const units: Readonly<Record<Grain, readonly [one: string, many: string, periodic: string, each: string]>> = {
  day: ['day|date|天|日|日期', 'days|dates', 'daily|day by day|日度', '每天|每日|逐日|每一天'],
  week: ['week|周|星期', 'weeks', 'weekly|week by week|周度', '每周|逐周|每一周'],
  month: ['month|月|月份', 'months', 'monthly|month by month|月度', '每月|逐月'],
  quarter: ['quarter|季度|季', 'quarters', 'quarterly|quarter by quarter', '每季度|每季'],
  year: ['year|年|年份|年度', 'years', 'yearly|annual|annually|year by year', '每年|逐年|历年|每一年'],
};

const operators: readonly (readonly [string, TokenMeaning])[] = [
  [
    'top|highest|most|the most|largest|biggest|greatest|前|排名前|排前|排行前|最高|最多|最大',
    { kind: 'rank', direction: 'desc' },
  ],
  [
    'bottom|lowest|least|fewest|smallest|倒数|倒数前|排名后|排名倒数|最低|最少|最小',
    { kind: 'rank', direction: 'asc' },
  ],
  ['number one|no. 1|#1|第一|第一名|排名第一|排第一|第1名', { kind: 'rank', direction: 'desc', count: 1 }],
  ['倒数第一|垫底|最后一名', { kind: 'rank', direction: 'asc', count: 1 }],
  [
    'best|best performing|top performing|best selling|top selling|最好|最佳',
    { kind: 'rank', direction: 'desc', judged: true },
  ],
  ['worst|worst performing|worst selling|最差', { kind: 'rank', direction: 'asc', judged: true }],
  [
    `desc|descending|descending order|highest first|largest first|high to low|highest to lowest|largest to smallest|
      降序|倒序|从高到低|由高到低|从大到小|从多到少`,
    { kind: 'direction', direction: 'desc' },
  ],
  [
    `asc|ascending|ascending order|lowest first|smallest first|low to high|lowest to highest|smallest to largest|
      升序|从低到高|由低到高|从小到大|从少到多`,
    { kind: 'direction', direction: 'asc' },
  ],
  [
    '>|over|above|more than|greater than|higher than|exceeding|exceeds|exceed|exceeded|超过|大于|高于|多于|超|过',
    { kind: 'bound', op: '>' },
  ],
  ['>=|≥|at least|no less than|不低于|不少于|不小于|至少|大于等于|达到', { kind: 'bound', op: '>=' }],
  ['<|under|below|less than|fewer than|lower than|低于|小于|少于|不到|不足', { kind: 'bound', op: '<' }],
  ['<=|≤|at most|no more than|不超过|不高于|不大于|至多|小于等于', { kind: 'bound', op: '<=' }],
  ['or more|or above|and above|以上|及以上', { kind: 'limit', op: '>=' }],
  ['or less|or fewer|or below|以下|及以下|以内', { kind: 'limit', op: '<=' }],
  ['yoy|y/y|year over year|year on year|同比|年同比', { kind: 'compare', mode: 'last_year' }],
  ['period over period|环比', { kind: 'compare', mode: 'previous' }],
  ['day over day|day on day|dod|日环比', { kind: 'compare', mode: 'previous', grain: 'day' }],
  ['week over week|week on week|wow|周环比', { kind: 'compare', mode: 'previous', grain: 'week' }],
  ['month over month|month on month|mom|m/m|月环比', { kind: 'compare', mode: 'previous', grain: 'month' }],
  ['quarter over quarter|quarter on quarter|qoq|季度环比', { kind: 'compare', mode: 'previous', grain: 'quarter' }],
  [
    `same period last year|same time last year|previous year|prior year|year before|a year earlier|a year ago|
      去年同期|上年同期|上一年|前一年|上年`,
    { kind: 'baseline', mode: 'last_year' },
  ],
  ['last year|去年', { kind: 'baseline', mode: 'last_year', grain: 'year' }],
  ['same month last year|去年同月', { kind: 'baseline', mode: 'last_year', grain: 'month' }],
  [
    'previous period|prior period|last period|period before|上期|上一期|上个周期|上一周期',
    { kind: 'baseline', mode: 'previous' },
  ],
  ['previous day|prior day|day before|前一天|前一日', { kind: 'baseline', mode: 'previous', grain: 'day' }],
  ['previous week|prior week|week before|前一周', { kind: 'baseline', mode: 'previous', grain: 'week' }],
  ['previous month|prior month|month before|前一个月', { kind: 'baseline', mode: 'previous', grain: 'month' }],
  ['previous quarter|prior quarter|quarter before|前一季度', { kind: 'baseline', mode: 'previous', grain: 'quarter' }],
  ['pie|donut|饼图|饼状图|环形图|圆饼图', { kind: 'chart', chart: 'pie' }],
  ['bar|bars|column chart|柱状图|柱形图|柱图|长条图', { kind: 'chart', chart: 'bar' }],
  ['horizontal bar|horizontal bars|条形图|横向柱状图|横向条形图', { kind: 'chart', chart: 'horizontal_bar' }],
  ['grouped bar|grouped bars|clustered bar|分组柱状图|簇状柱形图', { kind: 'chart', chart: 'grouped_bar' }],
  ['stacked|stacked bar|stacked bars|堆叠图|堆叠柱状图|堆积图|堆积柱状图', { kind: 'chart', chart: 'stacked_bar' }],
  ['line chart|line graph|line plot|as a line|折线图|曲线图|线图|折线', { kind: 'chart', chart: 'line' }],
  ['scatter|scatterplot|散点图', { kind: 'chart', chart: 'scatter' }],
  ['table|表格', { kind: 'chart', chart: 'table' }],
];

let cachedIndex: PhraseIndex<TokenMeaning> | undefined;

/** The words that mean the same under every semantic model. */
export function getBuiltInVocabulary(): PhraseIndex<TokenMeaning> {
  cachedIndex ??= buildPhraseIndex(
    [
      ...Object.entries(wordsByRole).map(([kind, words]) => [words, { kind } as TokenMeaning] as const),
      ...Object.entries(units).flatMap(([grain, words]) => unitWords(grain as Grain, words)),
      ...operators,
      // Adds "the …" forms. Otherwise the period "the previous month" would be the longer match, and the only one
      // tried.
      ...operators
        .filter(([, { kind }]) => kind === 'baseline')
        .map(([words, meaning]) => [words.replace(/(^|\|)\s*(?=[a-z])/g, '$1the '), meaning] as const),
      // Words with a second role. Each role is tried, and a question that makes sense both ways gets no match.
      ['/', { kind: 'per' }] as const,
      ['分', { kind: 'split' }] as const,
      ['后', { kind: 'rank', direction: 'asc' }] as const,
    ].flatMap(([words, meaning]) => words.split('|').map((word) => [word, meaning] as const)),
  );
  return cachedIndex;
}

/** What a whole phrase means in the vocabulary. */
export function lookUpVocabulary(phrase: string): readonly TokenMeaning[] {
  const atoms = splitIntoAtoms(phrase);
  return [...findPhrasesAt(getBuiltInVocabulary(), atoms, 0)].find(({ end }) => end === atoms.length)?.entries ?? [];
}

/** Whether it is called "month", 年份 or the like. */
export function isNamedLikeGrain({ name, names }: Dimension): boolean {
  return [name, ...names].flatMap(lookUpVocabulary).some(({ kind }) => kind === 'unit');
}

function unitWords(grain: Grain, [one, many, periodic, each]: (typeof units)[Grain]): [string, TokenMeaning][] {
  return [
    [one, { kind: 'unit', grain }],
    [many, { kind: 'unit', grain, plural: true }],
    [periodic, { kind: 'periodic', grain }],
    [each, { kind: 'eachunit', grain }],
  ];
}
