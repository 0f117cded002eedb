import { forPeople, suggest } from './definition.js';

/** Mistakes in the settings of the config file or the console. */
export const configProblems = {
  duration_invalid: forPeople('bad_request', () => 'Give a duration with its unit, such as 10s, 5m or 30d.'),
  sandbox_timeout_invalid: forPeople('bad_request', () => 'Give a duration from 1s to 10m.'),
  timezone_invalid: forPeople('bad_request', () => 'Give an IANA time zone, such as Asia/Shanghai.'),
  name_invalid: forPeople('bad_request', () => 'A name holds only letters, digits, - and _.'),
  datasource_url_invalid: forPeople(
    'bad_request',
    () => 'Start with mysql://, postgres://, clickhouse://, trino://, hive://, feishu://, sqlite:, duckdb: or file:.',
  ),
  store_url_invalid: forPeople('bad_request', () => 'Start with sqlite: or mysql://.'),
  weekday_invalid: forPeople('bad_request', () => 'Give a weekday, such as monday.'),
  month_invalid: forPeople('bad_request', () => 'Give the number of a month, 1 to 12.'),
  app_id_invalid: forPeople('bad_request', () => 'an app id is cli_ and 16 hex digits'),
  encrypt_key_missing: forPeople('bad_request', () => 'mode: http needs encryptKey, or anyone could forge events'),
  signing_secret_missing: forPeople(
    'bad_request',
    () => 'mode: http needs signingSecret, or anyone could forge events',
  ),
  app_token_missing: forPeople('bad_request', () => 'Socket Mode needs appToken (xapp-…)'),
  bot_credentials_rejected: forPeople(
    'bad_request',
    ({ keys, code }: { keys: string; code: string }) =>
      `The platform rejected ${keys} (${code}). Copy the value again from the app’s settings.`,
  ),
  bot_unreachable: forPeople(
    'bad_request',
    () => 'The platform could not be reached. Check the network, and the API address if it is set.',
  ),
  bot_scopes_missing: forPeople(
    'bad_request',
    ({ scopes }: { scopes: string }) =>
      `The app lacks the scopes ${scopes}. Add them, then reinstall the app or release a version.`,
  ),
  bot_not_released: forPeople(
    'bad_request',
    () =>
      'The credentials are right, but the app has no released bot. Save this, set up its events, then release a version.',
  ),
  bot_failed: forPeople('bad_request', ({ text }: { text: string }) => `The platform gave an error: ${text}`),
  datasource_unknown: forPeople(
    'bad_request',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `There is no datasource "${name}".${suggest(suggestion)}`,
  ),
  person_invalid: forPeople(
    'bad_request',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `"${name}" is not an email address or an id such as feishu:user:ou_1.${suggest(suggestion)}`,
  ),
  person_or_group_invalid: forPeople(
    'bad_request',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `"${name}" is not an email address, a group or an id such as feishu:user:ou_1.${suggest(suggestion)}`,
  ),
  everyone_is_built_in: forPeople('bad_request', () => '"everyone" is built in.'),
  name_reserved: forPeople('bad_request', () => 'This name is reserved.'),
  redis_needs_shared_store: forPeople(
    'bad_request',
    () => 'It is for several machines, which cannot share a SQLite store. Set store: mysql://… or leave redis out.',
  ),
  variable_has_fallback: forPeople(
    'bad_request',
    ({ name }: { name: string }) => `Write just \${${name}}, and give its value in .env.`,
  ),
  variable_unset: forPeople(
    'bad_request',
    ({ name }: { name: string }) => `${name} is not set in the environment or in .env.`,
  ),
  agent_name_has_data: forPeople(
    'bad_request',
    ({ agent, datasource }: { agent: string; datasource: string }) =>
      `The store holds data, such as API keys, knowledge or schedules, of an earlier agent named "${agent}". To keep them, add keepFrom: ${datasource} to the agent. To start without them, give the agent another name.`,
  ),
  changed_meanwhile: forPeople(
    'bad_request',
    () => 'This was changed after you opened the page, so nothing was done. Check what is stored now, then try again.',
  ),
  agent_database_changed: forPeople(
    'bad_request',
    ({ agent, datasource }: { agent: string; datasource: string }) =>
      `The store holds data, such as API keys, knowledge or schedules, that "${agent}" got on another database, as the datasource "${datasource}". To keep them, add keepFrom: ${datasource} to the agent. To start without them, give the agent another name.`,
  ),
  redis_url_invalid: forPeople(
    'bad_request',
    () => 'Write redis://host, redis+cluster://host?addr=host2 or redis+sentinel://host?master=name&addr=host2.',
  ),
  redis_parameter_unknown: forPeople(
    'bad_request',
    ({ allowed }: { allowed: string }) => `After the ?, use only ${allowed}.`,
  ),
  redis_address_invalid: forPeople('bad_request', () => 'Give each addr one host:port.'),
  redis_cluster_database: forPeople('bad_request', () => 'A cluster has only database 0.'),
  redis_master_missing: forPeople(
    'bad_request',
    () => 'Add ?master= and the name that the Sentinels know the master by.',
  ),
  redis_database_invalid: forPeople('bad_request', () => 'The path is the number of a database.'),
};
