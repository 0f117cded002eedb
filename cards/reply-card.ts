import type { Reply } from '../src/conversation/reply.js';
import { analysisFace } from './analysis-card.js';
import { answerFace, doubleCheckFace, explanationFace, remarksOn } from './answer-card.js';
import { approvalFace } from './approval-card.js';
import type { Block, Card } from './card.js';
import { controlsOf } from './controls.js';
import { definitionFace } from './definition-card.js';
import { failureFace } from './failure-card.js';
import { factsFace, handOffFace, schedulesFace } from './notice-card.js';
import { summaryBlocks } from './report/summary.js';
import { uploadBlocks } from './upload-blocks.js';
import { answerWords } from './wording/answer.js';
import { conversationWords } from './wording/conversation.js';
import { noteText } from './wording/notes.js';
import { resultWords } from './wording/result.js';
import { titleOf } from './work-fields.js';

/** A card without its buttons. */
export type Face = Pick<Card, 'tone' | 'title' | 'summary' | 'blocks'>;

export function cardOf(reply: Reply): Card {
  const face = faceOf(reply);
  const blocks = [
    ...face.blocks.filter((block) => block.kind !== 'notes' || block.notes.length > 0),
    ...controlsOf(reply),
  ];
  return { ...face, blocks, language: reply.language, restricted: reply.restricted ?? false };
}

function faceOf(reply: Reply): Face {
  const { content, language } = reply;
  const words = conversationWords[language];
  const lead = (suggestions: readonly string[]): Block[] =>
    suggestions.length > 0 ? [{ kind: 'text', text: words.tryThese }] : [];
  switch (content.kind) {
    case 'answer':
      return answerFace(content, reply);
    case 'file':
      return answerFace(content.answer, reply);
    case 'explanation':
      return explanationFace(content, reply);
    case 'double_check':
      return doubleCheckFace(content, reply);
    case 'analysis':
      return analysisFace(content, reply);
    case 'report':
      return analysisFace(content.findings, reply);
    case 'definition':
      return definitionFace(content.definition, language);
    case 'sql': {
      const notes = content.findings.map((finding) => noteText({ kind: 'finding', finding }, language));
      return saying(
        'answer',
        titleOf(content.work, language),
        { kind: 'code', code: content.work.sql },
        { kind: 'notes', notes },
      );
    }
    case 'upload':
      return { tone: 'answer', ...uploadBlocks(content.imported, language) };
    case 'schedules':
      return schedulesFace(content, language);
    case 'hand_off':
      return handOffFace(content, language);
    case 'approval':
      return approvalFace(content, reply);
    case 'failure':
      return failureFace(content, reply, lead(content.suggestions ?? []));
    case 'clarify':
      if (content.lacks) return saying('question', words.whichPeriod);
      return saying('question', content.by === 'model' ? content.text : words.whichMeaning(content.text));
    case 'chat':
      return saying('plain', content.text || words.help, {
        kind: 'notes',
        notes: content.cited.map((source) => resultWords[language].pair(answerWords[language].knowledge, source)),
      });
    case 'small_talk':
      return saying('plain', words.smallTalk[content.topic]);
    case 'help':
      return saying(
        'plain',
        [content.about, words.help, content.tables.length > 0 && words.tables(content.tables)]
          .filter(Boolean)
          .join('\n'),
        { kind: 'notes', notes: [words.commands] },
        ...lead(content.suggestions),
      );
    case 'needs_model':
      return saying(
        'warning',
        words.needsModel,
        { kind: 'notes', notes: remarksOn(reply) },
        ...lead(content.suggestions),
      );
    case 'progress':
      return typeof content.stage === 'string'
        ? saying('progress', words.stages[content.stage])
        : { tone: 'progress', title: content.stage.question || undefined, ...summaryBlocks(content.stage, language) };
    case 'sign_in':
      return saying('plain', words.signIn.text, { kind: 'link', label: words.signIn.label, url: content.url });
    case 'notice':
      return saying(
        content.topic === 'pick_agent' ? 'question' : 'plain',
        words.notices[content.topic](content.subject),
      );
    default:
      return factsFace(content, reply);
  }
}

function saying(tone: Card['tone'], text: string, ...more: Block[]): Face {
  return { tone, summary: text, blocks: [{ kind: 'text', text }, ...more] };
}
