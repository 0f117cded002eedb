import { foldText } from '../../text/fold.js';
import { normalizeMessage } from '../../text/language.js';

interface DefinitionRequest {
  /** The term to define, as written except for case and character width. */
  readonly subject: string;
  /**
   * `plain` wording always asks for a definition. The other wordings may also ask for a value, so they need more
   * checks.
   */
  readonly wording: 'plain' | 'thing' | 'measure';
}

const maxRequestLength = 150;
const politePhrases =
  /^(?:(?:hi|hello|please|(?:can|could) you|tell me|explain(?= (?:how|what|the))|remind me|i want to know)[ ,]+|请问|请教一下|想问一下|我?想知道|麻烦问下|请|你好|,)+|[ ,]+(?:please|exactly|here|again)$|[呢啊呀]$/g;
const definedVerbs = '(?:defined|calculated|computed|measured|counted|derived|worked out)';
const definitionNouns = '(?:definition|meaning|formula|calculation method)';
const chineseDefinitionNouns =
  '(?:(?:统计|计算|指标|数据|业务)?(?:口径|定义|公式)|含义|意思|算法|(?:计算|统计)(?:方式|方法|逻辑|规则))';
const chineseQuestionWords = '(?:是?(?:什么|啥|怎样|怎么样|如何)的?)';

const wordings: readonly (readonly [DefinitionRequest['wording'], string])[] = [
  ['plain', `how(?: is| are|'s) (.+) ${definedVerbs}`],
  ['plain', `how (.+) (?:is|are) ${definedVerbs}`],
  ['plain', 'how (?:(?:do|should) (?:we|you|i)|to) (?:define|calculate|compute|measure|count|work out) (.+)'],
  ['plain', 'what (?:exactly )?(?:does|do) (.+) (?:mean|stand for|refer to|include|measure)'],
  ['plain', 'what (.+) (?:means|stands for)'],
  ['plain', '(?:what (?:do (?:we|you) mean|is meant) by|(?:what|who) (?:counts|qualifies) as|define) (.+)'],
  ['plain', `(?:what(?: is|'s|s) )?(?:the |our )?${definitionNouns} (?:of|for|behind) (.+)`],
  ['plain', `(?:what(?: is|'s|s) )?(.+?)(?:'s)? ${definitionNouns}`],
  ['plain', '(.+?)是?(?:怎么|如何|怎样|咋)(?:算|计算|定义|统计|理解)(?:出来)?的?'],
  ['plain', '(?:怎么|如何|怎样)(?:算|计算|定义|理解)(.+)'],
  ['plain', `(.+?)是?(?:什么|啥)${chineseDefinitionNouns}`],
  ['plain', `(.+?)的?${chineseDefinitionNouns}${chineseQuestionWords}?`],
  ['plain', '(.+?)是?(?:指|指的是|代表)(?:什么|啥)'],
  ['plain', '(?:(?:什么|啥)(?:叫做?|才?算是?)|何为)(.+)'],
  ['thing', "what(?: is|'s|s) an? (.+)"],
  ['thing', '(?:什么|啥)是(.+)'],
  ['measure', '(.+?)是(?:什么|啥)'],
];
const patterns = wordings.map(([wording, source]) => ({ wording, pattern: new RegExp(`^${source}$`) }));

/** Whether a question is worded as asking what something means. "What is revenue" is not. */
export function parseDefinitionRequest(question: string): DefinitionRequest | undefined {
  if (question.length > maxRequestLength) return undefined;
  const text = normalizeMessage(foldText(question)).replace(politePhrases, '');
  for (const { wording, pattern } of patterns) {
    const subject = pattern
      .exec(text)?.[1]
      ?.replace(/["“”「」《》]|^'|'$/g, '')
      .trim()
      .replace(
        /^(?:(?:an?|the|our) (?:term |metric )?|(?:我们|咱们|公司|这里)的?)|(?:这个(?:指标|词)|到底|具体|,)+$/g,
        '',
      )
      .trim();
    if (subject) return { subject, wording };
  }
  return undefined;
}
