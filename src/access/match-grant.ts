import type { Grant } from './grant.js';
import { type Identity, isAmong } from './person.js';

/** The values of each attribute that a grant's row rules name, in a fixed order. */
export type Binding = Readonly<Record<string, readonly string[]>>;

export const personAttributes = ['user.email', 'user.id', 'user.name'];

/**
 * One binding for each way in which the grant applies to the person. Through a group, its attributes are that
 * group's alone; given to everyone or to the person, they are those of all their groups.
 */
export function bindingsFor(grant: Grant, attributes: readonly string[], identity: Identity): Binding[] {
  return [grant.who].flat().flatMap((who): Binding[] => {
    if (who !== 'everyone' && !isAmong(identity, [who])) return [];
    const from = Object.hasOwn(identity.groups, who) ? [who] : Object.keys(identity.groups);
    return [Object.fromEntries(attributes.map((attribute) => [attribute, valuesOf(attribute, identity, from)]))];
  });
}

function valuesOf(attribute: string, { id, name, email, groups }: Identity, from: readonly string[]): string[] {
  const own = new Map([
    // Platforms and databases disagree on the case of addresses.
    ['user.email', [email, email?.toLowerCase()]],
    ['user.id', [id]],
    ['user.name', [name]],
  ]);
  const values =
    own.get(attribute) ?? from.flatMap((group) => new Map(Object.entries(groups[group] ?? {})).get(attribute));
  return [...new Set(values)].filter((value): value is string => !!value && !value.includes('\0')).sort();
}
