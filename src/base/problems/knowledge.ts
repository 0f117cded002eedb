import { forPeople } from './definition.js';

const entryParts = { name: 'the term’s name', meaning: 'the meaning', question: 'the question', answer: 'the answer' };
export type EntryPart = keyof typeof entryParts;

/** Documents, terms and answers that cannot be added to an agent's knowledge. */
export const knowledgeProblems = {
  notes_too_large: forPeople('bad_file', ({ name }: { name: string }) => `"${name}" is larger than 1 MB. Split it.`),
  entry_name_taken: forPeople(
    'bad_request',
    ({ name }: { name: string }) => `"${name}" is already there. Remove it first, or choose another name.`,
  ),
  document_name_too_long: forPeople('bad_file', () => 'A file’s name may be 200 characters long.'),
  document_not_text: forPeople(
    'bad_file',
    ({ name }: { name: string }) => `"${name}" does not hold text. Save it as UTF-8.`,
  ),
  entry_in_folder: forPeople(
    'bad_request',
    ({ name, file }: { name: string; file: string }) =>
      `"${name}" comes from ${file} in the agent’s folder, and can be removed only there.`,
  ),
  entry_missing: forPeople('bad_request', ({ name }: { name: string }) => `"${name}" is not there.`),
  document_format_unsupported: forPeople(
    'bad_file',
    ({ name }: { name: string }) =>
      `"${name}" is not a kind of file that can be read. Save it as .md, .txt, .pdf or .docx.`,
  ),
  document_too_large: forPeople(
    'bad_file',
    ({ name, megabytes }: { name: string; megabytes: number }) =>
      `"${name}" is larger than ${megabytes} MB. Split it, or save it without pictures.`,
  ),
  document_too_long: forPeople(
    'bad_file',
    ({ name, max }: { name: string; max: number }) =>
      `"${name}" has more than ${max.toLocaleString('en')} characters of text. Split it.`,
  ),
  document_locked: forPeople(
    'bad_file',
    ({ name }: { name: string }) => `"${name}" is protected by a password. Save a copy without one.`,
  ),
  document_broken: forPeople(
    'bad_file',
    ({ name }: { name: string }) =>
      `"${name}" cannot be opened: it is damaged, has a password, or is not what its name says.`,
  ),
  document_endless: forPeople(
    'bad_file',
    ({ name }: { name: string }) => `"${name}" takes too much time or memory to unpack. Split it, or save it as text.`,
  ),
  document_empty: forPeople('bad_file', ({ name }: { name: string }) => `"${name}" has no text in it.`),
  document_scanned: forPeople(
    'bad_file',
    ({ name }: { name: string }) =>
      `"${name}" has no text that can be read; it may be a scan. Run it through text recognition (OCR) first.`,
  ),
  document_missing: forPeople('bad_file', ({ name }: { name: string }) => `"${name}" does not exist.`),
  document_unreadable: forPeople(
    'bad_file',
    ({ name, reason }: { name: string; reason: string }) => `"${name}" cannot be read (${reason}).`,
  ),
  entry_part_not_text: forPeople('bad_request', ({ part }: { part: EntryPart }) => `Give ${entryParts[part]} as text.`),
  entry_part_missing: forPeople('bad_request', ({ part }: { part: EntryPart }) => `Give ${entryParts[part]}.`),
  entry_part_too_long: forPeople(
    'bad_request',
    ({ part, max }: { part: EntryPart; max: number }) => `Keep ${entryParts[part]} within ${max} characters.`,
  ),
};
