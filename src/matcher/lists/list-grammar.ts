import { chineseQuestionRules } from '../questions/grammar/chinese.js';
import { type Derivation, derive, type TokenizedQuestion } from '../questions/grammar/derive.js';
import { englishQuestionRules } from '../questions/grammar/english.js';
import { compileGrammar, type GrammarRules, type QuestionGrammar } from '../questions/grammar/notation.js';

// Each replaces the body of the question grammar, and keeps its politeness and its conditions on numbers.

const sharedRules: GrammarRules = {
  listRows: '[rows: <noun> | <countedNoun> | <metric> | <dimension>]',
  listField: '<dimension> | <metric>',
  listCount: '[limit: <number>]',
};

const chineseListRules: GrammarRules = {
  body: '$listing | $lookup | $listEdit',
  listing: `([list: 列举|罗列|找出|找到|筛选 出?|导出] (一下|下)? | 找 (一下|下)?)? $listLeads
      (([list: 有? 哪些 | 每 $listClassifier] $listLeads)? $listRows) $listTails`,
  listLeads: '($listLead 的? ","?)*',
  listLead: `$listWhen | $listWhere | $listTest | $listTop | [list: 所有|全部] | [new: 新增|新建|新注册] | 还 [where: <word>]`,
  listWhen: '在? [period: <period>] (期间|内|里|当天)? [dated: <dimension>]?',
  listWhere: `[where: <dimension> (是|为|"="|":"|[not: 不是])? <value> ($listOr <value>)*]
    | (在|来自)? [where: [not: 不含|不包括|排除|除了|非]? <word> ($listOr <word>)* <dimension>?]`,
  listOr: '和 | 与 | 或 | 或者 | 、 | "/"',
  listTest: '[test: $listField? $condition]',
  listTop: `[top: $listField? ([direction.desc: 最高|最大|最多|最贵] | [direction.asc: 最低|最小|最少|最便宜])]
      (的? 前? $listCount $listClassifier?)?
    | [recent: [direction.desc: 最新|最近|最后] | [direction.asc: 最早]] 的? $listCount $listClassifier
    | [recent: [direction.desc: 最新] | [direction.asc: 最早]]
    | [top: $listField [direction.desc:]] 前 $listCount $listClassifier? | 前 $listCount $listClassifier`,
  listClassifier: '$anyClassifier | 单 | 行',
  listTails: '((","|的)? $listTail)*',
  listTail: `[list: 明细|列表|名单|清单|记录|都? 有哪些|是哪些|列 出? (一下|下|来)] | 是 (哪 一? $listClassifier|什么|谁)
    | 按 [top: $listField ($direction (排序|排列|排)? | [direction.desc:] (排序|排列|排))] | 按 时间 [recent: $direction] (排序|排列|排)?
    | (要|只要|只看|显示|列 (出|下|一下))? [show: <dimension> (($listOr|",") <dimension>)+]
    | (要|只要|显示) [show: <dimension>] | (带上|加上|附上|带) [extra: <dimension> ($listOr <dimension>)*]`,
  lookup: `[rows: <noun> | <countedNoun> | <dimension>] (是|为|":"|"#")? [code: <code>] (的? $listAbout)?
    | [code: <code>] (这 $listClassifier|号)? [rows: <noun> | <countedNoun>] (的? $listAbout)?
    | [period: <period>]? (<noun>)? [subject: <thing>] (这 $listClassifier <noun>)? (现在|目前|[period: <period>])? 的? $listAbout`,
  listAbout:
    '是? (什么|啥) (情况|状态) | 情况? (怎么样|咋样|如何) 了? | 详情 | 详细? (信息|资料|情况) | 基本 (信息|情况) | 概况',
  listEdit: `$listLeads $listTails | [extra: <dimension> ($listOr <dimension>)*] | [list: 具体|分别]? [list: 明细|是哪些|有哪些|都有哪些]`,
};

const englishListRules: GrammarRules = {
  body: '$listing | $lookup | $listEdit',
  listing: `($request | [list: list (out|me)? | which | export] | who (are|were))? ((a|the)? [list: list of])?
    ([list: all of?|every])? (the|our)? $listLead* $listRows $listTail*`,
  listLead: `[period: <period>] "'s"? | [where: [not: non]? <word> ($listOr <word>)*] "'s"? | [new: new] | $listTop`,
  listTop: `$listCount? $listExtreme | $listExtreme $listCount | [top: [direction.desc: top] | [direction.asc: bottom]] $listCount
    | [recent: [direction.desc: last] | [direction.asc: first]] $listCount`,
  listExtreme: `[top: [direction.desc: largest|biggest|highest|most_expensive] | [direction.asc: smallest|lowest|cheapest]]
    | [recent: [direction.desc: latest|newest|most_recent] | [direction.asc: earliest|oldest]]`,
  listOr: 'and | or | "," | "/"',
  listTail: `","? (that|which|who)? (is|are|was|were|have|has|had)? ($listWhen | $listWhere | $listTest | $listOrder)
    | ","? (with|including|and) their? [extra: <dimension> ($listOr <dimension>)*] | [list: list|details]`,
  listWhen: '([dated: <dimension>] | placed | made)? (in|on|from|for|during|of)? [period: <period>]',
  listWhere: `(in|from|for|at|of|by|via|through|with)? the? [where: [not: not|excluding|except|outside]? <word> ($listOr <word>)* <dimension>?]
    | (with|where|whose|in|from|for)? [where: <dimension> (is|"="|":")? [not: not]? <value> ($listOr <value>)*]`,
  listTest: '(with|where|whose|worth|of)? (a|an)? [test: ($listField (is|of)?)? $condition]',
  listOrder: `(sorted|ordered|sort|order)? by [top: $listField
      (","? ([direction.desc: descending|desc|(highest|largest) first] | [direction.asc: ascending|asc|(lowest|smallest) first]))?]
    | with the [top: ([direction.desc: highest|largest|most] | [direction.asc: lowest|smallest]) $listField]
    | [recent: [direction.desc: newest|latest] | [direction.asc: oldest|earliest]] first`,
  lookup: `$listAbout? the? [rows: <noun> | <countedNoun> | <dimension>] (number|no|"no."|id|"#"|":")? [code: <code>] (details|status)?
    | $listAbout the? <noun>? [subject: <thing>] (now | (in|for)? [period: <period>])?
    | (how is | how's | hows) the? <noun>? [subject: <thing>] doing (now | in? [period: <period>])?
    | $request? <noun>? [subject: <thing>] "'s"? (details|profile|overview)`,
  listAbout: `tell (me|us) about | look_up | find | show me? | pull_up | $request? the? (details|status|profile) (of|for|on)
    | (what is | what's | whats) (going_on|happening|up) with | what_happened_to | where is`,
  listEdit: `$request? (the? $listLead)* ones? $listTail* | [extra: <dimension> ($listOr <dimension>)*]
    | [list: (list|show) (me)? (them|those|these|the (rows|details|list)) | which_ones | details]`,
};

let compiled: readonly (readonly [script: RegExp, grammar: QuestionGrammar])[] | undefined;

export function deriveListMessage(question: TokenizedQuestion): Derivation[] {
  compiled ??= [
    [/\p{Script=Latin}/u, compileGrammar({ ...englishQuestionRules, ...sharedRules, ...englishListRules })],
    [/\p{Script=Han}/u, compileGrammar({ ...chineseQuestionRules, ...sharedRules, ...chineseListRules })],
  ];
  return compiled.flatMap(([script, grammar]) =>
    script.test(question.text) ? derive(grammar, 'message', question) : [],
  );
}
