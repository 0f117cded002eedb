import type { Sequence } from '../../semantic/model.js';
import type { FunnelQuery } from '../../semantic/sequences/sequence-query.js';
import { markText, nameStems, namesPattern } from './word-patterns.js';

export interface SequenceWording<Subject> {
  readonly sequence: Sequence;
  readonly subject: Subject;
  /** The question with marks in place of those words. */
  readonly rest: string;
  /** The question has the definition's own name, or a part of it. */
  readonly isNamed: boolean;
}

const funnelWord = '(?:\\b(?:conversion )?funnel(?: chart| analysis)?\\b|(?:转化)?漏斗(?:图|分析|数据|情况)?)';
const conversionWord = '(?:\\b(?:(?:overall|total) )?conversions?(?: rates?)?\\b|(?:整体|总体?)?转化(?:率|情况)?)';
const eachStepWord =
  '(?:\\b(?:how many (?:people |users )?(?:are |were |reached )?)?(?:(?:at|for|by) )?(?:each|every) (?:step|stage)\\b|\\b(?:by step|step by step|drop[- ]?offs?)\\b|' +
  '(?:每一?|各)个?(?:步骤?|环节|阶段)的?(?:人数|用户数|转化率?|流失率?)?(?:各?有多少人?)?|' +
  '在?哪一?个?(?:步骤?|环节)的?流失得?最[多大严]重?|,?(?:各|分别)有?多少[人笔个单])';
const towards = '\\s*(?:再?到|至|→|->|\\bto\\b|\\bthen\\b)\\s*';
const listed = '\\s*(?:、|,)\\s*';

/** Finds the words that ask for this funnel. `isCurrent` says that the thread is about it already. */
export function readFunnelWords(
  question: string,
  funnel: Sequence,
  isCurrent: boolean,
): SequenceWording<Pick<FunnelQuery, 'funnel' | 'from' | 'to' | 'rate'>> | undefined {
  const marked = markText(question);
  const hasName = marked.take(`${namesPattern(funnel.names)}(?: chart|图)?`) !== undefined;
  const step = namesPattern(funnel.steps.flatMap(({ names }) => names));
  const path = marked.take(`(?:\\bfrom |从)?(${step}(?:(?:${towards}${step})+|(?:${listed}${step}){2,}))`)?.[1] ?? '';
  const indexes = [...path.matchAll(new RegExp(step, 'giu'))].map(([word]) =>
    funnel.steps.findIndex(({ names }) => new RegExp(`^${namesPattern(names)}$`, 'iu').test(word)),
  );
  // A list of three or more steps must leave none out, or the card would show steps that were not asked for.
  const isInOrder = indexes.every((index, at) => {
    const before = indexes[at - 1];
    return before === undefined || (indexes.length > 2 ? index === before + 1 : index > before);
  });
  const saysFunnel = marked.take(funnelWord) !== undefined || hasName;
  const saysSteps = marked.take(eachStepWord) !== undefined;
  const saysConversion = marked.take(conversionWord) !== undefined;
  const hasStem = marked.take(namesPattern(nameStems(funnel.names, funnelWord))) !== undefined;
  const isAsked =
    saysFunnel || ((path !== '' || isCurrent) && (saysSteps || saysConversion)) || (isCurrent && path !== '');
  if (!isAsked || !isInOrder) return undefined;

  const [from, to] = [indexes[0], indexes.at(-1)].map((index) => funnel.steps[index ?? -1]?.name);
  const rate =
    !saysSteps && (indexes.length === 2 ? saysConversion || !saysFunnel : saysConversion && !saysFunnel && !path);
  return {
    sequence: funnel,
    subject: { funnel: funnel.name, ...(from && { from, to }), ...(rate && { rate }) },
    rest: marked.text,
    isNamed: hasName || hasStem,
  };
}
