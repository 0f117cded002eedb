import type { Language } from '../../src/text/language.js';

const en = {
  howComputed: 'How this was computed',
  source: 'Source',
  sources: {
    list: 'Rows of a table',
    metric: 'Defined metrics',
    example: 'A verified example',
    model: 'SQL written by the model',
    person: 'Your own SQL',
  },
  pickedByModel: 'Defined metrics, picked by the model',
  builtIn: (queries: number) =>
    `A built-in analysis of defined metrics. ${queries > 1 ? `This is the first of its ${queries} queries; the full report has them all.` : ''}`.trim(),
  period: 'Period',
  allTime: 'All time',
  comparedWith: 'Compared with',
  filters: 'Filters',
  tables: 'Tables',
  knowledge: 'Knowledge',
  sharedBy: (name: string) => `Shared by ${name}`,
  rated: 'Thanks for the feedback',
  noAccessibleRows: 'None in the data that you have access to.',
  doubleCheckAgrees: 'Double-checked: a second query, written another way, gives the same result.',
  doubleCheckDiffers: 'Double-checked: a second query gives a different result. Treat both with care.',
  firstQuery: 'First query',
  secondQuery: 'Second query',
  firstRowsOnly: (rows: number) => `first ${rows} rows`,
  list: (items: readonly string[]) => items.join(', '),
};

export const answerWords: Record<Language, typeof en> = {
  en,
  'zh-CN': {
    howComputed: '计算方式',
    source: '来源',
    sources: {
      list: '表中的记录',
      metric: '已定义的指标',
      example: '已验证的示例',
      model: '大模型编写的 SQL',
      person: '你输入的 SQL',
    },
    pickedByModel: '已定义的指标，由大模型选取',
    builtIn: (queries) =>
      `基于已定义指标的内置分析。${queries > 1 ? `共 ${queries} 条查询，下面是第一条，完整报告里有全部。` : ''}`,
    period: '时间范围',
    allTime: '全部时间',
    comparedWith: '对比期',
    filters: '筛选条件',
    tables: '数据表',
    knowledge: '参考资料',
    sharedBy: (name) => `由 ${name} 分享`,
    rated: '感谢反馈',
    noAccessibleRows: '在你有权限查看的数据中没有相关记录。',
    doubleCheckAgrees: '已复核：换一种写法重新查询，结果一致。',
    doubleCheckDiffers: '已复核：换一种写法重新查询，结果不一致，请谨慎使用。',
    firstQuery: '第一次查询',
    secondQuery: '第二次查询',
    firstRowsOnly: (rows) => `前 ${rows} 行`,
    list: (items) => items.join('、'),
  },
};
