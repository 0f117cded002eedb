import type { Answer, TurnOutcome } from '../../src/agent/outcome.js';
import { memoize } from '../../src/base/memoize.js';
import { isEmptyResult } from '../../src/checks/diagnose-empty-result.js';
import type { Reply } from '../../src/conversation/reply.js';
import { rowsPastThreshold } from '../../src/conversation/schedules/scheduled-query.js';
import { isAlert } from '../../src/matcher/schedules/schedule-request.js';
import type { Result } from '../../src/sql/result.js';
import { type Language, pickLabel } from '../../src/text/language.js';
import { dateRangeText, queryRunTitle, queryScopeFields } from '../blocks/query-summary.js';
import { resultBlocks } from '../blocks/result-blocks.js';
import { importNoteTexts } from '../blocks/upload-blocks.js';
import type { CardBlock, CardContent, CardField } from '../card.js';
import { answerWords } from '../wording/answer.js';
import { conversationWords } from '../wording/conversation.js';
import { noteText } from '../wording/notes.js';
import { resultWords } from '../wording/result.js';
import { scheduleText, upcomingRunsText } from '../wording/schedule.js';

type AnswerResultBlocks = Readonly<Pick<CardContent, 'blocks' | 'summary'>>;

/** A chart is drawn before the rest of its card is known, and the card must then hold that same chart. */
const blocksByResult = memoize((_: Result) => new Map<string, AnswerResultBlocks>());

/** The part of an answer's card that is the same wherever it is sent. */
export function answerResultBlocks({ result, notes, coverage, chart }: Answer, language: Language): AnswerResultBlocks {
  // The user may see only some rows. A zero in the headline would be mistaken for the total of the whole company.
  if (isEmptyResult(result) && notes.some(({ kind }) => kind === 'limited_rows')) {
    const text = answerWords[language].noAccessibleRows;
    return { blocks: [{ kind: 'text', text }], summary: text };
  }
  const options = { ...coverage, chart, language };
  const [known, key] = [blocksByResult(result), JSON.stringify(options)];
  const built = known.get(key) ?? resultBlocks(result, options);
  known.set(key, built);
  return built;
}

export function answerCardContent(answer: Answer, reply: Reply): CardContent {
  const { language, schedule } = reply;
  const words = answerWords[language];
  const { blocks, summary } = answerResultBlocks(answer, language);
  const alreadyPastThreshold =
    schedule?.threshold &&
    !schedule.fired &&
    !answer.awaitsData &&
    rowsPastThreshold(answer.result, schedule.threshold).length > 0;
  const notes = [
    ...answerNoteTexts(answer, language),
    ...replyStatusNotes(reply),
    ...(alreadyPastThreshold ? [conversationWords[language].schedules.alreadyPast] : []),
  ];
  const alertPrefix = schedule?.fired && schedule.threshold ? `${conversationWords[language].schedules.alert} · ` : '';
  const collapsible: CardBlock = {
    kind: 'collapsible',
    title: words.howComputed,
    fields: calculationFields(answer, language),
    code: answer.sql,
  };
  return {
    tone: alertPrefix ? 'warning' : 'answer',
    title: alertPrefix + queryRunTitle(answer, language),
    summary: alertPrefix + summary,
    blocks: [...blocks, { kind: 'notes', notes }, collapsible],
  };
}

/** Shows the model's fact-checked explanation, if there is one, and below it how the number was calculated. */
export function explanationCardContent(
  { answer, text }: Extract<TurnOutcome, { kind: 'explanation' }>,
  { language }: Reply,
): CardContent {
  const { summary } = resultBlocks(answer.result, { ...answer.coverage, chart: 'table', language });
  const blocks: CardBlock[] = [
    { kind: 'text', text: text || summary },
    { kind: 'fields', fields: calculationFields(answer, language) },
    { kind: 'notes', notes: answerNoteTexts(answer, language) },
  ];
  return { tone: 'answer', title: queryRunTitle(answer, language), summary, blocks };
}

export function doubleCheckCardContent(
  { agrees, first, second }: Extract<TurnOutcome, { kind: 'double_check' }>,
  { language }: Reply,
): CardContent {
  const words = answerWords[language];
  const summary = agrees ? words.doubleCheckAgrees : words.doubleCheckDiffers;
  const queryBlocks = (answer: Answer, title: string): CardBlock[] => {
    const shown = resultBlocks(answer.result, { ...answer.coverage, chart: 'table', language });
    const collapsible: CardBlock = {
      kind: 'collapsible',
      title,
      fields: calculationFields(answer, language),
      code: answer.sql,
    };
    return agrees
      ? [collapsible]
      : [
          { kind: 'fields', fields: [{ label: title, text: shown.summary }] },
          ...shown.blocks.filter(({ kind }) => kind === 'table'),
          collapsible,
        ];
  };
  const blocks: CardBlock[] = [
    { kind: 'text', text: summary },
    ...queryBlocks(first, words.firstQuery),
    ...queryBlocks(second, words.secondQuery),
    { kind: 'notes', notes: answerNoteTexts(second, language) },
  ];
  return { tone: agrees ? 'answer' : 'warning', title: queryRunTitle(first, language), summary, blocks };
}

/** Notes on how the source file was imported, and on whether the answer was shared, rated or scheduled. */
export function replyStatusNotes({ language, by, rated, schedule, importNotes = [] }: Reply): string[] {
  const words = answerWords[language];
  const { schedules } = conversationWords[language];
  const scheduleLabel = schedule?.fired
    ? isAlert(schedule)
      ? schedules.alert
      : schedules.sent
    : schedule && isAlert(schedule)
      ? schedules.alertSet
      : schedules.set;
  return [
    ...importNoteTexts(importNotes, language),
    by && words.sharedBy(by),
    rated && words.rated,
    schedule && resultWords[language].labelValue(scheduleLabel, scheduleText(schedule, language)),
    schedule?.upcoming && upcomingRunsText(schedule.upcoming, language),
  ].filter((remark) => typeof remark === 'string');
}

export function answerNoteTexts({ notes }: Pick<Answer, 'notes'>, language: Language): string[] {
  return [...new Set(notes.map((note) => noteText(note, language)))];
}

function calculationFields(answer: Answer, language: Language): CardField[] {
  const { query, route, definitions, comparedWith } = answer;
  const words = answerWords[language];
  const compared = new Set(
    [comparedWith, ...answer.result.columns.map(({ derived }) => derived?.period)].flatMap((period) =>
      period ? dateRangeText(period) : [],
    ),
  );
  const source =
    query.kind === 'sql'
      ? words.sources[query.author]
      : route === 'direct'
        ? words.sources[query.kind === 'list' ? 'list' : 'metric']
        : words.pickedByModel;
  return [
    { label: words.source, text: source },
    ...definitions.map(({ names, description, sql }) => ({
      label: pickLabel(names, language),
      text: description ? `${description.replace(/[.。]$/, '')}: ${sql}` : sql,
    })),
    ...queryScopeFields(answer, language),
    ...(answer.cited.length > 0 ? [{ label: words.knowledge, text: words.list(answer.cited) }] : []),
    ...(compared.size > 0 ? [{ label: words.comparedWith, text: words.list([...compared]) }] : []),
  ];
}
