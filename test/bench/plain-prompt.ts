// The baseline that accuracy is compared with.

import { replyStatus } from '../../cards/render/json.js';
import { anonymousMember } from '../../src/access/people/people.js';
import type { EvalDialogue } from '../../src/app/eval/cases.js';
import { loadExpectedResults } from '../../src/app/eval/expected-results.js';
import { type ActualAnswer, judgeAnswer } from '../../src/app/eval/judge-answer.js';
import type { EvalCaseResult } from '../../src/app/eval/run-file.js';
import type { Runtime } from '../../src/app/runtime/runtime.js';
import { Problem } from '../../src/base/problem.js';
import type { Reply } from '../../src/conversation/reply.js';
import type { PromptMessage } from '../../src/llm/model-request.js';

export const textOf = ({ question, evidence }: EvalDialogue[number]) => [question, evidence].filter(Boolean).join('\n');
const commentOf = ({ comment }: { comment?: string }) => (comment ? ` /* ${comment} */` : '');

/** The whole schema and the question in one prompt, with no values, checks or repair. It may decline, as we may. */
export async function askPlainPrompt(
  dialogue: EvalDialogue,
  { workspace }: Runtime,
  agent: string,
  notes: string[] = [],
) {
  const reader = await (await workspace.agent(agent)).getReader(anonymousMember);
  const tables = reader.schema.tables.map(({ name, columns, foreignKeys, ...table }) => {
    const keys = foreignKeys.map((key) => `FOREIGN KEY (${key.columns}) REFERENCES ${key.table}(${key.references})`);
    return `CREATE TABLE ${name}${commentOf(table)} (${[...columns.map((column) => `${column.name} ${column.nativeType}${commentOf(column)}`), ...keys].join(', ')});`;
  });
  const rules = `Answer each question with one ${reader.dialect.name} query and nothing else. If this database cannot answer it, say CANNOT.`;
  const messages: PromptMessage[] = [{ role: 'system', content: [rules, tables.join('\n'), ...notes].join('\n\n') }];
  const marks = [];
  for (const [turn, each] of dialogue.entries()) {
    const began = performance.now();
    messages.push({ role: 'user', content: textOf(each) });
    const reply = await workspace.models().complete('writer', { messages, signal: new AbortController().signal });
    messages.push({ role: 'assistant', content: reply.text });
    const sql =
      /\b(?:SELECT|WITH\s+\w+\s+AS)\b[^;`]*/i.exec(
        /```(?:sql)?([\s\S]*?)(?:```|$)/i.exec(reply.text)?.[1] ?? reply.text,
      )?.[0] ?? null;
    const read = sql
      ? await reader.read(sql).catch((problem: Problem) => problem)
      : new Problem('model_explanation', { text: '' });
    const [result, error] = read instanceof Error ? [undefined, read] : [read, null];
    // As for us, so that SQL on a table that is not there counts as declining on both sides.
    const status = error ? replyStatus({ content: { kind: 'failure', ...error } } as Reply) : 'answered';
    const given: ActualAnswer = {
      columns: [],
      rows: [],
      truncated: false,
      ...result,
      status,
      route: 'sql',
      text: '',
      sql,
      error,
    };
    const expected = await loadExpectedResults(
      each,
      dialogue
        .slice(0, turn + 1)
        .map(textOf)
        .join('\n'),
      reader,
    ).catch(() => undefined);
    const usage = { ...reply, modelCalls: 1, ms: performance.now() - began };
    marks.push({
      ...each,
      expectedSql: each.sql,
      sql,
      usage,
      ...(expected ? await judgeAnswer(given, expected) : { verdict: 'bad_gold' }),
    });
  }
  return marks as EvalCaseResult[];
}
