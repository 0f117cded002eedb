import type { Findings } from '../src/agent/outcome.js';
import type { Reply } from '../src/conversation/reply.js';
import { notesOf, remarksOn } from './answer-card.js';
import type { Block } from './card.js';
import { insightBlocks } from './insight-blocks.js';
import type { Face } from './reply-card.js';
import { summaryBlocks } from './report/summary.js';
import { answerWords } from './wording/answer.js';

/** One built-in analysis is laid out like an answer; a plan gets the summary of its report. */
export function analysisFace(findings: Findings, reply: Reply): Face {
  const { language } = reply;
  const { analysis, single } = findings;
  const notes: Block = { kind: 'notes', notes: [...notesOf(findings, language), ...remarksOn(reply)] };
  const [step] = analysis.steps;
  if (!single || !step?.insight) {
    const { blocks, summary } = summaryBlocks(analysis, language);
    const fold = blocks.findIndex(({ kind }) => kind === 'fold');
    return {
      tone: 'answer',
      title: analysis.question,
      summary,
      blocks: blocks.toSpliced(fold < 0 ? blocks.length : fold, 0, notes),
    };
  }
  const words = answerWords[language];
  const { title, blocks, summary } = insightBlocks(step.insight, language);
  const fold: Block = {
    kind: 'fold',
    title: words.how,
    fields: [{ label: words.source, text: words.builtIn(step.sql.length) }],
    code: step.sql[0],
  };
  return { tone: 'answer', title, summary, blocks: [...blocks, notes, fold] };
}
