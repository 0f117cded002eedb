import { readRoster } from '../../access/roster.js';
import { Problem } from '../../problem.js';
import { attempt, type Bench, type Item, ok } from './item.js';

export async function groupItems(name: string, { workspace, locate }: Bench): Promise<Item[]> {
  const { groups, datasources } = workspace.config();
  const from = groups[name]?.from;
  if (!from || !Object.hasOwn(datasources, from.datasource)) return [];
  return attempt(['groups', name, 'from'], locate, async () => {
    const { size } = await readRoster(await workspace.datasource(from.datasource), from.sql);
    return [ok(`Group ${name}: ${size} ${size === 1 ? 'person' : 'people'}`)];
  });
}

export async function approverItems(agent: string, bench: Bench): Promise<Item[]> {
  const approvers = bench.workspace.config().agents[agent]?.approval.approvers ?? [];
  const items = approvers.map((approver, index) =>
    attempt(['agents', agent, 'approval', 'approvers', index], bench.locate, async () => [
      await reach(approver, bench),
    ]),
  );
  return (await Promise.all(items)).flat();
}

async function reach(approver: string, { people, workspace, directories }: Bench): Promise<Item> {
  const bots = [...(await directories)];
  const references = await people.expand([approver]);
  if (references.length === 0) throw new Problem('bad_request', 'The group has no members. Add some under groups.');
  // With no bot, requests can only be decided in the playground.
  const roles =
    bots.length === 0 ? Object.values(workspace.config().playground.roles).map((email) => email.toLowerCase()) : [];
  const lost: string[] = [];
  for (const reference of references.filter((each) => !roles.includes(each))) {
    const found = await Promise.all(
      bots.map(([bot, directory]) => (directory ? people.peopleIn({ bot, directory }, reference) : [])),
    );
    if (found.flat().length === 0) lost.push(reference);
  }
  if (lost.length === 0) return ok(`Approver ${approver} can be reached`);
  if (bots.some(([, directory]) => !directory))
    return { level: 'note', text: 'Approvers that cannot be looked up until every bot signs in', names: lost };
  const named = lost.length > 5 ? `${lost.slice(0, 5).join(', ')} and ${lost.length - 5} more` : lost.join(', ');
  const remedy =
    bots.length > 0
      ? 'Check the address or id, and that the app may see them.'
      : 'Add a bot, or list them under playground.roles.';
  throw new Problem('bad_request', `No bot can reach ${named}. ${remedy}`);
}
