import { findTableModel } from '../../semantic/model-lookup.js';
import { addDays } from '../../text/periods/days.js';
import type { Period } from '../../text/periods/period.js';
import { approvalHoldsBack } from '../query/value-visibility.js';
import type { StepContext } from '../step-context.js';

/** The database is asked about the likeliest tables only. For the others, what is already known is used. */
const maxTablesAsked = 3;

/** The last complete day of each table whose data ends before one of the periods does. `tables` are best first. */
export async function findLastCompleteDays(
  tables: readonly { readonly name: string }[],
  periods: readonly Period[],
  { agent, reader, calendar }: Pick<StepContext, 'agent' | 'reader' | 'calendar'>,
): Promise<string[]> {
  // A last complete day comes from stored values.
  if (periods.length === 0 || !agent.config.valuesToModel || approvalHoldsBack(agent)) return [];
  const { dataEnds } = agent;
  const timed = tables.flatMap(({ name }) => {
    const time = findTableModel(reader.model, name)?.time;
    return time?.table === name ? [time] : [];
  });
  const lines = await Promise.all(
    timed.map(async (time, index) => {
      const end = index < maxTablesAsked ? await dataEnds.find(time, { calendar }) : dataEnds.peek(time, { calendar });
      const until = end?.rowsUntil ?? end?.completeUntil;
      const isShort = until && !end?.outdated && periods.some((period) => until < (period.end ?? '9'));
      return isShort ? [`${time.table} ${addDays(until, -1)}`] : [];
    }),
  );
  return lines.flat();
}
