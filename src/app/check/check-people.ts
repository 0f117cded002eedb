import { readGroupRoster } from '../../access/people/roster.js';
import { UsageError } from '../../base/problem.js';
import { okItem, runSetupCheck, type SetupCheckContext, type SetupCheckItem } from './check-item.js';

export async function checkGroupRoster(
  name: string,
  { workspace, locate }: SetupCheckContext,
): Promise<SetupCheckItem[]> {
  const { groups, datasources } = workspace.config();
  const from = groups[name]?.from;
  if (!from || !Object.hasOwn(datasources, from.datasource)) return [];
  return runSetupCheck(['groups', name, 'from'], locate, async () => {
    const { size } = await readGroupRoster(await workspace.datasource(from.datasource), from.sql);
    return [okItem(`Group ${name}: ${size} ${size === 1 ? 'person' : 'people'}`)];
  });
}

export async function checkApprovers(agent: string, checkContext: SetupCheckContext): Promise<SetupCheckItem[]> {
  const approvers = checkContext.workspace.config().agents[agent]?.approval.approvers ?? [];
  const items = approvers.map((approver, index) =>
    runSetupCheck(['agents', agent, 'approval', 'approvers', index], checkContext.locate, async () => [
      await checkApproverReachable(approver, checkContext),
    ]),
  );
  return (await Promise.all(items)).flat();
}

async function checkApproverReachable(
  approver: string,
  { people, workspace, directories }: SetupCheckContext,
): Promise<SetupCheckItem> {
  const bots = [...(await directories)];
  const references = await people.expandGroups([approver]);
  if (references.length === 0) throw new UsageError('The group has no members. Add some under groups.');
  // With no bot, requests can only be decided in the playground.
  const roles =
    bots.length === 0 ? Object.values(workspace.config().playground.roles).map((email) => email.toLowerCase()) : [];
  const unreachable: string[] = [];
  for (const reference of references.filter((each) => !roles.includes(each))) {
    const found = await Promise.all(
      bots.map(([bot, directory]) => (directory ? people.resolveReference({ bot, directory }, reference) : [])),
    );
    if (found.flat().length === 0) unreachable.push(reference);
  }
  if (unreachable.length === 0) return okItem(`Approver ${approver} can be reached`);
  if (bots.some(([, directory]) => !directory))
    return { level: 'note', text: 'Approvers that cannot be looked up until every bot signs in', names: unreachable };
  const named =
    unreachable.length > 5
      ? `${unreachable.slice(0, 5).join(', ')} and ${unreachable.length - 5} more`
      : unreachable.join(', ');
  const hint =
    bots.length > 0
      ? 'Check the address or id, and that the app may see them.'
      : 'Add a bot, or list them under playground.roles.';
  throw new UsageError(`No bot can reach ${named}. ${hint}`);
}
