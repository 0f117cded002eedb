import { Document, visit } from 'yaml';
import type { GroupAttributes } from '../../access/grants/check-grants.js';
import type { Grant } from '../../access/grants/grant.js';
import { toYamlComment } from '../drafting/model-draft.js';

const heading = `The source's access rules as grants. They are NOT in force until you move them into the config:
\`access\` replaces the agent's own, and \`groups\` goes at the top level, with members and attributes filled in.
Cube shows only its members, so \`modelSql: false\` allows only the metrics and dimensions.`;

export function formatGrantsYaml(grants: readonly Grant[]): string {
  const isOpen = ({ who, rows, hide }: Grant): boolean => who === 'everyone' && !rows && !hide;
  const open = grants.filter(isOpen);
  const access = [
    ...open.slice(0, 1).map((grant) => ({ ...grant, tables: open.flatMap(({ tables }) => tables) })),
    ...grants.filter((grant) => !isOpen(grant)),
  ];
  const groups = Object.entries(requiredGroups(grants)).map(([name, attributes = []]) => [
    name,
    {
      members: [],
      attributes: attributes.length > 0 ? Object.fromEntries(attributes.map((each) => [each, []])) : undefined,
    },
  ]);
  const document = new Document({ access, groups: Object.fromEntries(groups) }, { aliasDuplicateObjects: false });
  document.commentBefore = toYamlComment(heading);
  visit(document, {
    Seq(_key, list) {
      list.flow = list !== document.get('access');
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** The groups that the grants need. An attribute in a rule for everyone has to come from some group too. */
export function requiredGroups(grants: readonly Grant[]): GroupAttributes {
  const groups = new Map<string, string[]>();
  for (const { who, rows } of grants) {
    const rules = Object.values(rows ?? {})
      .join(' ')
      .replace(/'(?:[^']|'')*'/g, '');
    const attributes = rules.match(/(?<=\s:)(?!user\.)\w+/g) ?? [];
    for (const name of [who].flat().filter((each) => each !== 'everyone' || attributes.length > 0)) {
      const group = name === 'everyone' ? 'people' : name;
      groups.set(group, [...new Set([...(groups.get(group) ?? []), ...attributes])]);
    }
  }
  return Object.fromEntries(groups);
}
