import { forPeople, impliedByCategory, suggest } from './definition.js';

/** Refusals of access, and mistakes in grants and API keys. */
export const accessProblems = {
  directory_unavailable: impliedByCategory('unidentified', () => 'The directory did not answer.'),
  key_owner_left: impliedByCategory('outsider', () => 'The person that this key acts as has left the organisation.'),
  no_access: impliedByCategory('no_grant', () => 'You have not been given access to this data.'),
  key_agents_gone: impliedByCategory('no_grant', () => 'The agents that this key reaches no longer exist.'),
  not_a_member: impliedByCategory('outsider', () => 'Data is served only to members of this organisation.'),
  grant_overridden: forPeople(
    'bad_request',
    ({ who, wider, names }: { who: string; wider: string; names: string }) =>
      `This does not limit ${who}: grants add up, and the grant for ${wider} already gives ${names}. Narrow or delete that grant.`,
  ),
  only_metrics_allowed: impliedByCategory(
    'metrics_only',
    () => 'Your access covers only defined metrics and verified examples.',
  ),
  table_only_through_metrics: forPeople(
    'metrics_only',
    ({ table }: { table: string }) => `You can read "${table}" only through defined metrics and verified examples.`,
  ),
  table_forbidden: forPeople(
    'forbidden',
    ({ table }: { table: string }) => `You have no access to the table "${table}".`,
  ),
  column_forbidden: forPeople(
    'forbidden',
    ({ column }: { column: string }) => `You have no access to the column "${column}".`,
  ),
  question_not_covered: impliedByCategory(
    'forbidden',
    () => 'The question needs tables, columns or rows that your access does not cover.',
  ),
  column_newly_masked: forPeople(
    'expired',
    () => 'A column that was empty is now treated as sensitive, so this result was withheld.',
  ),
  topic_blocked: impliedByCategory('blocked_topic', () => 'This agent does not answer questions on that topic.'),
  question_refused: impliedByCategory('blocked_topic', () => 'The moderation model refused the question.'),
  group_query_too_large: forPeople(
    'result_too_large',
    ({ max }: { max: number }) => `A group's query may return at most ${max} rows.`,
  ),
  row_rule_too_many_values: forPeople(
    'sql_too_large',
    () => 'A row rule has too many values; an admin can rewrite it with IN (:name).',
  ),
  row_rule_too_many_joins: forPeople(
    'sql_too_large',
    ({ table }: { table: string }) => `Row rules reach "${table}" along too many joins to be applied.`,
  ),
  group_unknown: forPeople(
    'bad_request',
    ({ name, suggestion }: { name: string; suggestion?: string }) => `Unknown group "${name}".${suggest(suggestion)}`,
  ),
  row_rule_repeated: forPeople(
    'bad_request',
    ({ table }: { table: string }) => `"${table}" has two row rules; join them with AND.`,
  ),
  all_rows_with_rule: forPeople(
    'bad_request',
    ({ table }: { table: string }) => `"${table}" has a row rule, so it cannot be in allRows too.`,
  ),
  column_unqualified: forPeople('bad_request', ({ name }: { name: string }) => `Write "${name}" as table.column.`),
  grant_column_unknown: forPeople(
    'bad_request',
    ({ name, table, suggestion }: { name: string; table: string; suggestion?: string }) =>
      `Unknown column "${name}" in "${table}".${suggest(suggestion)}`,
  ),
  group_lacks_attribute: forPeople(
    'bad_request',
    ({ group, attribute, suggestion }: { group: string; attribute: string; suggestion?: string }) =>
      `The group "${group}" has no attribute "${attribute}".${suggest(suggestion)}`,
  ),
  attribute_unknown: forPeople(
    'bad_request',
    ({ attribute, suggestion }: { attribute: string; suggestion?: string }) =>
      `No group has the attribute "${attribute}".${suggest(suggestion)}`,
  ),
  key_name_taken: forPeople('bad_request', ({ name }: { name: string }) => `There is already a key named "${name}".`),
  key_name_missing: forPeople('bad_request', () => 'Give the key a name.'),
  key_name_too_long: forPeople('bad_request', () => 'A key’s name may be 64 characters long.'),
  key_person_invalid: forPeople('bad_request', () => 'Give the email address of the person that the key acts as.'),
  key_agents_empty: forPeople('bad_request', () => 'Choose at least one agent, or leave the list out for all.'),
};
