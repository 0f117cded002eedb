import { type Identity, isListedIn } from '../people/person.js';
import type { Grant } from './grant.js';

/** The values of each attribute that a grant's row rules name, in a fixed order. */
export type AttributeValues = Readonly<Record<string, readonly string[]>>;

export const personAttributes = ['user.email', 'user.id', 'user.name'];

/**
 * Returns one set of attribute values for each `who` entry that matches the person. A match through a group uses only
 * that group's attributes. A match through `everyone` or the person uses the attributes of all their groups.
 */
export function matchGrant(grant: Grant, attributes: readonly string[], identity: Identity): AttributeValues[] {
  return [grant.who].flat().flatMap((who): AttributeValues[] => {
    if (who !== 'everyone' && !isListedIn(identity, [who])) return [];
    const groupNames = Object.hasOwn(identity.groups, who) ? [who] : Object.keys(identity.groups);
    return [
      Object.fromEntries(
        attributes.map((attribute) => [attribute, getAttributeValues(attribute, identity, groupNames)]),
      ),
    ];
  });
}

function getAttributeValues(
  attribute: string,
  { id, name, email, groups }: Identity,
  groupNames: readonly string[],
): string[] {
  const own = new Map([
    // Platforms and databases disagree on the case of addresses.
    ['user.email', [email, email?.toLowerCase()]],
    ['user.id', [id]],
    ['user.name', [name]],
  ]);
  const values =
    own.get(attribute) ?? groupNames.flatMap((group) => new Map(Object.entries(groups[group] ?? {})).get(attribute));
  return [...new Set(values)].filter((value): value is string => !!value && !value.includes('\0')).sort();
}
