import type { Analysis } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/language.js';
import { describeColumns } from '../../src/results/describe.js';
import type { Result } from '../../src/results/result.js';
import type { Block } from '../card.js';
import { resultTable } from '../result-table.js';
import { answerWords } from '../wording/answer.js';
import { reportWords } from '../wording/report.js';
import { resultWords } from '../wording/result.js';
import { type Cited, type NumberedStep, outlineOf } from './outline.js';

/** The body of an analysis's chat card, at any moment from its first step to its last sentence. */
export function summaryBlocks(analysis: Analysis, language: Language): { blocks: Block[]; summary: string } {
  const words = reportWords[language];
  const { findings, headlines, charts, recommendations, gaps, steps } = outlineOf(analysis, language);
  const ended = steps.filter(({ state }) => state === 'done' || state === 'failed').length;
  const told = findings.length > 0 || ended < steps.length ? findings : headlines;
  const done = steps.filter(({ state }) => state === 'done');
  const status =
    ended < steps.length ? words.progress(ended, steps.length) : done.length > 0 ? words.noFindings : words.nothing;
  // Python has no headline, so until a sentence tells its result the table must.
  const table = done.findLast(({ code }) => code !== undefined)?.tables[0];
  const caveats = steps.flatMap(({ blocks }) => blocks.flatMap((block) => (block.kind === 'notes' ? block.notes : [])));
  const notes = [...new Set([...gaps, ...caveats])];

  const blocks: (Block | false)[] = [
    { kind: 'text', text: told.length > 0 ? listText(words.findings, told) : status },
    ...(table && findings.length === 0 && ended === steps.length ? tableOf(table.result, language) : []),
    ...charts.flatMap(({ chart, step }, i): Block[] =>
      step === charts[i - 1]?.step ? [chart] : [{ kind: 'text', text: titleOf(step) }, chart],
    ),
    recommendations.length > 0 && { kind: 'text', text: listText(words.recommendations, recommendations) },
    notes.length > 0 && { kind: 'notes', notes },
    steps.length > 0 && { kind: 'steps', steps: steps.map((step) => ({ text: titleOf(step), state: step.state })) },
    foldOf(steps, language),
  ];
  return { blocks: blocks.filter((block) => block !== false), summary: (told[0]?.text ?? status).replace(/\s+/g, ' ') };
}

function listText(heading: string, sentences: readonly Cited[]): string {
  const lines = sentences.map(({ text, steps }) => `• ${text} ${steps.map((number) => `[${number}]`).join('')}`.trim());
  return [heading, ...lines].join('\n');
}

function titleOf({ number, title }: NumberedStep): string {
  return `[${number}] ${title}`;
}

function tableOf(result: Result, language: Language): Block[] {
  return result.rows.length > 0 ? [resultTable(result, describeColumns(result), resultWords[language])] : [];
}

function foldOf(steps: readonly NumberedStep[], language: Language): Block | false {
  const fields = steps.flatMap((step) => (step.error ? [{ label: titleOf(step), text: step.error }] : []));
  const code = steps
    .flatMap((step) => {
      // On one line, or the rest of a title would pass for a statement.
      const title = titleOf(step).replace(/\s+/g, ' ');
      const sql = step.sql.length > 0 ? [`-- ${title}\n${step.sql.join(';\n\n')};`] : [];
      return step.code ? [...sql, `# ${title}\n${step.code}`] : sql;
    })
    .join('\n\n');
  return (code !== '' || fields.length > 0) && { kind: 'fold', title: answerWords[language].how, fields, code };
}
