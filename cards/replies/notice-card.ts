import type { Notice, Reply } from '../../src/conversation/reply.js';
import type { Language } from '../../src/text/language.js';
import type { CardBlock, CardContent } from '../card.js';
import { fieldText } from '../render/plain-text.js';
import { approvalWords } from '../wording/approval.js';
import { auditLabel } from '../wording/audit.js';
import { conversationWords } from '../wording/conversation.js';
import { noteText } from '../wording/notes.js';
import { problemCauseText } from '../wording/problems/problem-text.js';
import { shownScheduleText } from '../wording/schedule.js';

export function whoamiOrStatusCardContent(
  content: Extract<Notice, { kind: 'whoami' | 'status' }>,
  { language }: Reply,
): CardContent {
  const { labels, userTypes, bindings, models } = conversationWords[language];
  const facts: Partial<Record<keyof typeof labels, string>> =
    content.kind === 'status'
      ? {
          agent: content.agent,
          datasource: content.datasource,
          binding: bindings[content.bound ? 'bound' : 'default'],
          model: models[content.hasModel ? 'on' : 'off'],
        }
      : {
          id: content.id,
          name: content.name,
          email: content.email,
          role: userTypes[content.outsider ? 'outsider' : content.admin ? 'admin' : 'member'],
          groups: content.groups.join(', '),
          memberOf: content.memberOf.join('\n'),
        };
  const fields = Object.entries(facts).flatMap(([key, text]) =>
    text ? [{ label: labels[key as keyof typeof labels], text }] : [],
  );
  const notes =
    content.kind === 'whoami' && content.uncertain ? [noteText({ kind: 'uncertain_identity' }, language)] : [];
  const summary = fields.map(fieldText).join(' · ');
  return {
    tone: 'plain',
    summary,
    blocks: [
      { kind: 'fields', fields },
      { kind: 'notes', notes },
    ],
  };
}

export function scheduleListCardContent(
  { schedules }: Extract<Notice, { kind: 'schedules' }>,
  language: Language,
): CardContent {
  const words = conversationWords[language].schedules;
  const lines = schedules.map(
    (each, index) =>
      `${index + 1}. ${shownScheduleText(each, language)}${each.undelivered ? ` ⚠ ${words.undelivered}` : ''}`,
  );
  const text = lines.join('\n') || words.none;
  return {
    tone: 'plain',
    title: lines.length > 0 ? words.some : undefined,
    summary: text,
    blocks: [{ kind: 'text', text }],
  };
}

export function handOffCardContent(
  { asker, question, outcome, error, detail, sql, steps, traceId }: Extract<Notice, { kind: 'hand_off' }>,
  language: Language,
): CardContent {
  const words = conversationWords[language];
  const blocks: CardBlock[] = [
    {
      kind: 'fields',
      fields: [
        { label: approvalWords[language].question, text: question },
        {
          label: auditLabel('outcome', outcome, language),
          text: (error && problemCauseText({ message: error, detail }, language)) || '—',
        },
      ],
    },
    ...(sql ? [{ kind: 'code', code: sql } as const] : []),
    {
      kind: 'notes',
      notes: [
        steps.map(({ step, ms }) => `${auditLabel('step', step, language)} ${ms} ms`).join(' → '),
        words.traceIdNote(traceId),
      ],
    },
  ];
  return { tone: 'warning', title: words.handOff(asker), summary: words.handOff(asker), blocks };
}
