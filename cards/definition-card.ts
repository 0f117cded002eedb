import type { Definition, Meaning } from '../src/knowledge/define.js';
import type { Language } from '../src/language.js';
import type { Block, Field } from './card.js';
import type { Face } from './reply-card.js';
import { answerWords } from './wording/answer.js';
import { resultWords } from './wording/result.js';

/** What a word means, from the semantic model and the agent's knowledge, with each source named. */
export function definitionFace(definition: Definition, language: Language): Face {
  const { term, description, parts, passages } = definition;
  const { pair } = resultWords[language];
  const fields = [{ ...definition, description: undefined }, ...parts].flatMap(fieldOf);
  const sources = [...new Set(passages.map(({ source }) => source))];
  const blocks: Block[] = [
    ...(description ? [{ kind: 'text', text: description } as const] : []),
    ...(fields.length > 0 ? [{ kind: 'fields', fields } as const] : []),
    ...passages.map(({ text }): Block => ({ kind: 'text', text })),
    { kind: 'notes', notes: sources.map((source) => pair(answerWords[language].knowledge, source)) },
  ];
  return {
    tone: 'answer',
    title: term,
    summary: pair(term, description ?? passages[0]?.text ?? fields[0]?.text ?? ''),
    blocks,
  };
}

function fieldOf({ term, description, formula, sql, table, filter }: Meaning): Field[] {
  const made = formula ?? (sql && `${sql} from ${table}${filter ? ` where ${filter}` : ''}`);
  const text = [description, made].filter(Boolean).join(': ');
  return text ? [{ label: term, text }] : [];
}
