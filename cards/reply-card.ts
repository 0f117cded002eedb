import type { Failure } from '../src/agent/outcome.js';
import type { Notice, Reply } from '../src/conversation/reply.js';
import { answerFace, doubleCheckFace, explanationFace } from './answer-card.js';
import { approvalFace } from './approval-card.js';
import type { Block, Card } from './card.js';
import { controlsOf } from './controls.js';
import { conversationWords } from './wording/conversation.js';
import { noteText } from './wording/notes.js';
import { needsCause, problemText } from './wording/problems.js';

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
    case 'approval':
      return approvalFace(content, reply);
    case 'failure':
      return failureFace(content, reply, lead(content.suggestions ?? []));
    case 'clarify':
      return saying('question', content.by === 'model' ? content.text : words.whichMeaning(content.text));
    case 'chat':
      return saying('plain', content.text || words.smallTalk.greeting);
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
      return saying('warning', words.needsModel, ...lead(content.suggestions));
    case 'progress':
      return saying('progress', words.stages[content.stage]);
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

function failureFace(
  { code, message, contacts, uncertain }: Failure,
  { language, traceId }: Reply,
  more: Block[],
): Face {
  const words = conversationWords[language];
  const notes = [
    ...(uncertain ? [noteText({ kind: 'uncertain_identity' }, language)] : []),
    ...(contacts ? [words.ask(contacts)] : []),
    ...(code === 'internal' ? [words.trace(traceId)] : []),
  ];
  const text = [problemText(code, language), ...(needsCause(code) ? [message] : [])].join('\n');
  return saying(code === 'stopped' ? 'plain' : 'warning', text, { kind: 'notes', notes }, ...more);
}

function factsFace(content: Extract<Notice, { kind: 'whoami' | 'status' }>, { language }: Reply): Face {
  const { labels, standings, bindings, models } = conversationWords[language];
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
          standing: standings[content.outsider ? 'outsider' : content.admin ? 'admin' : 'member'],
          groups: content.groups.join(', '),
          memberOf: content.memberOf.join('\n'),
        };
  const fields = Object.entries(facts).flatMap(([key, text]) =>
    text ? [{ label: labels[key as keyof typeof labels], text }] : [],
  );
  const notes =
    content.kind === 'whoami' && content.uncertain ? [noteText({ kind: 'uncertain_identity' }, language)] : [];
  const summary = fields.map(({ label, text }) => `${label}: ${text}`).join(' · ');
  return {
    tone: 'plain',
    summary,
    blocks: [
      { kind: 'fields', fields },
      { kind: 'notes', notes },
    ],
  };
}
