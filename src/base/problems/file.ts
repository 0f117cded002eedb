import { forPeople, impliedByCategory, type ProblemDetail } from './definition.js';

/** Table files that cannot be received or read. */
export const fileProblems = {
  in_file: forPeople(
    'bad_file',
    ({ file, cause }: { file: string; cause: ProblemDetail }, describe) => `${file}: ${describe(cause)}`,
  ),
  in_sheet: forPeople(
    'bad_file',
    ({ sheet, cause }: { sheet: string; cause: ProblemDetail }, describe) => `Sheet ${sheet}: ${describe(cause)}`,
  ),
  download_too_large: forPeople(
    'bad_request',
    ({ bytes }: { bytes: string }) => `The file is larger than ${bytes} bytes.`,
  ),
  file_not_in_slack: forPeople(
    'bad_request',
    () => 'The file is not stored in Slack; upload it instead of linking to it.',
  ),
  playground_file_gone: forPeople('bad_file', () => 'The web chat no longer holds it. Please attach it again.'),
  thread_file_expired: forPeople(
    'expired',
    () => 'The file of this thread has expired. Send it again, or say "start over".',
  ),
  download_failed: forPeople('bad_file', () => 'The file could not be downloaded. Please send it again.'),
  document_forbidden: forPeople(
    'bad_file',
    () =>
      'I cannot confirm that you may open this document. Ask its owner to add you as a collaborator. A Base with advanced permissions needs the right to manage it.',
  ),
  document_access_unknown: forPeople(
    'bad_file',
    () => 'I could not check who may open this document. Please try again.',
  ),
  document_not_shared: forPeople(
    'bad_file',
    () =>
      'The document is deleted, or this app may not read it or its collaborators. In the document, choose … > More > Add document app, and add this app.',
  ),
  base_not_managed: forPeople(
    'bad_file',
    () =>
      'This Base has advanced permissions, so some records may be hidden from me. Ask its owner to let this app manage it, under … > More > Add document app.',
  ),
  document_scopes_missing: forPeople(
    'bad_file',
    ({ scopes }: { scopes: string }) =>
      `To read Sheets and Bases, an admin must give the Feishu app these scopes and release a version: ${scopes}.`,
  ),
  document_not_a_table: forPeople('bad_file', () => 'This wiki page is not a Sheet or a Base.'),
  document_unreadable_here: forPeople(
    'bad_file',
    () => 'The document could not be read as tables. Send me its link in a direct chat to see why.',
  ),
  document_source_failed: forPeople(
    'database_unreachable',
    ({ reason }: { reason: string }) => `The document could not be read. ${reason}`,
  ),
  document_url_invalid: forPeople(
    'bad_request',
    () =>
      'Write feishu://APP_ID:APP_SECRET@open.feishu.cn/sheets/TOKEN, or /base/TOKEN or /wiki/TOKEN. The options are callsPerMonth and sslmode.',
  ),
  attachment_unsupported: forPeople('bad_file', () => 'I can read CSV, TSV, XLSX, XLS and Parquet files.'),
  parent_message_unreadable: impliedByCategory(
    'parent_unread',
    () => 'The message that this one replies to could not be read.',
  ),
  parent_message_scope_missing: impliedByCategory(
    'parent_hidden',
    () => 'The app lacks the scope im:message.group_msg.',
  ),
  file_cannot_be_opened: forPeople(
    'bad_file',
    ({ errorCode }: { errorCode?: string }) => `It cannot be opened (${errorCode}).`,
  ),
  file_type_unsupported: forPeople('bad_file', () => 'Only CSV, TSV, XLSX, XLS and Parquet files can be read.'),
  file_empty: forPeople('bad_file', () => 'The file is empty.'),
  workbook_format_unsupported: forPeople(
    'bad_file',
    ({ extension }: { extension: string }) => `${extension} workbooks cannot be read. Save it as XLSX or CSV.`,
  ),
  workbook_locked: forPeople(
    'bad_file',
    () => 'It has a password, or is an .xls workbook under another name. Save it as XLSX with no password.',
  ),
  file_damaged: forPeople(
    'bad_file',
    ({ extension }: { extension: string }) => `It is damaged, or not a real ${extension} file. Export it again.`,
  ),
  no_file_to_read: forPeople('bad_file', () => 'There is no file to read.'),
  file_staging_out_of_memory: forPeople('bad_file', () => 'There is not enough memory to read it. Send a part of it.'),
  file_loading_out_of_memory: forPeople(
    'bad_file',
    () => 'There is not enough memory to read it. Send fewer columns or rows.',
  ),
  file_too_large: forPeople(
    'bad_file',
    ({ max }: { max: number }) => `It is larger than ${max} MB. Send a part of it, or load it into a database.`,
  ),
  file_unpacks_too_large: forPeople(
    'bad_file',
    ({ max }: { max: number }) => `It unpacks to more than ${max} MB. Send a part of it, or load it into a database.`,
  ),
  file_too_much_text: forPeople(
    'bad_file',
    ({ max }: { max: number }) =>
      `Its cells hold more than ${max} MB of text. Send a part of it, or load it into a database.`,
  ),
  file_line_too_long: forPeople(
    'bad_file',
    ({ max }: { max: number }) => `It has a line longer than ${max} MB. Send a part of it, or load it into a database.`,
  ),
  file_too_many: forPeople(
    'bad_file',
    ({ max, unit }: { max: number; unit: 'rows' | 'columns' | 'cells' | 'tables' }) =>
      `It has more than ${max} ${unit}. Send a part of it, or load it into a database.`,
  ),
  parquet_damaged: forPeople('bad_file', () => 'It is damaged, encrypted or not a real Parquet file. Export it again.'),
  file_has_no_rows: forPeople('bad_file', () => 'It has no rows of data.'),
  file_not_text: forPeople('bad_file', () => 'It does not hold text. Export it again as CSV or XLSX.'),
  file_not_a_table: forPeople('bad_file', () => 'It holds HTML, XML or JSON, not a table.'),
  csv_unclosed_quote: forPeople(
    'bad_file',
    ({ line }: { line: number }) =>
      `Line ${line} has a quotation mark that is not closed. Write one inside a quoted value as "".`,
  ),
  sheets_have_no_rows: forPeople('bad_file', () => 'No visible sheet has rows of data.'),
  csv_field_count_wrong: forPeople(
    'bad_file',
    ({ line, count, expected }: { line: number; count: number; expected: number }) =>
      `Line ${line} has ${count} fields, not ${expected}. Put values that hold a separator in quotes.`,
  ),
  workbook_damaged: forPeople('bad_file', () => 'It is damaged, or not a real XLSX workbook. Save it again as XLSX.'),
};
