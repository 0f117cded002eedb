import { Problem } from '../../base/problem.js';
import { foldWidth } from '../../text/fold.js';
import { englishDay, smallNumber } from './read-days.js';
import { type RecurrencePhrase, readRecurrence } from './read-recurrence.js';
import { englishClock } from './read-time-of-day.js';
import { readTimeZone } from './read-time-zone.js';
import type { Recurrence } from './recurrence.js';

type FoundRecurrence = RecurrencePhrase & { readonly start: number; readonly end: number };

/** With no "every", as in "send it daily at 9". After a metric's name, the same words may be about the data. */
const withoutEvery =
  '(?<=^|\\b(?:me|us|this|it|that) )(?:daily|everyday|weekly on \\w+|(?:on )?\\w+(?:days|ends))(?= at (?:\\d|noon))';
/** Where a recurrence may begin. */
const startPattern = new RegExp(
  [
    '\\b(?:every|each|hourly|monthly on)\\b|每',
    '\\bon the(?= .{1,40} of (?:every|each) month)',
    '\\bat(?= (?:noon|midnight|(?:[01]?\\d|2[0-3])(?!\\d)).{0,30} (?:every|each)\\b)',
    withoutEvery,
    `^${englishDay}(?=(?: to |-)${englishDay} at .*\\b(?:send|post)\\b)`,
    '^(?:工作日|周.[到至]周?.)(?=.{1,6}[点:].*(?:发[我给送到]|推送))',
  ].join('|'),
  'gi',
);
const sendWordsPattern =
  /\b(?:(?:can|could|would) you )?(?:please )?(?:(?:send|post|give|show|tell)\b(?: (?:me|us)\b)?|schedule\b(?: to\b)?|remind me\b)|(?:请|帮我)?(?:给我|在群里)?把?(?:定时|自动)?(?:发送|推送|播报|发(?![货票布放生行现]))(?:给我|到群里|一下|一次|一份|我)*|(?:请|帮我)?把|告诉我|提醒我|(?:给我们?|到群里)[吧。.!]*$/i;
/**
 * Words that clearly ask for sending. "Show" is not one: "show revenue every month" asks for a time grain.
 * A bare 发 is one only with a receiver, or with a report as its object.
 */
const explicitSendPattern =
  /\b(?:send|post|schedule)\b|发送|推送|播报|定时|发给我|给我发|发到群|发我|发(?![货票布放生行现])(?:.{1,60}(?:给我|到群里)|[^了过多几]{0,20}(?:[日早周月]报|概览)[吧。.!]*$)/i;
const fillerPattern =
  /^(?:(?:hi|hey|ok|okay|great|now|also|please|thanks|thank you|i(?: want| need| would like|['’]d like)(?: you)? to|(?:set up|create) an?|from now on|here|(?:to|in) (?:this|the) (?:chat|group|channel)|to (?:me|us)|请|好的?|麻烦你?|帮我|能不能|可以|以后|都|准时|谢谢|[吧吗])[ ,]*)*$/i;
const lastAnswerPattern = /^(?:this|it|that|这个)$/i;
/** Repeats that a schedule cannot hold, such as "every other week". */
const otherRepeatPattern = new RegExp(
  `\\bevery (?:(?:other|second|third|first|last|half|two|three|four|few|\\d+\\w*) (?:minute|hour|day|week|month|${englishDay})|quarter|year|night)|\\b(?:biweekly|fortnightly|twice a)\\b|每隔|隔周|每(?:${smallNumber}|半)个?(?:分钟|小时|[天周月])`,
  'i',
);
/** Words that go on from the recurrence where no verb marks its end, as in "every day at 9 except Sundays". */
const continuationPattern =
  /^(?:and|or|but|except|excluding|unless|only|from|through|to|in|on|at|for \d+|utc|gmt|[a-z][sd]t|a[ecw][sd]t|\w+(?: \w+)?(?<!all) time)\b.*|^[-+(和或除].*|^.{2,5}时间$/i;
/** After the question, a time may be meant for its data or for the sending. */
const trailingTimePattern = new RegExp(`\\b(?:${englishClock})$`, 'i');

/**
 * A recurrence in a message and the question that is left, which is empty when it is about the last answer. The question
 * must be in one piece: any other words may limit the recurrence, so they are asked about. Words inside it are judged
 * once the matcher has read it (`confirm-schedule.ts`).
 */
export function parseRecurrence(message: string): { recurrence: Recurrence; question: string } | undefined {
  const text = foldWidth(message).trim();
  const found = findRecurrence(text);
  const asksToSend = explicitSendPattern.test(text);
  if (!found) {
    const repeat = asksToSend ? otherRepeatPattern.exec(text) : null;
    if (repeat) throw new Problem('recurrence_unclear', { text: repeat[0] });
    return undefined;
  }
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)];
  const pieces = [before, after].flatMap(splitAtSendWords);
  // "Orders every Monday" is a question about Mondays.
  if (!found.hasClockTime && !asksToSend && (pieces.length > 0 || found.plain)) return undefined;
  const [question = '', ...others] = pieces;
  // In "revenue yesterday, send it every day at 9", the pronoun is the question again.
  const extra = others.filter((piece) => !lastAnswerPattern.test(piece));
  const followsDirectly = after.replace(/^[\s,]+/, '').startsWith(question);
  const unread =
    (extra.length > 0 ? (followsDirectly ? question : extra.at(-1)) : undefined) ??
    (followsDirectly ? continuationPattern.exec(question)?.[0] : undefined) ??
    (trailingTimePattern.exec(question) ?? otherRepeatPattern.exec(question))?.[0] ??
    findTrailingZone(question);
  if (unread || !found.recurrence)
    throw new Problem('recurrence_unclear', { text: unread ?? text.slice(found.start, found.end) });
  return { recurrence: found.recurrence, question: lastAnswerPattern.test(question) ? '' : question };
}

/** After the question, a zone may be meant for its period or for the sending. */
function findTrailingZone(question: string): string | undefined {
  if (!/(?:time|时间|utc)\)?$/i.test(question)) return undefined;
  return [...question.matchAll(/\b\w|\p{Script=Han}/gu)]
    .map(({ index }) => question.slice(index))
    .find((text) => readTimeZone({ text, position: 0 }));
}

/** The question may have such words too, as in 每周一9点发送上周每天的销售额, so the surest phrase is taken. */
function findRecurrence(text: string): FoundRecurrence | undefined {
  const weight = ({ hasClockTime, plain }: RecurrencePhrase): number => (hasClockTime ? 2 : 0) + (plain ? 0 : 1);
  const phrases: FoundRecurrence[] = [];
  let end = 0;
  for (const { index: start } of text.matchAll(startPattern)) {
    if (start < end) continue;
    const reader = { text, position: start };
    const phrase = readRecurrence(reader);
    if (!phrase) continue;
    end = reader.position;
    phrases.push({ ...phrase, start, end });
  }
  return phrases.sort((a, b) => weight(b) - weight(a))[0];
}

/** The words before the first verb of sending, and those after it. Words that say nothing are left out. */
function splitAtSendWords(text: string): string[] {
  const verb = sendWordsPattern.exec(text);
  const sides = verb ? [text.slice(0, verb.index), text.slice(verb.index + verb[0].length)] : [text];
  return sides
    .map((side) => side.replace(new RegExp(sendWordsPattern, 'gi'), ' '))
    .map((side) => side.replace(/^[\s,:;.!?。的]+|[\s,:;.!?。]{1,9}$/g, ''))
    .filter((side) => !fillerPattern.test(side));
}
