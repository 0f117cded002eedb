import type { Grain } from '../../text/periods/period.js';

const chineseUnits: Readonly<Record<Grain, string>> = {
  day: '日',
  week: '周',
  month: '月',
  quarter: '季度',
  year: '年',
};

/** The names of a result column, in both languages: "day 7 retention". */
export function retentionNames(unit: Grain, offset: number): string[] {
  return [`${unit} ${offset} retention`, `${offset === 1 ? '次' : `第${offset}`}${chineseUnits[unit]}留存率`];
}
