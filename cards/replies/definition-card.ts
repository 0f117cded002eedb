import type { DefinitionAnswer, TermExplanation } from '../../src/matcher/definitions/find-definition.js';
import type { Language } from '../../src/text/language.js';
import type { CardBlock, CardContent, CardField } from '../card.js';
import { answerWords } from '../wording/answer.js';
import { resultWords } from '../wording/result.js';

/** What a word means, from the semantic model and the agent's knowledge, with each source named. */
export function definitionCardContent(definition: DefinitionAnswer, language: Language): CardContent {
  const { term, description, parts, passages } = definition;
  const { labelValue } = resultWords[language];
  const fields = [{ ...definition, description: undefined }, ...parts].flatMap(definitionFields);
  const sources = [...new Set(passages.map(({ source }) => source))];
  const blocks: CardBlock[] = [
    ...(description ? [{ kind: 'text', text: description } as const] : []),
    ...(fields.length > 0 ? [{ kind: 'fields', fields } as const] : []),
    ...passages.map(({ text }): CardBlock => ({ kind: 'text', text })),
    { kind: 'notes', notes: sources.map((source) => labelValue(answerWords[language].knowledge, source)) },
  ];
  return {
    tone: 'answer',
    title: term,
    summary: labelValue(term, description ?? passages[0]?.text ?? fields[0]?.text ?? ''),
    blocks,
  };
}

function definitionFields({ term, description, formula, sql, table, filter }: TermExplanation): CardField[] {
  const calculation = formula ?? (sql && `${sql} from ${table}${filter ? ` where ${filter}` : ''}`);
  const text = [description, calculation].filter(Boolean).join(': ');
  return text ? [{ label: term, text }] : [];
}
