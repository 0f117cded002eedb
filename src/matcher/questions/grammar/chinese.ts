import { chineseTargetRules } from './chinese-targets.js';
import type { GrammarRules } from './notation.js';

/** Every Chinese message that is answered with no model. The notation is described in notation.ts. */
export const chineseQuestionRules: GrammarRules = {
  // In 你好王强 and in 王强 上月销售额多少, the name is who is spoken to.
  message: `([greeting: $greeting] ($mark+ | !<name>))* !(<name> <space> $leads $measures $ask)
    $link* $request? 把? $link? ([ours: 我们|咱们|咱|我司] 的?)? $body $closing*`,
  // What is left of 为什么销售额下降了 without its keywords.
  fragment: '(","|是|有|的)* $message (是|会|有|的|了|$mark)*',
  body: '$figure | $ranking | $passing | $contest | $edit | $targetQuestion | $measures [also: 也 (一起|一并)? ($look|加上|带上)]',

  // Politeness stands only at the edges.
  greeting:
    '(你|您|大家|早上|上午|下午|晚上) 好 | 嗨 | 哈喽 | hi | hello | 在吗 | 好的 | ok | 不好意思 | 打扰 (一下|下|了) | 对了',
  request: '$please+ ","? $look? | $look | $please* (能不能|能否|能|可以) $please* $look',
  please:
    '请 | 请问 | 请教 | (麻烦|辛苦) (你|您)? | 烦请 | 劳驾 | 顺便 | 帮 (我|我们|忙|!我) | 给我 | (我|老板|领导)? (想 要?|要|需要)',
  look: `(查询|查看|查|看|算|计算|统计|显示|展示|拉取|拉|调取|整理|提供|了解|问|说|报|发 给? 我|给出|汇报|瞅|瞧|[list: 列出|列])
      (一下|下|看|查|算|说|问|瞅|瞧|一看|一眼|一份|出来)?
    | 知道 | 告诉我 | (给 我?|发|跑|取) (一下|下) | (来|出|给我) 一份 | [draw: 画] (个|一个|出|一下|下)?`,
  closing: `$mark | <emoji> | 啊 | 呀 | 吧 | 吗 | 嘛 | 哈 | 呗 | 啦 | 哦 | 么 | 来着 | 谢谢 (你|您)? | 谢 (了|啦) | 多谢 | 感谢 | thanks | thx
    | (辛苦|麻烦|拜托) 了? | (可以|好|行) 吗
    | $please* $look | 给我 | [about: 呢] | [only: 就行|就好|就可以|即可] 了?`,
  mark: '"," | "." | "。" | "?" | "!" | ";" | ":" | "~"',
  link: `[about: 那 么? | 然后 | 再 $please* $look] | [also: 同时 | [add: 再? 加上 | 再加 | 带上]] | $only
    | [instead: (换|改) (成|为|用)? | 切换 (到|成) | 变成 | (不对 ","? | 不是 ",") 我? (要的是|要|是)?
      | ((不对|不是) ","?)? 我 (说|问|要|指) 的是]`,
  only: '[only: 只看 | 只要 | 只算 | 仅看 | 仅 | [ofThose: 其中]]',

  // 上个月华东各渠道的销售额是多少. The period, the values and the groupings come in any order.
  figure: `$opener? $leads ($apart? $attribute? $measures (<space> [filter: $names] | <space> $when)* | $asked
      | [share: 占] $whole? $measure 的? ($ratio|多少) | $things 的? ($shape|$against|$sort|$topCount)
      | $measure (中|里|里面) ","? [filter: $names] 的? ([share: 占比|比重] | [share: 占] 了? 多少 $ratio?)) $tails`,
  opener: '[versus: 对比|比较] (一下|下)? | $chart $look?',
  leads: '($lead 的? | ($when|$grouping|$except|$closedExcept|$drop) ("," | ":") $look? | $where ",")*',
  lead: `$when | $where | $except !$where | $closedExcept | $grouping | $drop | $total | $now | $numbered
    | [running: 累计|累积] | [allTime: $allTime] | [whole: $company | [nationwide: 全国]]
    | [whole: 所有|全部] <noun> 的? $total | [me: 我 (自己|个人|本人|名下)?] | $perDay | $rowTest | $lacking | $dateColumn`,
  now: '[current: 现在|目前|当前|现有|[latest: 最新]]',
  // 北京两家店.
  numbered: '[filter: <name>] 的? (这|那)? [numbered: <count> $anyClassifier] [group.each: <dimension>]',
  perDay: '[perDay: 日均 | 日平均 | (平均|一般) (每|一) (天|日) | 每 (天|日) 的? 平均]',
  // 金额超过5000的订单数, 没下过单的客户数, 上月发货的订单数.
  rowTest: `([test: <column> $condition 的 <noun>?] | [test: <age> $condition 天? 的]
    | [test.contains: <dimension> (名称|名字|名)? $containing <noun>? | (名称|名字) $containing <dimension>]
    | [test.empty: <dimension> ([not: 不为|不是|非] | 为 | 是) 空 的 <noun>? | (没有|没 有? 填 写?|未填 写?|无) <dimension> 的 <noun>?])`,
  containing: '(里|中)? [not: 不]? (包含|含有|带有|带|含|有) <quote>? <text> <quote>? (字 样?)? 的',
  lacking: '$notDone 的',
  notDone: '([never: 从未 | (从|从来|一直) 没 有?] | 还? (没 有? | 未) | 无) 过? [without: $counted | <deed>] 过?',
  dateColumn: `$when [date: <dateVerb>] 了? | (按|按照|以) [date: <dateColumn>] (来? (算|计算) | 口径 | 为准) ","?
    | [mayGroup: 按|按照] [date: <dateColumn>] 统计? ","?`,
  attribute: `[filter: <thing> $kind? <noun>?] | [group.bare: <dimension>] 的? $when? | [new: 新增|新建] 的? | [group.by: <relative>] 的?
    | !<vagueTime> [group.bare: [grain.day: 日] | [grain.week: 周] | [grain.month: 月] | [grain.year: 年]]`,
  measures: '$measure (($and | "," | <space> | [versus: vs|对比]) $measure | $and [measure: <metricTail>])*',
  measure: `[measure: ([average: 平均] | [distinct: 去重])?
    (<metric> [money: 金额|总额|总金额]? | $counted [count: 数|数量|个数|笔数|总数|量|总量])] | $attainment`,
  things: '[measure: [uncounted: <countedNoun>]]',
  counted: '<metric> | <countedNoun>',
  asked: `[filter: <thing>]? ($apart? $total? $has? ([measure: [howmuch: 多少] $counted] | [measure: $howMany $counted]) 了?
    | [measure: $counted $when? $apart? $total? (有|是)? $howMany] | [measure: <countedNoun> $total? (有|是)? [howmuch: 多少]])`,
  has: `有 | [remaining: 还有|还剩] | [flow: 带来|贡献|实现|产生|发生|做|[arrival: 收到]] 了? | [sold: 卖|卖出|售出] 了
    | [new: 新增|新建] 了? | [count: 下了]`,
  howMany: '[count: 多少|几] ($classifier | [people: 人|名|位|家|户])',
  classifier: '个|笔|张|条|次|部|件|台|本|首|起|例|份|辆|场|门|项|座|支|篇|节|趟|批|道|款|种',
  anyClassifier: '$classifier | 名 | 位 | 家 | 类 | 大',

  tails: '((","|的)? $tail | "(" $tail ")" | "?" $against)*',
  tail: `$look? $when 的? | $grouping | $except | $closedExcept | $drop | $perDay 值? | (中|里|里面|但|但是)? $notDone | $dateColumn | $only [filter: $words] | $against | $and $compares (的? $change)? | $order | $topCount | $shape | $apart? $total? $ask | $total
    | [current: 现在|目前|当前] | [versus: $than] [filter: <name>] 的? ($change 了?)? | [group.by: <relative>] | [group.bare: <dimension>] ([split: 分布]|$sort) | [split: 分布|拆分] | [versus: 对比|比较] (一下|下)? | [separately: 分别|分开] $look
    | [filter: $names] 的? $apart? $total? $ask | (都|主要) (是|有|来自|集中在|分布在) (哪些|什么|哪几 $anyClassifier) [group.by: $field]
    | [growth: $change] 了? (多少|$percent) | (有没有|是)? [growth: [rise: $rise]] 了? (还是 $rise 了? | 没 有?)?
    | 情况 | 表现 | 数据 | 报表 | 概况 | 汇总`,
  ask: `(到底|究竟|大概|大约)? $reaches?
      [howmuch: 多少 [money: 钱|元|万 元?]? | 多大 | 多高 | [duration: 多久|多长 时间?] | $percent] 了?
    | 是? [howmuch: (怎么样|怎样|咋样) 的? | 如何 | (啥|什么) (情况|水平)] 了?`,
  reaches: `是 | 为 | 有 | [achieved: 达到 了?|到] | [remaining: 还有|还剩] | [achieved: [flow: 做 (了|到 了?)] | [sold: 卖了]] | [spent: (花|用) 了]
    | [achieved: [money: [arrival: 收 (了|到 了?)]]]`,
  percent: '[percent: 百分之 (多少|几) | (几|多少) 个点]',
  apart: '[separately: 分别|各自|各] | [every: 都]',
  total: '[sum: [total: 总|总共|一共|共|合计|总计|总和|加起来|加在一起|之和]] | [total: 总体|整体]',
  allTime: '历史累计 | 有史以来 | 不限时间',
  shape: `[trend: 变化? (趋势|走势) 图?] | [change: 变化] | [running: 累计|累积|累加] | $and? [share: 占比|比重|份额|构成]
    | (在 $whole (中|里)? 的?)? [share: 占] ($whole? [shareOf: <metric>] | $whole)? 的? 多少? $ratio? | $chart`,
  whole: '总 | 整体 | 总体 | 全部 | $company',
  company: '(全|整个)? 公司 | (全|整个) 集团',
  ratio: '比例 | 比重 | 百分比 | 份额',
  chart: `(用|以|做成|画成|做个|来个|画个|画)? ([chart.pie: 饼图|饼状图|环形图|圆饼图] | [chart.bar: 柱状图|柱形图|柱图|长条图]
    | [chart.horizontal_bar: 条形图|横向柱状图|横向条形图] | [chart.grouped_bar: 分组柱状图|簇状柱形图]
    | [chart.stacked_bar: (堆叠|堆积) 柱状? 图] | [chart.line: 折线图|曲线图|线图|折线] | [chart.scatter: 散点图]
    | [chart.table: 表格] | [draw: 图|图表|可视化]) (的? 形式)?`,

  when: `在? (<period> (([listed: $and] | [versus: $than]) <period>)* (期间|里|里面|内|中|当中)?
    | <day> (当天|那天|全天) | <month> (整月|全月))`,
  and: '和 | 与 | 及 | 以及 | 跟 | 还有 | 、 | "&"',
  than: '比 | 对比 | 较 | vs | 比起 | (相比|相较) 于?',
  against: `(有没有|是不是|是否)? ($compares $other? | [versus: $than] $other ($and $than? $other)* | (和|跟|与|同) $other [versus: 比|相比|对比|比较] (一下|下)?)
    (","? (的|是|有没有)? $change 了? ((还是|是) $change 了? | 没 有?)?)?`,
  other: '[against: <period>] | $baseline',
  change:
    '增长 率? | 增速 | 增幅 | 变化 率? | 变动 | 涨幅 | 涨跌 | 增减 | 涨 | 跌 | 多 | 少 | 高 | 低 | 下降 | 上升 | 增加 | 减少 | 差',
  compares: '$compare (($and|"/")? $compare)* | [compare.last_year: 同] [compare.previous: 环比]',
  rise: '涨 | 跌 | 增长 | 上涨 | 上升 | 下降 | 下滑 | 增加 | 减少',
  compare: `[compare.last_year: 同比|年同比|yoy] | [compare.previous: 环比] | [compare.previous.day: 日环比]
    | [compare.previous.week: 周环比|wow] | [compare.previous.month: 月环比|mom] | [compare.previous.quarter: 季度环比|qoq]`,
  baseline: `[baseline.last_year: 去年同期|上年同期|上一年|前一年|上年] | [baseline.last_year.year: 去年]
    | [baseline.last_year.month: 去年同月] | [baseline.year_start: 今? 年初] | [baseline.previous: 上期|上一期|上个周期|上一周期]
    | [baseline.previous.day: 前一天|前一日] | [baseline.previous.week: 前一周|上周同期]
    | [baseline.previous.month: 前一个月|上月同期|上个月同期] | [baseline.previous.quarter: 前一季度|上季度同期]`,

  // A <name> is a filter wherever one may stand. A <word> is in the dictionary, and needs its dimension's name, a noun,
  // 的, 只看 or 不含. A <value> may be any word or number, and needs its dimension's name.
  where: `(在|从|来自|通过)? [filter: $names (的? <noun>)?] (里|中|内|这边|那边|下面|下属|旗下)? | [filter: $words] 的 | $only [filter: $words]
    | (来自|通过) [filter: $words] | (从|通过)? [filter: [origin:] $names 过? 来 的 <noun>]`,
  names: `$labelled | <quote> <name> <quote> | <name> $kind? ($or <word> $kind?)* | <word> $kind? ($or <word> $kind?)* $or <thing> $kind?
    | <thing> $kind? ($or <word> $kind?)+ | <thing> <noun> | $adjoining`,
  words: '$labelled | <word> $kind? ($or <word> $kind?)* <noun>? | $adjoining',
  // 华东华南, 北京上海和深圳.
  adjoining: '<name> <name>+ ($or <name>)? $kind?',
  or: '$and | "/" | [or: 或|或者|或是] | [versus: vs|对比]',
  kind: '类 | 级 | 型 | 性 | 片 | 系列 | 地区 | 区域 | 大区 | 区 | 市 | 省 | 市场',
  labelled: `<dimension> (是|为|"="|":"|[not: 不是|不在])? <value> ($or <value>)*
    | (<value> <dimension>? $or)* <value> 号? <dimension>`,
  // In 不含直播华东销售额, it is unclear where the exclusion ends.
  except: '[filter: $without $words $others?]',
  closedExcept:
    '[filter: ($without $words (以外|之外|外|后) | $words [not: 以外|之外|除外 | 的? (不要|不算|去掉) !<value>]) $others?]',
  without: '[not: 除|除了|除去|除开|去掉|去除|排除|剔除|不含|不包含|不包括|不算|不要|不看|非]',
  others: '","? 的? (其他|其它|其余) 的? [others: <dimension>]',
  drop: '(不 (用|要)? (分|区分|按) | 不限 | 不管) [drop: $field] 了?',

  grouping: `[group.each: $each $field <noun>?] (下|里|中)? | 具体到 [group.each: $each? $field] | $periodic
    | [group.each: $each $unit] [closing: 末|底] | [also: 再]? $by | 从? [group.by: $field] (维度|层面|粒度) $look?`,
  by: `[group.by: (按|按照|分|根据|依|以) $each? $field ($and? $field)*] 维度? (来|进行)?
    ([split: 拆|拆分|拆开|细分|分组|划分|分|分开|分类|展开|拆解] (一下|下|看)? | 汇总 (一下|下)? | $look)?`,
  each: '(各|每) 一? $anyClassifier? | 不同 的? | 逐',
  field: `<noun>? <dimension> | $unit | [part.hour: 小时|钟点|整点] | $weekday
    | <column> (区间|分段|段|分档|档位|档) | <column> 每 <number> (一档|一段|分档|分段)`,
  weekday: '[part.weekday: 周几|星期几|礼拜几]',
  unit: '[grain.day: 天|日|日期] | [grain.week: 周|星期] | [grain.month: 月|月份] | [grain.quarter: 季度|季] | [grain.year: 年|年份|年度]',
  periodic: `[group.periodic: [grain.day: 日度] | [grain.week: 周度] | [grain.month: 月度] | [grain.quarter: 季度] | [grain.year: 年度]]
    | [group.each: [grain.year: 历年]]`,

  // 销售额前五的门店, 哪个门店订单最多. With no 的, 前三个月 are the first three months, or the last.
  ranking: `$leads [filter: <thing>]? ($most | $measure $topCount | (按|按照) [by: $measure] (排名|排序|排)? $topCount)
      (的 是? | 是 | !$unit)
      ($subject | $which) $whichOnes? (","? $when | "," $apart? $ask)?
    | $leads [group.bare: $field] (里|中|里面) $leads $most 的 $whichOnes
    | $leads [filter: <thing>]? $measure $top 的 [group.bare: $field] 前 $count $whichOnes?
    | $leads $which ($has? 的)? $leads [filter: <thing>]? ($most | $measure ($topCount|$higher)) 的? (","? $when | "," $apart? $ask)?
    | $leads [filter: <thing>]? $measure ","? ($when|$now)? ($which | [which: 哪 一? $anyClassifier]) 的? $top
    | $leads $topCount (的 | !$unit) $subject 的? [ranksItself:] $measure
    | $leads (按|按照) [by: $measure] (给|对) $subject $order`,
  most: '($measure $top | [measure: [mostOf: <countedNoun>]] ([top.desc: 最多]|[top.asc: 最少])) (的? 前 $count)?',
  subject: '[filter: <name>]? (那 $anyClassifier | 那? $count)? [group.bare: $field]',
  which: `[group.which: [which: 哪 一? $anyClassifier? | 哪 $count | 什么 | [plural: 哪些|哪几 $anyClassifier?]] $field
    | [which:] ([part.hour: 几点 钟?] | $weekday)]`,
  whichOnes: '","? 分别? (是|有) (什么|啥|谁|哪 一? $anyClassifier?|哪些|哪几 $anyClassifier?)',
  top: `[top.desc: 最高|最多|最大] | [top.asc: 最低|最少|最小] | [top.desc.judged: 最好|最佳] | [top.asc.judged: 最差]
    | [duration: [top.desc: 最慢|最久|最长] | [top.asc: 最快|最短]]`,
  higher: '更? ([top.desc: 高|多] | [top.asc: 低|少])',
  topCount: `(排名|排行|排|取)? 在? (([top.desc: 前|top] | [top.asc: 后|倒数 前?|bottom]) $count
    | [top.desc.one: 第一 名?|第1名] | [top.asc.one: 倒数第一 名?|垫底|最后一名])`,
  count: '[limit: <count>] $anyClassifier?',
  order: '((按|按照) [by: $measure])? ((按|按照)? $direction $sort? | $sort $direction?)',
  sort: '[sort: 排序|排名|排行|排行榜|排列|排|榜单|排个序|排个名] (一下|下)?',
  direction: `[direction.desc.judged: (从|由) 好到差] | [direction.asc.judged: (从|由) 差到好]
    | [direction.desc: 降序|倒序|(从|由)? (高到低|大到小|多到少)] | [direction.asc: 升序|(从|由)? (低到高|小到大|少到多)]`,

  // 华东和华南哪个销售额高, which shows both.
  contest: `$leads ([versus: 哪 $anyClassifier | 谁] 的? $leads $measure | $measure ","? $leads [versus: 哪 $anyClassifier | 谁])
    更? (高|多|低|少)`,

  // 销售额超过30万的城市.
  passing: '$leads $measure $condition 的 $subject $whichOnes? | $leads 有? $which 的? $leads $measure $condition',
  condition: `([threshold.gt: (">"|超过|大于|高于|多于|超|过) 了? <number>]
    | [threshold.ge: (">="|"≥"|不低于|不少于|不小于|至少|大于等于|达到) 了? <number> | 在? <number> $classifier? 及? 以上]
    | [threshold.lt: ("<"|低于|小于|少于|不到|不足) <number>]
    | [threshold.le: ("<="|"≤"|不超过|不高于|不大于|至多|小于等于) <number> | 在? <number> $classifier? (及? 以下|以内)]
    | [threshold.between: (在|介于)? <number> (到|至|和|"~"|"-") <number> 之间]) $classifier?`,

  // Follow-ups: 那华南呢, 按月看, 只看前三.
  edit: `$leads ([about: 还有]? [filter: <topic>] | [group.bare: $field] | $top (的 $count | [which: 的 $whichOnes])? | $which $top | [which: 哪个] $top | $condition
    | [every: 全部|所有] 的? [drop: <dimension>] | 再? 往前 推? 一 个? $earlier
    | [versus: vs|对比] [filter: <word>] | (和|跟|与) [filter: <word>] [versus: 比|相比|对比|比较])? $tails 的?`,
  earlier:
    '[earlier.day: 天] | [earlier.week: 周|星期] | [earlier.month: 月] | [earlier.quarter: 季度] | [earlier.year: 年]',

  ...chineseTargetRules,
  hint: '[by: 按|分|各|每|哪|前|$top] | $periodic | [group.each: 每 $unit]',
};
