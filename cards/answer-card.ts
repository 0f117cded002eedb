import type { Answer, Outcome } from '../src/agent/outcome.js';
import type { Reply } from '../src/conversation/reply.js';
import { type Language, labelIn } from '../src/language.js';
import { isEmpty } from '../src/results/checks/explain-empty.js';
import { rowsPast } from '../src/schedules/watching.js';
import type { Block, Field } from './card.js';
import type { Face } from './reply-card.js';
import { resultBlocks } from './result-blocks.js';
import { importNoteTexts } from './upload-blocks.js';
import { answerWords } from './wording/answer.js';
import { conversationWords } from './wording/conversation.js';
import { noteText } from './wording/notes.js';
import { resultWords } from './wording/result.js';
import { scheduleText } from './wording/schedule.js';
import { boundsOf, datesOf, titleOf } from './work-fields.js';

export function answerFace(answer: Answer, reply: Reply): Face {
  const { language, schedule } = reply;
  const words = answerWords[language];
  // As a headline, this zero would be read as the company's.
  const unseen = isEmpty(answer.result) && answer.notes.some(({ kind }) => kind === 'limited_rows');
  const { blocks, summary } = unseen
    ? { blocks: [{ kind: 'text', text: words.noneOfYours } as const], summary: words.noneOfYours }
    : resultBlocks(answer.result, { ...answer.coverage, chart: answer.chart, language });
  const past = schedule?.threshold && !schedule.fired && rowsPast(answer.result, schedule.threshold).length > 0;
  const notes = [
    ...notesOf(answer, language),
    ...remarksOn(reply),
    ...(past ? [conversationWords[language].schedules.alreadyPast] : []),
  ];
  const alert = schedule?.fired && schedule.threshold ? `${conversationWords[language].schedules.alert} · ` : '';
  const fold: Block = { kind: 'fold', title: words.how, fields: howOf(answer, language), code: answer.sql };
  return {
    tone: alert ? 'warning' : 'answer',
    title: alert + titleOf(answer, language),
    summary: alert + summary,
    blocks: [...blocks, { kind: 'notes', notes }, fold],
  };
}

/** The model's checked words, if there are any, above how the number was made. */
export function explanationFace(
  { answer, text }: Extract<Outcome, { kind: 'explanation' }>,
  { language }: Reply,
): Face {
  const { summary } = resultBlocks(answer.result, { ...answer.coverage, chart: 'table', language });
  const blocks: Block[] = [
    { kind: 'text', text: text || summary },
    { kind: 'fields', fields: howOf(answer, language) },
    { kind: 'notes', notes: notesOf(answer, language) },
  ];
  return { tone: 'answer', title: titleOf(answer, language), summary, blocks };
}

export function doubleCheckFace(
  { agrees, first, second }: Extract<Outcome, { kind: 'double_check' }>,
  { language }: Reply,
): Face {
  const words = answerWords[language];
  const summary = agrees ? words.agrees : words.differs;
  const side = (answer: Answer, title: string): Block[] => {
    const shown = resultBlocks(answer.result, { ...answer.coverage, chart: 'table', language });
    const fold: Block = { kind: 'fold', title, fields: howOf(answer, language), code: answer.sql };
    return agrees
      ? [fold]
      : [
          { kind: 'fields', fields: [{ label: title, text: shown.summary }] },
          ...shown.blocks.filter(({ kind }) => kind === 'table'),
          fold,
        ];
  };
  const blocks: Block[] = [
    { kind: 'text', text: summary },
    ...side(first, words.firstQuery),
    ...side(second, words.secondQuery),
    { kind: 'notes', notes: notesOf(second, language) },
  ];
  return { tone: agrees ? 'answer' : 'warning', title: titleOf(first, language), summary, blocks };
}

/** How an answer's file was read, and what has been done with the answer: shared, rated, put on a schedule. */
export function remarksOn({ language, by, rated, schedule, importNotes = [] }: Reply): string[] {
  const words = answerWords[language];
  const { schedules } = conversationWords[language];
  const lead = schedule?.fired
    ? schedule.threshold
      ? schedules.alert
      : schedules.sent
    : schedule?.threshold
      ? schedules.alertSet
      : schedules.set;
  return [
    ...importNoteTexts(importNotes, language),
    by && words.sharedBy(by),
    rated && words.rated,
    schedule && resultWords[language].pair(lead, scheduleText(schedule, language)),
  ].filter((remark) => typeof remark === 'string');
}

export function notesOf({ notes }: Pick<Answer, 'notes'>, language: Language): string[] {
  return [...new Set(notes.map((note) => noteText(note, language)))];
}

function howOf(answer: Answer, language: Language): Field[] {
  const { query, route, definitions, comparedWith } = answer;
  const words = answerWords[language];
  const source =
    query.kind === 'sql'
      ? words.sources[query.author]
      : route === 'direct'
        ? words.sources.metric
        : words.pickedByModel;
  return [
    { label: words.source, text: source },
    ...definitions.map(({ names, description, sql }) => ({
      label: labelIn(names, language),
      text: description ? `${description.replace(/[.。]$/, '')}: ${sql}` : sql,
    })),
    ...boundsOf(answer, language),
    ...(answer.cited.length > 0 ? [{ label: words.knowledge, text: words.list(answer.cited) }] : []),
    ...(comparedWith ? [{ label: words.comparedWith, text: datesOf(comparedWith) }] : []),
  ];
}
