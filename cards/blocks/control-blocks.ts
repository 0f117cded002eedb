import { encodeActionValue, type Reply, type ReplyAction } from '../../src/conversation/reply.js';
import type { CardBlock, CardButton, CardMenu } from '../card.js';
import { actionWords } from '../wording/actions.js';
import { resultWords } from '../wording/result.js';
import { recurrenceText } from '../wording/schedule.js';

/** Actions that lead to another question go in the first row. Actions on the card itself go in the second. */
const firstRowActions: readonly ReplyAction['kind'][] = [
  'ask',
  'ask_agent',
  'follow_up',
  'widen',
  'why',
  'reply',
  'bind',
  'share',
];

/** A reply's actions as rows of buttons and menus, and a text field if one of them takes text. */
export function controlBlocks(reply: Reply): CardBlock[] {
  const words = actionWords[reply.language];
  const rows: (CardButton | CardMenu)[][] = [[], []];
  const menus = new Map<string, Pick<CardButton, 'label' | 'value'>[]>();
  const inputs: CardBlock[] = [];
  const offers: CardBlock[] = [];

  for (const [index, action] of reply.actions.entries()) {
    const option = { label: actionLabel(action, reply), value: encodeActionValue(reply, index) };
    const button: CardButton = { kind: 'button', ...option, style: buttonStyle(action) };
    const row = rows[firstRowActions.includes(action.kind) ? 0 : 1];
    const offer = offerText(action, reply);
    if (offer)
      offers.push({ kind: 'text', text: offer }, { kind: 'controls', controls: [{ ...button, style: 'primary' }] });
    else if (
      action.kind === 'chart' ||
      action.kind === 'export' ||
      action.kind === 'report' ||
      action.kind === 'schedule'
    ) {
      const options = menus.get(action.kind) ?? [];
      if (options.length === 0) row?.push({ kind: 'menu', label: words[action.kind], options });
      menus.set(action.kind, options);
      options.push(option);
    } else if (action.kind === 'reply' && action.text === undefined)
      inputs.push({ kind: 'input', placeholder: words.replyPlaceholder, submit: button });
    else if (action.kind === 'decide' && action.verdict === 'changes')
      inputs.push({ kind: 'input', placeholder: words.changesPlaceholder, submit: button });
    else if (action.kind === 'comment')
      inputs.push({ kind: 'input', placeholder: words.commentPlaceholder, submit: button });
    else row?.push(button);
  }
  const isRefused = reply.unconfirmed && !reply.pending && !reply.actions.some(({ kind }) => kind === 'schedule');
  return [
    ...(isRefused ? [{ kind: 'text', text: words.nothingScheduled } as const] : []),
    ...offers,
    ...rows.filter((controls) => controls.length > 0).map((controls): CardBlock => ({ kind: 'controls', controls })),
    ...inputs,
  ];
}

/** The question that a button answers, if it stands apart from the others. */
function offerText(action: ReplyAction, { language, unconfirmed }: Reply): string | undefined {
  const words = actionWords[language];
  if (action.kind === 'remember') return words.offerHabit(action.preference.text);
  if (action.kind !== 'schedule' || !unconfirmed) return undefined;
  return words.offerSchedule(recurrenceText(action.recurrence, language));
}

function actionLabel(action: ReplyAction, { language, unconfirmed }: Reply): string {
  const words = actionWords[language];
  switch (action.kind) {
    case 'ask':
    case 'reply':
      return action.text ?? words.send;
    case 'follow_up':
      return action.label;
    case 'chart':
      return resultWords[language].charts[action.chart];
    case 'schedule':
      return unconfirmed ? words.confirmSchedule : recurrenceText(action.recurrence, language);
    case 'unschedule':
      return words.unschedule(action.number);
    case 'export':
    case 'report':
      return words.formats[action.format];
    case 'rate':
      return action.good ? '👍' : '👎';
    case 'decide':
      return words.verdicts[action.verdict];
    case 'ask_agent':
      return action.agent;
    case 'bind':
      return action.agent === action.datasource ? action.agent : `${action.agent} · ${action.datasource}`;
    default:
      return words.byKind[action.kind];
  }
}

function buttonStyle(action: ReplyAction): CardButton['style'] {
  if (action.kind === 'share' || (action.kind === 'decide' && action.verdict === 'approved')) return 'primary';
  return action.kind === 'decide' && action.verdict === 'rejected' ? 'danger' : undefined;
}
