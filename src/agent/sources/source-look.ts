import { throwProblem } from '../../base/problem.js';
import type { Look } from '../looks/look.js';
import type { LookHandler } from '../looks/look-handler.js';
import { narrowBriefing } from '../prompt/group-material.js';
import { formatSchemaPrompt } from '../prompt/schema-prompt.js';
import { recallSources } from '../provenance/list-sources.js';
import { inOtherAgent, type Provenance } from '../provenance/provenance.js';
import { mayReadValuesForModel } from '../query/value-visibility.js';

const maxTables = 8;
/** The turn's own schema is in the prompt too. */
const shareOfContext = 1 / 3;

export const sourceLook: LookHandler<Extract<Look, { kind: 'source' }>> = {
  isOffered: ({ otherSources }) => otherSources.size > 0,
  names: ({ name }, { otherSources }) => (otherSources.has(name) ? [name] : []),
  async run({ name, about }, { otherSources, contextTokens }, { group }) {
    const source = otherSources.get(name) ?? throwProblem('look_name_unknown');
    const { agent, reader } = source;
    const recalled = await agent.catalog.recall(about, reader, {
      limit: maxTables,
      values: mayReadValuesForModel(source),
      contextTokens: Math.floor(contextTokens * shareOfContext),
    });
    const readers = group && { ...group, maySee: (sources: Provenance) => group.maySee(inOtherAgent(name, sources)) };
    const found = readers ? await narrowBriefing(recalled, readers, reader) : recalled;
    const rule = reader.allowsFreeSql ? `Its SQL is ${reader.dialect.name}.` : 'It takes only metric queries.';
    return {
      text: [rule, agent.config.instructions, formatSchemaPrompt(found, reader)].filter(Boolean).join('\n'),
      provenance: inOtherAgent(name, recallSources({ ...found, mentioned: [] }, reader)),
    };
  },
};
