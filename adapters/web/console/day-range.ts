import { consoleActivityWords } from '../../../cards/wording/web/console-activity.js';
import { selectField } from './form-fields.js';
import type { Html } from './html.js';
import type { ConsolePageContext } from './page.js';

const dayRanges = [7, 30, 90];

export function selectedDays({ values }: ConsolePageContext): number {
  return dayRanges.find((days) => String(days) === values.days) ?? 30;
}

export function dayRangeField(context: ConsolePageContext): Html {
  const words = consoleActivityWords[context.language];
  return selectField(
    { ...context, values: { days: String(selectedDays(context)) } },
    { name: 'days', label: words.period },
    dayRanges.map((days) => [String(days), words.lastDays(days)] as const),
  );
}
