import { digest } from '../../base/digest.js';
import { withScheduleProvenance } from './format-2-schedules.js';
import {
  upgradeApproval,
  upgradeCard,
  upgradeEvent,
  upgradeHistory,
  upgradeOutboxItem,
  upgradeOutcome,
  upgradeSchedule,
  upgradeState,
} from './format-2-values.js';
import { editJsonText, type JsonEdit } from './json-edit.js';
import type { Migration, RowRewrite } from './migration.js';

/** Groups the agent's state, and gives stored names plain words. Audit records stay as they were written. */
export const format2: Migration = {
  statements: () => [
    'alter table outbox rename column letter to item',
    `update records set kind = 'employment' where kind = 'sighting'`,
    `update records set kind = 'agent-origin' where kind = 'agent-home'`,
  ],
  rewrites: [
    {
      table: 'turns',
      primaryKey: ['seq'],
      columns: ['bot', 'event', 'event_key', 'state', 'memory'],
      rewrite(row) {
        const event = JSON.parse(row.event as string);
        const upgraded = upgradeEvent(event);
        return {
          event: JSON.stringify(upgraded),
          ...(upgraded.key !== event.key && { event_key: digest(row.bot, upgraded.key) }),
          state: editJsonText(row.state, upgradeState),
          memory: editJsonText(row.memory, upgradeHistory),
        };
      },
    },
    { table: 'outbox', primaryKey: ['turn_id', 'position'], ...jsonColumn('item', upgradeOutboxItem) },
    {
      table: 'messages',
      primaryKey: ['bot', 'chat_id', 'message_id'],
      where: `card like '%regardless%'`,
      ...jsonColumn('card', upgradeCard),
    },
    { table: 'approvals', primaryKey: ['id'], ...jsonColumn('approval', upgradeApproval) },
    {
      table: 'records',
      primaryKey: ['kind', 'name'],
      where: `kind = 'schedule'`,
      columns: ['value'],
      // This reads turns, which are in format 2 by now.
      rewrite: async ({ value }, db) => ({
        value: JSON.stringify(await withScheduleProvenance(upgradeSchedule(JSON.parse(value as string)), db)),
      }),
    },
    {
      table: 'entries',
      primaryKey: ['name'],
      where: `(name like 'first:%' or name like 'analysis:%') and value like '%"least"%'`,
      ...jsonColumn('value', upgradeOutcome),
    },
  ],
};

function jsonColumn(column: string, edit: JsonEdit): Pick<RowRewrite, 'columns' | 'rewrite'> {
  return { columns: [column], rewrite: (row) => ({ [column]: editJsonText(row[column], edit) }) };
}
