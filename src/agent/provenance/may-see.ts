import type { Access } from '../../access/access.js';
import { isIncludedIn } from '../../access/grants/who.js';
import type { Identity } from '../../access/people/person.js';
import { digest } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem } from '../../base/problem.js';
import type { ModelExample } from '../../semantic/model.js';
import type { Schema } from '../../sql/schema.js';
import type { Agent } from '../agent.js';
import { mayUseAgent } from '../agent-config.js';
import { exampleKey } from './list-sources.js';
import type { PromptSource, Provenance } from './provenance.js';

const columnsByTable = memoize(({ tables }: Schema) => new Map(tables.map(({ name, columns }) => [name, columns])));

const exampleKeys = memoize((examples: readonly ModelExample[]) => new Set(examples.map(exampleKey)));

/** Whether each of the viewers may see every source, under the grants as they are now. */
export async function maySeeProvenance(
  viewers: readonly Identity[],
  provenance: Provenance,
  { agent, asker }: { agent: Agent; asker: Identity },
): Promise<boolean> {
  const onePerView = (people: readonly Identity[]): Identity[] => [
    ...new Map(people.map((person) => [agent.getAccess(person), person])).values(),
  ];
  const distinct = onePerView(viewers);
  const present = onePerView([asker, ...distinct]);
  for (const source of provenance) {
    if (source.kind === 'knowledge') {
      for (const viewer of viewers) if (!(await agent.canReadKnowledge(viewer, source.reference))) return false;
    } else if (source.kind === 'tool') {
      const server = agent.config.tools[source.server];
      if (!server || !viewers.every((viewer) => isIncludedIn(viewer, server.who))) return false;
    } else if (source.kind === 'agent') {
      const other = agent.otherSources?.get(source.agent);
      if (!other || !viewers.every((viewer) => mayUseAgent(viewer, other.config))) return false;
      if (source.source && !(await maySeeProvenance(viewers, [source.source], { agent: other, asker }))) return false;
    } else {
      for (const viewer of distinct) if (!(await maySeeData(viewer, source, agent, present))) return false;
    }
  }
  return true;
}

async function maySeeData(
  viewer: Identity,
  source: Exclude<PromptSource, { kind: 'knowledge' | 'tool' | 'agent' }>,
  agent: Agent,
  present: readonly Identity[],
): Promise<boolean> {
  const access = agent.getAccess(viewer);
  // The data may have been read by someone else, or under other grants. So find a person who gets the recorded data
  // today, and test that their grants would add nothing to the viewer's.
  const coversReader = (recorded: string, keyFor: (access: Access) => string | undefined): boolean =>
    keyFor(access) !== undefined &&
    present.some(
      (reader) =>
        keyFor(agent.getAccess(reader)) === recorded && keyFor(agent.getAccess(viewer, reader)) === keyFor(access),
    );
  switch (source.kind) {
    case 'table':
      return !isNameHidden(source, access, agent);
    // Only a reader's model leaves out the definitions that name hidden rows.
    case 'metric':
    case 'dimension':
    case 'term':
    case 'funnel':
    case 'retention':
      return !isNameHidden(source, await agent.getReader(viewer), agent);
    case 'example': {
      const isIn = ({ model }: Agent | Access): boolean => exampleKeys(model.examples).has(source.key);
      return isIn(agent) ? isIn(await agent.getReader(viewer)) : source.readWith === access.grantsKey;
    }
    case 'rows':
      if (source.table !== undefined && !columnsByTable(agent.schema).has(source.table))
        return source.readWith === access.grantsKey;
      // An approval to see personal data is given to one person.
      if (source.personal && agent.config.approval.when.includes('sensitive')) return false;
      return coversReader(source.key, ({ guard }) =>
        ignoreProblem(() => digest(guard(source.sql, source.authorship).text)),
      );
    case 'view':
      return coversReader(source.fingerprint, ({ fingerprint }) => fingerprint);
    case 'private':
    case 'unknown':
      return false;
  }
}

/** No grant can hide a name that the agent no longer has, so a dropped column does not make a schedule private. */
function isNameHidden(source: Extract<PromptSource, { name: string }>, access: Access, agent: Agent): boolean {
  if (source.kind === 'table') {
    const [all, visible] = [agent, access].map(({ schema }) => columnsByTable(schema).get(source.name));
    const isHidden = (name: string): boolean =>
      all?.some((column) => column.name === name)
        ? !visible?.some((column) => column.name === name && !(source.readWith && column.masked))
        : source.readWith !== undefined && source.readWith !== access.grantsKey;
    return (!!all && !visible) || source.columns.some(isHidden);
  }
  const isIn = ({ model }: Agent | Access): boolean =>
    source.kind === 'term'
      ? model.terms.some(({ names }) => names[0] === source.name)
      : source.kind === 'funnel' || source.kind === 'retention'
        ? (model.sequences ?? []).some(({ kind, name }) => kind === source.kind && name === source.name)
        : (source.kind === 'metric' ? model.metrics : model.dimensions).some(({ name }) => name === source.name);
  return isIn(agent) && !isIn(access);
}
