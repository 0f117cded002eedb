import { forTerminal } from './definition.js';

/** Failures that only the command line reports. */
export const terminalProblems = {
  usage: forTerminal('bad_request', ({ text }: { text: string }) => text),
  eval_stopped: forTerminal(
    'stopped',
    ({ why, run }: { why?: string; run: string }) => `Stopped: ${why}\nContinue with --resume ${run}`,
  ),
  init_sees_no_tables: forTerminal('database_denied', () => 'The account sees no tables in this database.'),
  init_cancelled: forTerminal('stopped', () => 'Stopped. Nothing was written.'),
  check_sees_no_tables: forTerminal('database_denied', () => 'The account sees no tables.'),
  check_no_embedding: forTerminal('model_rejected', () => 'The server sent no embedding.'),
  check_reply_empty: forTerminal('model_unusable', () => 'The reply was empty.'),
  check_no_query: forTerminal('model_unusable', () => 'The model wrote no query for a simple question.'),
  store_url_has_no_database: forTerminal('database_missing', () => 'The URL names no database.'),
  store_unavailable: forTerminal(
    'database_unreachable',
    ({ url, reason }: { url?: string; reason: string }) =>
      `The store${url ? ` ${url}` : ''} cannot be opened. ${reason}`,
  ),
};
