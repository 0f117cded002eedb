import type { Analysis } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/text/language.js';
import type { CardBlock } from '../card.js';
import { answerWords } from '../wording/answer.js';
import { reportWords } from '../wording/report.js';
import { buildReportOutline, type Cited, type NumberedStep } from './outline.js';
import { mainTableBlocks } from './step-blocks.js';

/** The body of an analysis's chat card, both while the analysis runs and after it ends. */
export function analysisSummaryBlocks(
  analysis: Analysis,
  language: Language,
): { blocks: CardBlock[]; summary: string } {
  const words = reportWords[language];
  const { findings, headlines, tableStep, charts, recommendations, missingDataNotes, steps } = buildReportOutline(
    analysis,
    language,
  );
  const finishedCount = steps.filter(({ state }) => state === 'done' || state === 'failed').length;
  const shownSentences = findings.length > 0 || finishedCount < steps.length ? findings : headlines;
  const done = steps.filter(({ state }) => state === 'done');
  const status =
    finishedCount < steps.length
      ? words.progress(finishedCount, steps.length)
      : done.length > 0
        ? words.noFindings
        : words.noResults;
  const shownTable = finishedCount === steps.length ? tableStep : undefined;
  const caveats = steps.flatMap(({ blocks }) => blocks.flatMap((block) => (block.kind === 'notes' ? block.notes : [])));
  const notes = [...new Set([...missingDataNotes, ...caveats])];

  const blocks: (CardBlock | false)[] = [
    { kind: 'text', text: shownSentences.length > 0 ? bulletListText(words.findings, shownSentences) : status },
    ...(shownTable ? tableBlocks(shownTable, language) : []),
    ...charts.flatMap(({ chart, step }, i): CardBlock[] =>
      step === (i === 0 ? shownTable : charts[i - 1]?.step)
        ? [chart]
        : [{ kind: 'text', text: numberedTitle(step) }, chart],
    ),
    recommendations.length > 0 && { kind: 'text', text: bulletListText(words.recommendations, recommendations) },
    notes.length > 0 && { kind: 'notes', notes },
    steps.length > 0 && {
      kind: 'steps',
      steps: steps.map((step) => ({ text: numberedTitle(step), state: step.state })),
    },
    calculationBlock(steps, language),
  ];
  return {
    blocks: blocks.filter((block) => block !== false),
    summary: (shownSentences[0]?.text ?? status).replace(/\s+/g, ' '),
  };
}

function bulletListText(heading: string, sentences: readonly Cited[]): string {
  const lines = sentences.map(({ text, steps }) => `• ${text} ${steps.map((number) => `[${number}]`).join('')}`.trim());
  return [heading, ...lines].join('\n');
}

function numberedTitle({ number, title }: NumberedStep): string {
  return `[${number}] ${title}`;
}

function tableBlocks(step: NumberedStep, language: Language): CardBlock[] {
  const result = step.tables[0]?.result;
  return result ? [{ kind: 'text', text: numberedTitle(step) }, ...mainTableBlocks(result, language)] : [];
}

function calculationBlock(steps: readonly NumberedStep[], language: Language): CardBlock | false {
  const fields = steps.flatMap((step) => (step.error ? [{ label: numberedTitle(step), text: step.error }] : []));
  const code = steps
    .flatMap((step) => {
      // Keep the title on one line, or its later lines would fall outside the comment and look like code.
      const title = numberedTitle(step).replace(/\s+/g, ' ');
      const sql = step.sql.length > 0 ? [`-- ${title}\n${step.sql.join(';\n\n')};`] : [];
      return step.code ? [...sql, `# ${title}\n${step.code}`] : sql;
    })
    .join('\n\n');
  return (
    (code !== '' || fields.length > 0) && {
      kind: 'collapsible',
      title: answerWords[language].howComputed,
      fields,
      code,
    }
  );
}
