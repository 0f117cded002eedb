import { type Action, actionValue, type Reply } from '../src/conversation/reply.js';
import type { Block, Button, Menu } from './card.js';
import { actionWords } from './wording/actions.js';
import { resultWords } from './wording/result.js';
import { recurrenceText } from './wording/schedule.js';

/** Actions that lead to another question stand in a row of their own, above those that work on the card. */
const leading: readonly Action['kind'][] = ['ask', 'follow_up', 'widen', 'why', 'reply', 'bind', 'share'];

/** A reply's actions as rows of buttons and menus, and a text field if one of them takes text. */
export function controlsOf(reply: Reply): Block[] {
  const words = actionWords[reply.language];
  const rows: (Button | Menu)[][] = [[], []];
  const menus = new Map<string, Pick<Button, 'label' | 'value'>[]>();
  const inputs: Block[] = [];

  for (const [index, action] of reply.actions.entries()) {
    const option = { label: labelOf(action, reply), value: actionValue(reply, index) };
    const button: Button = { kind: 'button', ...option, style: styleOf(action) };
    const row = rows[leading.includes(action.kind) ? 0 : 1];
    if (action.kind === 'chart' || action.kind === 'export' || action.kind === 'report' || action.kind === 'schedule') {
      const options = menus.get(action.kind) ?? [];
      if (options.length === 0) row?.push({ kind: 'menu', label: words[action.kind], options });
      menus.set(action.kind, options);
      options.push(option);
    } else if (action.kind === 'reply' && action.text === undefined)
      inputs.push({ kind: 'input', placeholder: words.ownWords, submit: button });
    else if (action.kind === 'decide' && action.verdict === 'changes')
      inputs.push({ kind: 'input', placeholder: words.whatChanges, submit: button });
    else if (action.kind === 'comment') inputs.push({ kind: 'input', placeholder: words.whatWasWrong, submit: button });
    else row?.push(button);
  }
  return [
    ...rows.filter((controls) => controls.length > 0).map((controls): Block => ({ kind: 'controls', controls })),
    ...inputs,
  ];
}

function labelOf(action: Action, { language }: Reply): string {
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
      return recurrenceText(action.recurrence, language);
    case 'unschedule':
      return words.unschedule(action.number);
    case 'export':
    case 'report':
      return words.formats[action.format];
    case 'rate':
      return action.good ? '👍' : '👎';
    case 'decide':
      return words.verdicts[action.verdict];
    case 'bind':
      return action.agent === action.datasource ? action.agent : `${action.agent} · ${action.datasource}`;
    default:
      return words.plain[action.kind];
  }
}

function styleOf(action: Action): Button['style'] {
  if (action.kind === 'share' || (action.kind === 'decide' && action.verdict === 'approved')) return 'primary';
  return action.kind === 'decide' && action.verdict === 'rejected' ? 'danger' : undefined;
}
