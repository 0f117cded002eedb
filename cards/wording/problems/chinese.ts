import type { problemCatalogue } from '../../../src/base/problems/catalogue.js';
import { accessChinese } from './access.js';
import { analysisChinese } from './analysis.js';
import type { ChineseWording } from './chinese-wording.js';
import { configChinese } from './config.js';
import { conversationChinese } from './conversation.js';
import { datasourceChinese } from './datasource.js';
import { fileChinese } from './file.js';
import { guardChinese } from './guard.js';
import { knowledgeChinese } from './knowledge.js';
import { llmChinese } from './llm.js';
import { metricChinese } from './metric.js';
import { scheduleChinese } from './schedule.js';
import { semanticModelChinese } from './semantic-model.js';
import { sequenceChinese } from './sequence.js';
import { sqlChinese } from './sql.js';
import { yamlChinese } from './yaml.js';

export const chineseProblems: ChineseWording<typeof problemCatalogue> = {
  ...sqlChinese,
  ...guardChinese,
  ...datasourceChinese,
  ...fileChinese,
  ...metricChinese,
  ...sequenceChinese,
  ...semanticModelChinese,
  ...accessChinese,
  ...llmChinese,
  ...analysisChinese,
  ...conversationChinese,
  ...scheduleChinese,
  ...knowledgeChinese,
  ...yamlChinese,
  ...configChinese,
};
