import { forPeople, impliedByCategory, type ProblemDetail, suggest } from './definition.js';

/** Mistakes in the syntax or the shape of what an admin wrote. */
export const yamlProblems = {
  at_key: forPeople(
    'bad_request',
    ({ path, cause }: { path: string; cause: ProblemDetail }, describe) => `${path}: ${describe(cause)}`,
  ),
  at_line: forPeople(
    'bad_request',
    ({ file, line, cause }: { file: string; line: number; cause: ProblemDetail }, describe) =>
      `${file}:${line}: ${describe(cause)}`,
  ),
  input_invalid: forPeople('bad_request', ({ causes }: { causes: readonly ProblemDetail[] }, describe) =>
    causes.map(describe).join(' '),
  ),
  form_refused: impliedByCategory('bad_request', () => 'The form was refused.'),
  config_file_not_utf8: forPeople('bad_request', () => 'The file is not UTF-8 text; save it as UTF-8.'),
  config_file_missing: forPeople('bad_request', () => 'There is no such file.'),
  config_file_empty: forPeople(
    'bad_request',
    () =>
      'The file is empty. To set everything up in the console, one line is enough, such as "timezone: Asia/Shanghai".',
  ),
  config_file_is_folder: forPeople('bad_request', () => 'This is a folder, not a file.'),
  config_file_unreadable: forPeople('bad_request', ({ text }: { text: string }) => text),
  yaml_invalid: forPeople('bad_request', ({ text }: { text: string }) => text),
  yaml_not_editable: forPeople(
    'bad_request',
    () => 'This part is written in a way that a form cannot change safely, such as with an anchor. Edit it as YAML.',
  ),
  yaml_has_tab: forPeople('bad_request', () => 'Indent with spaces, not tabs.'),
  yaml_has_odd_space: forPeople(
    'bad_request',
    () => 'This line has a no-break or full-width space. Type a plain one in its place.',
  ),
  yaml_has_code_fence: forPeople('bad_request', () => 'Remove the ``` lines around the YAML.'),
  yaml_has_wide_colon: forPeople(
    'bad_request',
    () => 'Write a plain colon and a space in place of the full-width colon.',
  ),
  yaml_variable_unquoted: forPeople(
    'bad_request',
    () => `Inside { } or [ ], put double quotes around a value that holds \${NAME}.`,
  ),
  yaml_alias_unquoted: forPeople('bad_request', ({ name }: { name: string }) => `Put quotes around *${name}.`),
  key_required: forPeople('bad_request', () => 'This key is required.'),
  key_has_no_value: forPeople('bad_request', () => 'Give it a value, or remove the key.'),
  key_misspelled: forPeople(
    'bad_request',
    ({ suggestion }: { suggestion: string }) => `Unknown key.${suggest(suggestion)}`,
  ),
  key_unknown: forPeople('bad_request', ({ known }: { known: string }) => `Unknown key. Known keys: ${known}.`),
  expected_text: forPeople('bad_request', () => 'Put quotes around this text.'),
  expected_boolean: forPeople('bad_request', () => 'Write true or false.'),
  expected_number: forPeople('bad_request', () => 'Write a number, in digits alone.'),
  expected_list: forPeople('bad_request', () => 'Write a list, such as [a, b].'),
  expected_map: forPeople(
    'bad_request',
    () => 'Write keys and values, such as `key: value`, with a space after each colon.',
  ),
  value_type_wrong: forPeople('bad_request', ({ text }: { text: string; expected: string }) => text),
  value_not_an_option: forPeople('bad_request', ({ text }: { text: string; options: string }) => text),
  value_not_a_url: forPeople('bad_request', ({ text }: { text: string }) => text),
  value_not_an_email: forPeople('bad_request', ({ text }: { text: string }) => text),
  value_too_small: forPeople('bad_request', ({ text }: { text: string; limit: number; inclusive: boolean }) => text),
  value_too_big: forPeople('bad_request', ({ text }: { text: string; limit: number; inclusive: boolean }) => text),
  value_too_short: forPeople('bad_request', ({ text }: { text: string; limit: number }) => text),
  value_too_long: forPeople('bad_request', ({ text }: { text: string; limit: number }) => text),
  value_invalid: forPeople('bad_request', ({ text }: { text: string }) => text),
};
