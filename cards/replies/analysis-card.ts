import type { AnalysisOutcome } from '../../src/agent/outcome.js';
import type { Reply } from '../../src/conversation/reply.js';
import { insightBlocks } from '../blocks/insight-blocks.js';
import type { CardBlock, CardContent } from '../card.js';
import { analysisSummaryBlocks } from '../report/summary.js';
import { answerWords } from '../wording/answer.js';
import { answerNoteTexts, replyStatusNotes } from './answer-card.js';
import { partsCardContent } from './parts-card.js';

/** A single built-in analysis is laid out like an answer. A planned analysis shows the summary of its report. */
export function analysisCardContent(findings: AnalysisOutcome, reply: Reply): CardContent {
  const { language } = reply;
  const { analysis, single, parts } = findings;
  if (parts) return partsCardContent({ ...findings, parts }, reply);
  const notes: CardBlock = {
    kind: 'notes',
    notes: [...answerNoteTexts(findings, language), ...replyStatusNotes(reply)],
  };
  const [step] = analysis.steps;
  if (!single || !step?.insight) {
    const { blocks, summary } = analysisSummaryBlocks(analysis, language);
    const collapsible = blocks.findIndex(({ kind }) => kind === 'collapsible');
    return {
      tone: 'answer',
      title: analysis.question,
      summary,
      blocks: blocks.toSpliced(collapsible < 0 ? blocks.length : collapsible, 0, notes),
    };
  }
  const words = answerWords[language];
  const { title, blocks, summary } = insightBlocks(step.insight, language);
  const collapsible: CardBlock = {
    kind: 'collapsible',
    title: words.howComputed,
    fields: [{ label: words.source, text: words.builtIn(step.sql.length) }],
    code: step.sql[0],
  };
  return { tone: 'answer', title, summary, blocks: [...blocks, notes, collapsible] };
}
