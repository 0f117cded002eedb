import type { LookKind, LookSubject } from '../../src/agent/looks/look.js';
import type { Language } from '../../src/text/language.js';

interface LookWords {
  /** `names` is empty if none is known. */
  readonly subjects: Record<LookKind, (names: string) => string>;
  readonly separator: string;
  sentence(subjects: string): string;
}

const lookWords: Record<Language, LookWords> = {
  en: {
    subjects: {
      values: (names) => (names ? `the values of ${names}` : 'stored values'),
      rows: (names) => (names ? `a few rows of ${names}` : 'a few rows'),
      tables: () => 'more tables',
      knowledge: () => 'the documents',
      source: (names) => (names ? `the tables of ${names}` : 'another source'),
      tool: (names) => names || 'an outside tool',
    },
    separator: ', ',
    sentence: (subjects) => `Looking at ${subjects}…`,
  },
  'zh-CN': {
    subjects: {
      values: (names) => (names ? `${names} 的取值` : '字段取值'),
      rows: (names) => (names ? `${names} 的几行数据` : '几行数据'),
      tables: () => '更多的表',
      knowledge: () => '知识库',
      source: (names) => (names ? `${names} 的表` : '其他数据来源'),
      tool: (names) => names || '外部工具',
    },
    separator: '、',
    sentence: (subjects) => `正在查看：${subjects}…`,
  },
};

export function describeLooks(looks: readonly LookSubject[], language: Language): string {
  const { subjects, separator, sentence } = lookWords[language];
  return sentence([...new Set(looks.map(({ kind, names }) => subjects[kind](names.join(separator))))].join(separator));
}
