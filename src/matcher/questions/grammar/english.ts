import { englishTargetRules } from './english-targets.js';
import type { GrammarRules } from './notation.js';

/** Every English message that is answered with no model. The notation is described in notation.ts. */
export const englishQuestionRules: GrammarRules = {
  // In "Hi Mark", the name is who is spoken to.
  message: '([greeting: $greeting] ($mark+ | !<name>))* $please* ($link ","?)* $please* $body $closing*',
  // What is left of "why did revenue drop" without its keywords.
  fragment: '$glue* !$glue $message (it|that|$is|$did|be|happen|happened|$mark)*',
  glue: '"," | and | but | so | $did | $is | there | for | of | in',
  body: '$request? $figure | $keywords | $know? ($asked | $which) | $request? ($ranking | $passing | $edit) | $contest | $targetQuestion',

  // Politeness stands only at the edges.
  greeting: `(hi|hey|hello) (there|team|all)? | good? morning ("!"|",") | good_morning | good_afternoon | ok | okay | so
    | sorry | btw | quick_question | question ":" | thanks ","`,
  please: `please | pls | plz | kindly | (can|could|would|will) (you|u|someone|anyone) | help_me | let_me | let's | lets
    | (i|we) (want|need|would_like) to? | (i'd|id) (like|love) to? | (need|want) to?
    | (can|could|may) (i|we) (get|have|see) | (i'm|i_am) looking_for`,
  know: `(tell|show|remind) (me|us) | let_me_know | do_you_know | any_idea | know | find_out | check
    | (i'm|i_was|just)? (wondering|curious) ","? | just_checking ","?`,
  request: `(show|give|get|[send: send]) (me|us)? | see | display | view | pull_up | pull | fetch | grab | provide
    | look_at | look_up | calculate | compute | summarize | summarise | report_on | do_you_have | [list: list|find]
    | where_are_we (on|with) | tell_me_about | (do_you_have|got)? any (numbers|figures|data) (on|for)
    | [draw: plot|chart|graph|draw|visualize|visualise]
    | $know | $know? (what (is|was|are|were) | what's | whats)`,
  closing: `$mark | <emoji> | please | pls | plz | thanks (a_lot|in_advance)? | thank_you | many_thanks | thx | cheers | asap | for_me
    | real_quick | [also: too|as_well] | [instead: instead] | [only: only] | [about: then]`,
  mark: '"," | "." | "?" | "!" | ";" | ":"',
  link: `[about: and | what_about | how_about | then | now | do? the? same thing? (for|but|with)] | [also: also | [add: add|include|plus]]
    | [only: only | just | (filter|limit|narrow) (it|that)? to | (focus|zoom_in) on | [ofThose: of_those|of_these]]
    | [instead: (switch|change) (it|that)? to | make (it|that) | no "," | (no ","?)? i (mean|meant)]`,

  // "Last month's revenue in the East by channel".
  figure: `(($when|$except|$by|$for) (","|":") ($did|$is)?)* $opener? $phrase
    | ($know? how ($is|$did) | how's | hows | how_much $is | how ($did $actor do | $is $actor doing) (on|in|for)) $phrase
    | [versus: compare]? the? [filter: <name> (and|with|to) <name>] (in|on) $measures $tails
    | (what ($did|$is) | what's | whats) $phrase (look_like | looking_like | like | stand? at | (come|amount|add_up) to) $tails | where $did $phrase stand $tails
    | ($did | $is | how_much $did) $phrase $rise $tails | (break|split) $phrase (down|out|up) $tails
    | the? $modifier* (numbers|figures|data|stats|totals) (for|on|of) $phrase
    | how $phrase (has|have) ([trend: moved|trended|developed] | [change: changed]) $tails
    | (what $share | [share: how_much]) of $phrase ($is | $is from | (come|comes|came) in? (from|through|via)) the? [filter: $words] $tails
    | [filter: $words] as a? $share of $phrase`,
  // "Did the East have more orders than the South", which shows both.
  contest: `(how_much $more)? ($is|$did) $phrase $more? [versus: than] $rival $tails
    | $did $actor ($has|$makes) $more $measures $tails [versus: than] $rival $tails
    | how $did the? [filter: <name>] [versus: $versus] $rival (on|in|for) $measures $tails
    | [versus: who|which] ($has|$makes) $more $measures $tails ","? the? [filter: <name> or the? <name>] $tails`,
  more: 'more | less | fewer | higher | lower | bigger | smaller | better | worse',
  rival: '(in|for)? ($other | the? [filter: <name>])',
  is: 'is | am | are | was | were',
  rise: `[growth: [rise: (go|gone)? (up|down|up_or_down) | grow | grown | rise | risen | fall | fallen | drop | dropped | increase
      | increased | decrease | decreased | change | changed] ([versus: on|from] $other | !(on|from))]`,
  yearStart: '(start|beginning) of (the|this)? year | year_start',
  opener: `[versus: compare] | [split: break_down|split] | [sort: rank|sort]
    | (a|an|the)? (summary of | overview of | $total of | update_on | [split: breakdown|split|distribution] of | $periodic? [trend: trend] (of|in|for)
      | $chart of | [running: [series: running_total|running_sum]] of | [versus: comparison] of)
    | (the|what)? $share of total? | (the|our)? [allTime: all_time]`,
  phrase: '([definite: the]|[ours: our])? $modifier* $attribute? $measures $tails',
  modifier: `$periods "'s"? | [filter: $names <noun>?] ("'s"|"'")? | [filter: [not: non] <word>] | $periodic | $total
    | [group.by: $field (wise|level)] | [current: current|[latest: latest]] | [running: cumulative|running] | [new: new] | $compare
    | (the)? [whole: company|business] "'s"? | [me: my own?] | $perDay of?`,
  attribute: '[filter: <thing>] | [group.bare: <dimension>] | [group.by: <relative>]',
  measures: '$measure (("," and? | and | "&" | as_well_as | along_with | [versus: vs|versus]) $measure)*',
  measure: `[measure: ([average: average|avg|mean] | [distinct: $distinct])? <metric> [money: amount | [average: size|value]]?
    | [count: $numberOf] [distinct: $distinct]? $counted | $counted [count: count|counts|volume]]
    | $attainment | (average|avg|mean) [measure: [count: $numberOf]? $counted] $when? [perDay: per_day|a_day]`,
  perDay: '[perDay: daily (average|avg|mean) | (average|avg|mean) (daily|per_day)]',
  numberOf: '(number|count|no|"no."|num|"#") of | "#"',
  distinct: 'unique | distinct | different',
  counted: '<metric> | <countedNoun>',
  keywords: '$modifier* $measures $tails [filter: <name>] $tails',

  // "How many orders did Grace take last month".
  asked: `($when ","?)? ((how_much | what) $modifier* [measure: <metric>] $predicate $tails | how_much $modifier* $measures $tails
    | [count: how_many] $modifier* [filter: <word> rated?]? $things (("&"|and) $things)* $predicate? $tails
    | how_many [filter: <word>] (are|do_we_have)? in [measure: [remaining:] [units:] <metric>] $tails
    | (how_much|what) ($did $actor | $is) [measure: <verb>] $tails
    | (how_much|what) $did $actor (($makes|do) in | [spent: spend on | pay (in|for)]) [measure: <metric>] $tails)`,
  things: '[measure: [distinct: $distinct]? $counted]',
  did: 'did | do | does | have | has',
  predicate: `($did $actor | we) ($has|$makes) | $did [filter: $names] $handles | (are|were|is|was) there? | have_there_been
    | $is [date: <dateVerb>] | (are|were|is) still? [filter: <word>] | we? [new: joined | signed_up | registered]
    | [flow: happened | occurred | (came|have_come) in | (were|was) (placed|made|logged|recorded)]`,
  didNot: `(did|do|does|has|have) not | (didn|don|doesn|hasn|haven) "'t"`,
  actor: 'we | [me: i] | the? [filter: $names <noun>?] | [group.each: (each|every) $field]',
  has: 'have | has | had | get | gets | got | see | do | did | done',
  makes: `[flow: (make|makes|made) us? | generate | generates | generated | earn | earns | earned | (bring|brings|brought) in?
    | (take|took) in? | [arrival: receive|receives|received|issue|issued]] | [sold: sell|sells|sold]`,
  handles: 'handle | handles | handled | process | processes | processed | achieve | achieved',

  tails: '(","? $tail | "(" $tail ")")*',
  tail: `$when | $for | $by | $except | $against | $periodic | on_a $periodic basis | $order | $topCount | $shape | and $shape
    | [sum: [total: in_total|total|combined|altogether|in_all]] | [total: overall|[toDate: to_date]] | [separately: separately|respectively]
    | (change|changed|growth|grown) [baseline.year_start: since the? $yearStart]
    | $againstGoal | $perDay | [perDay: (per_day|a_day) on_average | on_average (per_day|a_day|each_day)]
    | $narrowing | (and|but)? $lacking | (for|from|of)? [group.by: <relative>]
    | $drop | (for|of)? [allTime: all_time] | [current: now|right_now|currently|at_the_moment|at_present]
    | [split: breakdown|break_down|broken_down|broken_out|split out?|distribution|drill_down] | [versus: comparison]
    | [change: changed] | [growth: growth]
    | figures | numbers | data | stats | report | summary | overview | doing | looking | look | been | tracking | going
    | [filter: <word>] [only: only] | for [whole: the_company|the_business]`,
  // "Orders with amount over 5000", "customers who never ordered", "orders shipped last month".
  narrowing: '(during|over)? the? [filter: <timePart>] | $rowTest | $dateColumn | for [me: myself]',
  rowTest: `[test: $rows (a|an)? <column> $is? of? $condition | $rows? <age> $is? $condition days]
    | [test.contains: $rows <dimension> name? (contains|containing|[not: $didNot contain]) <quote>? <text> <quote>?]
    | [test.empty: $rows <dimension> $is [not: not]? (empty|blank|missing|null) | ($of <noun>)? (with_no|without (a|an)?) <dimension>]`,
  rows: '($of <noun>)? (with|where|whose) the?',
  of: '(for|of|from|on|in) the?',
  lacking: `(who|that|which)? ((with|has|have|had|made|placed) no | without (a|an|any)?
      | $notDone (place|placed|make|made|have|had) (a|an|any)?) [without: $counted]
    | (who|that|which)? $notDone [without: <deed>] (anything|yet)?`,
  notDone: '$didNot | (has|have)? [never: never]',
  dateColumn: `[date: <dateVerb>] $when | (based_on|counted_by|going_by|using) the? [date: <dateColumn>]
    | [mayGroup: by] [date: <dateColumn>]`,
  shape: `[trend: trend|trends|trending|trended|over_time|moved|developed|evolved] | (as a?)? $share (of the? total [shareOf: <metric>]?)?
    | [running: cumulative|cumulatively|[series: running_total]] | (as|in|using|into|with|on)? (a|an)? $chart`,
  share: '[share: share|shares|percentage|percentages|percent|proportion|portion|mix|contribution|"%"]',
  total: '[sum: [total: total|combined|sum_of]] | [total: overall]',
  chart: `([chart.pie: pie|donut] | [chart.bar: bar|bars|column_chart] | [chart.horizontal_bar: horizontal (bar|bars)]
    | [chart.grouped_bar: (grouped|clustered) (bar|bars)] | [chart.stacked_bar: stacked (bar|bars)?] | [chart.table: table]
    | [chart.line: line_chart|line_graph|line_plot|a_line] | [chart.scatter: scatter|scatterplot]) (chart|graph|plot)?
    | [draw: chart|graph|plot]`,

  when: '(in|for|during|on|at|of|as_of|from|within|over|between)? (the_month_of | the)? $periods',
  periods: '<period> (("," | ","? [listed: and|"&"] | [versus: $versus]) (in|for)? <period>)*',
  versus: 'vs | "vs." | versus | against | (compare|compared) (to|with)',
  against: `(growth|change)? $compare ((and|"&"|","|"/") $compare)* $growth?
    | $growth? [versus: $versus] ($other (and $versus? $other)* | the? [filter: <name>])`,
  other: `the? ([against: <period>] | $baseline) "'s"?`,
  growth: 'growth | growth_rate | change | changed | grow | grown | increase | decrease',
  compare: `[compare.last_year: yoy|y/y|year_over_year|year_on_year] | [compare.previous: period_over_period]
    | [compare.previous.day: dod|day_over_day|day_on_day] | [compare.previous.week: wow|week_over_week|week_on_week]
    | [compare.previous.month: mom|m/m|month_over_month|month_on_month]
    | [compare.previous.quarter: qoq|quarter_over_quarter|quarter_on_quarter]`,
  baseline: `[baseline.last_year: same (period|time) last_year | (previous|prior) year | year_before | a_year (earlier|ago)]
    | [baseline.last_year.year: last_year] | [baseline.last_year.month: same_month_last_year]
    | [baseline.year_start: $yearStart] | [baseline.previous: (previous|prior|last) period | period_before]
    | [baseline.previous.day: (previous|prior) day | day_before] | [baseline.previous.week: (previous|prior) week | week_before]
    | [baseline.previous.month: (previous|prior) month | month_before]
    | [baseline.previous.quarter: (previous|prior) quarter | quarter_before]`,

  // A <name> is a filter wherever one may stand. A <word> is in the dictionary, and needs its dimension's name, a noun,
  // a list, "only" or "excluding". A <value> may be any word or number, and needs its dimension's name.
  for: `$in (the|our)? [filter: $names (<noun>|market)? | <thing> | <word> <noun> | <word> ($or <word>)+ | <noun> $in the? $names]
    | from [filter: [origin:] the? ($names <noun>? | <thing> | <word> <noun> | <noun> $in the? $names)]
    | (where|whose|and) [filter: $labelled] | $handles? by [filter: <capitalised>] | to [filter: <name> <noun>]
    | between [filter: <word> and <word>] | for (a|an) [average:] [filter: <word> <noun>]
    | [only: only|just] $in? the? [filter: $words] | (comes|came|come) from the? [filter: $names]`,
  in: 'in | for | of | at | on | with | within | among | [via: via|through]',
  names: `$labelled | <quote> <name> <quote> | <name> (($or|",") $in? the? <word>)* | <word> ($or <word>)* $or <name> | <word> [versus: $versus] <word>`,
  words: '$labelled | <word> (($or|",") <word>)* <noun>?',
  or: '","? (and|"&"|[or: or]) | "/" | [versus: $versus]',
  labelled: `<dimension> (is|"="|":"|[not: is_not|"!="])? <value> ($or <value>)* | <value> (($or|",") <value>)* <dimension>`,
  // In "excluding Rock in Germany", it is unclear where the exclusion ends.
  except: `[filter: [not: excluding | exclude | excl "."? | except for? | without | w/o | other_than | apart_from | outside of?
      | not_including | not_counting] $in? the? $words | [not: but? not] $in? the? <word> ([or: or] <word>)*]
    !($for | <thing>)`,
  drop: `(across|from|for|in|over) [others: all] (the|our)? [drop: <dimension>] | (regardless_of | not_by | not_split_by) [drop: $field] | (remove|drop|clear|without) the? [drop: <dimension>] (filter|split|breakdown)`,

  by: `[group.by: ((grouped|group)? by | across | for_all) $field ((","? (and|"&") by? | "," | by) $field)*]
    | [group.each: ((for|in|of|by|on)? (each|every) | (for|in) each_of (the|our) | [per: per|"/"] !(hour !of)) $field ((and|[per: per]) $field)*]
    | (at|on) (a|the)? [group.by: $field] (level|basis)`,
  field: `<noun>? <dimension> | $unit | [part.hour: hour (of the? day)? | time_of_day]
    | [plural: [part.hour: hours] | [part.weekday: weekdays | days of the? week]]
    | [part.weekday: weekday | day of the? week]
    | <column> (band|bands|range|ranges|bucket|buckets) | <column> ","? in (bands|steps|buckets) of <number>`,
  unit: `[grain.day: day|date] | [grain.week: week] | [grain.month: month] | [grain.quarter: quarter] | [grain.year: year]
    | [plural:] ([grain.day: days|dates] | [grain.week: weeks] | [grain.month: months] | [grain.quarter: quarters] | [grain.year: years])`,
  periodic: `[group.periodic: [grain.day: daily|day_by_day] | [grain.week: weekly|week_by_week] | [grain.month: monthly|month_by_month|month_to_month]
    | [grain.quarter: quarterly|quarter_by_quarter] | [grain.year: yearly|annual|annually|year_by_year]]
    | [group.periodic: [part.hour: hourly]] | [closing:] [group.periodic: [grain.month: month_end] | [grain.quarter: quarter_end]]`,

  // "Top 5 stores by revenue", "which store had the most orders".
  ranking: `(($when|$by|$for) ","?)* (the|our)? ($topCount | $count? $top | [top.desc.one: number_one|"no. 1"|"#1"]) $subject $scope
      ((ranked|sorted)? $byMeasure | for [by: $measure]) $scope $order? $shape?
    | the? $count? $subject $scope (with|that $has|that $makes) $most $scope
    | the? $count? $top [measure: <metric>] $subject $scope
    | ([sort: rank|sort|order] | [versus: compare])? the? $subject $scope [sort: ranked|sorted]? $byMeasure $tails`,
  which: `($when ","?)? $whichSubject $scope (($has|$makes|$handles) ($most | $passes) | (is|was|are|were) the? $top $byMeasure) $scope
    | (who|which) (is|was|are|were) $ranking | what $share of [measure: <metric>] $did $actor (account_for|make_up) $tails`,
  whichSubject: '[group.which: ([which: which|what] $count? | [which: which_of] [single:] (the|our)) $field]',
  subject: '[filter: <name>]? [group.bare: $field]',
  scope: '(","? ($when | $for | $by | $except | $narrowing))*',
  byMeasure: '(by|in_terms_of|based_on) $total? [by: $measure]',
  most: 'the? ($top $total? $measure | ([top.desc: most]|[top.asc: fewest]) [measure: <countedNoun>])',
  top: `[top.desc: top|highest|most|largest|biggest|greatest] | [top.asc: bottom|lowest|least|fewest|smallest]
    | [top.desc.judged: best | (best|top) (performing|selling)] | [top.asc.judged: worst (performing|selling)?]
    | [duration: [top.desc: slowest|longest] | [top.asc: fastest|quickest|shortest]]`,
  topCount: '$top $count',
  count: '[limit: <count>]',
  order: `[sort: sorted|sort|ordered|ranked|ranking|rank] (it|them)? $sortKey? $direction? | [sort: order_by] [by: $measure] $direction?
    | $direction`,
  sortKey: 'by ([by: $measure] | [sortKey: $field])',
  direction: `","? (in|from)? ([direction.desc: desc | descending order? | (highest|largest) first | high_to_low | highest_to_lowest
      | largest_to_smallest]
    | [direction.asc: asc | ascending order? | (lowest|smallest) first | low_to_high | lowest_to_highest | smallest_to_largest]
    | [direction.desc.judged: best_first|best_to_worst] | [direction.asc.judged: worst_first|worst_to_best])`,

  // "Cities with revenue over 300k". "Customers with orders over 100" would be about the size of an order.
  passing: 'the? $subject $scope (with|where the?|whose|having|that ($has|$makes)) $passes $scope $order?',
  passes: '(a|an)? $total? [tested: $measure] $when? (is|was|of)? $condition | $condition (in|of)? $measure',
  condition: `[threshold.gt: (">"|over|above|(more|greater|higher) than|exceeding|exceeds|exceeded) <number>]
    | [threshold.ge: (">="|"≥"|at_least|no_less_than) <number> | <number> (or_more|or_above|and_above)]
    | [threshold.lt: ("<"|under|below|(less|fewer|lower) than) <number>]
    | [threshold.le: ("<="|"≤"|at_most|no_more_than) <number> | <number> (or_less|or_fewer|or_below)]
    | [threshold.between: between <number> and <number>]`,

  // Follow-ups: "and South?", "by month", "just the top 5".
  edit: `(the? ([filter: $names <noun>? | <topic>] | [group.bare: $field] | $topCount $byMeasure? | $top) | $byMeasure | $condition
      | [versus: $versus] the? [filter: <word>] | [which: which] one? (is|was) the? $top
      | [filter: [not: drop|remove|take_out|leave_out] the? $words | [not: take|leave] the? $words out] | (for|across)? [every: all] (the|our)? [drop: <dimension>]
      | [me: mine] | the? $earlier | how $did (it|that|this) | ($is|$did) (it|that|this) $rise
      | [split: break|split] (it|that|this) (down|out)? | it | that | this | use | the)? $tails`,
  earlier: `([earlier.day: day] | [earlier.week: week] | [earlier.month: month] | [earlier.quarter: quarter] | [earlier.year: year])
    before that?`,

  ...englishTargetRules,
  hint: '[by: by|per|each|every|across|which|$top] | $periodic',
};
