import type { DerivedProposal } from '../../../src/app/improve/propose.js';
import type { Language } from '../../../src/text/language.js';

const questions = (count: number): string => `${count} ${count === 1 ? 'question' : 'questions'}`;

const en = {
  words: 'Words that sent questions to the model',
  statements: 'Free SQL that keeps being written',
  unanswered: 'Unanswered questions',
  word: 'Word',
  asked: 'Asked',
  proposal: 'Proposal',
  wouldAnswer: 'Would answer',
  answers: questions,
  differs: (count: number) => `It would answer ${questions(count)} in another way than the model did.`,
  metricName: (name: string, metric: string) => `Add “${name}” as a name of the metric ${metric}`,
  dimensionName: (name: string, dimension: string) => `Add “${name}” as a name of the dimension ${dimension}`,
  valueName: (name: string, dimension: string, value: string) => `Add “${name}” as a name of ${value} in ${dimension}`,
  newMetric: (names: readonly string[]) => `Add the metric “${names.join('”, “')}”`,
  bases: {
    reading: 'The model read it this way.',
    sql: 'From the model’s SQL. Check the definition first.',
    spelling: 'A name is spelled much like it. Check that they mean the same.',
    chosen: 'Your choice.',
  } satisfies Record<DerivedProposal['basis'], string>,
  accept: 'Accept',
  means: 'It means',
  choose: 'Choose its meaning',
  count: 'Count',
  metric: 'Metric',
  dimension: 'Dimension',
  noMetric: 'No metric and name could be derived from it.',
  noName: 'No single name would answer it.',
  paste: 'YAML to add',
  readOnly: 'This agent’s semantic model cannot be changed here. Add a proposal’s YAML to its model file.',
  partial: (count: number) =>
    `Only the ${count} most frequent answered wordings and the ${count} most frequent unanswered ones were read, so the real numbers may be higher.`,
};

export const consoleImproveWords: Record<Language, typeof en> = {
  en,
  'zh-CN': {
    words: '导致问题交给模型的词',
    statements: '模型反复编写的 SQL',
    unanswered: '没答上来的问题',
    word: '词',
    asked: '提问次数',
    proposal: '建议',
    wouldAnswer: '可直接回答',
    answers: (count) => `${count} 次提问`,
    differs: (count) => `另有 ${count} 次提问的答案会与模型的不同。`,
    metricName: (name, metric) => `把“${name}”加为指标“${metric}”的名称`,
    dimensionName: (name, dimension) => `把“${name}”加为维度“${dimension}”的名称`,
    valueName: (name, dimension, value) => `把“${name}”加为“${dimension}”中“${value}”的名称`,
    newMetric: (names) => `新增指标“${names.join('”“')}”`,
    bases: {
      reading: '模型就是这样理解的。',
      sql: '来自模型编写的 SQL，请先核对口径。',
      spelling: '有一个写法相近的名称，请确认意思相同。',
      chosen: '这是你选择的含义。',
    },
    accept: '采纳',
    means: '含义',
    choose: '选择它的含义',
    count: '试算',
    metric: '指标',
    dimension: '维度',
    noMetric: '无法从中得出指标及其名称。',
    noName: '只添加一个名称还无法回答。',
    paste: '要添加的 YAML',
    readOnly: '这个智能体的语义模型不能在这里修改。请把建议里的 YAML 加到它的模型文件中。',
    partial: (count) => `已回答和未回答的问法各只读取了最常见的 ${count} 种，实际数字可能更高。`,
  },
};
