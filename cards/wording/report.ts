import type { Language } from '../../src/text/language.js';

export interface ReportWords {
  readonly report: string;
  readonly findings: string;
  readonly table: string;
  readonly item: string;
  readonly value: string;
  readonly charts: string;
  readonly recommendations: string;
  readonly notes: string;
  readonly steps: string;
  readonly noFindings: string;
  readonly noResults: string;
  readonly chartAlt: string;
  readonly chartFailed: string;
  readonly stepFailed: string;
  readonly stepUnfinished: string;
  readonly factCheckNote: string;
  withProposal(sentence: string): string;
  step(number: number): string;
  progress(done: number, count: number): string;
  missingStep(number: number, title: string): string;
  truncatedStep(number: number): string;
}

export const reportWords: Record<Language, ReportWords> = {
  en: {
    report: 'Analysis report',
    findings: 'Findings',
    table: 'Result',
    item: 'Item',
    value: 'Value',
    charts: 'Charts',
    recommendations: 'Recommendations',
    notes: 'Keep in mind',
    steps: 'Steps and their results',
    noFindings: 'Here is what each step gave.',
    noResults: 'No step gave a result.',
    chartAlt: 'Chart',
    chartFailed: 'A chart could not be drawn.',
    stepFailed: 'This step failed.',
    stepUnfinished: 'This step did not finish.',
    factCheckNote:
      'Each figure in the findings and recommendations was checked against the steps that its sentence links to, except goals that are marked as proposals.',
    withProposal: (sentence) => `${sentence} (The goal is a proposal.)`,
    step: (number) => `Step ${number}`,
    progress: (done, count) => `Analysing: ${done} of ${count} ${count === 1 ? 'step' : 'steps'} finished`,
    missingStep: (number, title) => `Step ${number} failed, so this is missing: ${title}`,
    truncatedStep: (number) => `Step ${number} had more rows than it could fetch, so its result is incomplete.`,
  },
  'zh-CN': {
    report: '分析报告',
    findings: '主要发现',
    table: '结果',
    item: '项目',
    value: '数值',
    charts: '图表',
    recommendations: '建议',
    notes: '阅读须知',
    steps: '分析步骤与结果',
    noFindings: '各步骤的结果如下。',
    noResults: '各步骤都没有得到结果。',
    chartAlt: '图表',
    chartFailed: '有一张图表未能生成。',
    stepFailed: '这一步执行失败。',
    stepUnfinished: '这一步没有执行完。',
    factCheckNote: '发现和建议中的每个数字，都已与句末所链接步骤的结果核对，标为建议值的目标除外。',
    withProposal: (sentence) => `${sentence}（目标值为建议值）`,
    step: (number) => `步骤 ${number}`,
    progress: (done, count) => `正在分析：共 ${count} 步，已完成 ${done} 步`,
    missingStep: (number, title) => `步骤 ${number} 执行失败，缺少这部分内容：${title}`,
    truncatedStep: (number) => `步骤 ${number} 的行数超过上限，结果不完整。`,
  },
};
