import type { MetricMethod } from '../../../src/semantic/compiler/metric-methods.js';
import { type Language, pickLabel } from '../../../src/text/language.js';
import { dayText } from './period.js';

export function metricMethodText(method: MetricMethod, language: Language): string {
  const localize = (en: string, zh: string): string => (language === 'en' ? en : zh);
  const name = `“${pickLabel(method.names, language)}”`;
  switch (method.kind) {
    case 'daily_average': {
      const { days, skipsEmpty } = method;
      const through = dayText(method.through, language);
      if (skipsEmpty)
        return localize(
          `${name} is the average of the days that have data, through ${through}`,
          `${name}是有数据的各天的平均值，截至${through}`,
        );
      const counted =
        days === undefined
          ? localize('the days', '各天')
          : localize(`${days} day${days === 1 ? '' : 's'}`, `${days}天`);
      return localize(
        `${name} is the average of ${counted} through ${through}; a day with no rows counts as 0`,
        `${name}是截至${through}的${counted}的平均值，没有记录的日子按0计`,
      );
    }
    case 'daily_level':
      return method.ofSnapshots
        ? localize(
            `${name} is the average of the days that have a snapshot; other days are left out`,
            `${name}是有快照的各天的平均值，没有快照的日子不计入`,
          )
        : localize(`${name} is the average of each day's closing value`, `${name}是每天日终值的平均值`);
    case 'open_on': {
      const day = dayText(method.day, language);
      return method.byBucket
        ? localize(
            `${name} counts what is open at the end of each period, the last being ${day}`,
            `${name}按各期期末仍未结束的记录统计，最后一期截至${day}`,
          )
        : localize(`${name} counts what is open on ${day}`, `${name}按${day}仍未结束的记录统计`);
    }
    case 'finer_table':
      return localize(
        `${name} is worked out from ${method.table} for this question`,
        `这里的${name}是按明细表 ${method.table} 计算的`,
      );
  }
}
