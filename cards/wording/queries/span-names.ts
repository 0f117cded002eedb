/** The Chinese word for each grain, as in 按月记录. */
export const spanNames: Readonly<Record<string, string>> = {
  day: '天',
  week: '周',
  month: '月',
  quarter: '季度',
  year: '年',
};
