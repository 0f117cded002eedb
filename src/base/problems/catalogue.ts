import { accessProblems } from './access.js';
import { analysisProblems } from './analysis.js';
import { configProblems } from './config.js';
import { conversationProblems } from './conversation.js';
import { datasourceProblems } from './datasource.js';
import { fileProblems } from './file.js';
import { guardProblems } from './guard.js';
import { knowledgeProblems } from './knowledge.js';
import { llmProblems } from './llm.js';
import { metricProblems } from './metric.js';
import { scheduleProblems } from './schedule.js';
import { semanticModelProblems } from './semantic-model.js';
import { sequenceProblems } from './sequence.js';
import { sqlProblems } from './sql.js';
import { terminalProblems } from './terminal.js';
import { yamlProblems } from './yaml.js';

/** Every cause of failure, with its category and its English sentence. */
export const problemCatalogue = {
  ...sqlProblems,
  ...guardProblems,
  ...datasourceProblems,
  ...fileProblems,
  ...metricProblems,
  ...sequenceProblems,
  ...semanticModelProblems,
  ...accessProblems,
  ...llmProblems,
  ...analysisProblems,
  ...conversationProblems,
  ...scheduleProblems,
  ...knowledgeProblems,
  ...yamlProblems,
  ...configProblems,
  ...terminalProblems,
};
