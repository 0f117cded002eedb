import { narrowBriefing } from '../prompt/group-material.js';
import { formatSchemaPrompt, toPromptJson } from '../prompt/schema-prompt.js';
import { passageSources, recallSources } from '../provenance/list-sources.js';
import { keepVisible } from '../provenance/provenance.js';
import { mayReadValuesForModel } from '../query/value-visibility.js';
import type { Look } from './look.js';
import type { LookHandler } from './look-handler.js';

const maxTables = 5;
const maxPassages = 6;
const nothingFound = 'Nothing was found.';

export const tablesLook: LookHandler<Extract<Look, { kind: 'tables' }>> = {
  isOffered: (_, { whole }) => !whole,
  async run({ about }, context, { group }) {
    const { agent, reader, contextTokens } = context;
    const values = mayReadValuesForModel(context);
    const recalled = await agent.catalog.recall(about, reader, { limit: maxTables, values, contextTokens });
    const found = group ? await narrowBriefing(recalled.varying, group, reader) : recalled.varying;
    return {
      text: formatSchemaPrompt(found, reader) || nothingFound,
      provenance: recallSources({ ...found, mentioned: [] }, reader),
    };
  },
};

export const knowledgeLook: LookHandler<Extract<Look, { kind: 'knowledge' }>> = {
  // Entries can be added in the console at any time, and the prefix must not change with them.
  isOffered: () => true,
  async run({ about }, { agent, identity }, { group }) {
    const found = await agent.getKnowledge(identity).recall(about, { limit: maxPassages });
    const passages = group ? await keepVisible(found, passageSources, group) : found;
    const lines = passages.map(({ source, text }) => `From ${toPromptJson(source)}: ${toPromptJson(text)}`);
    return {
      text: lines.join('\n') || nothingFound,
      provenance: passages.flatMap(passageSources),
      cited: passages.map(({ source }) => source),
    };
  },
};
