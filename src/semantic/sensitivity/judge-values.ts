import { z } from 'zod';
import type { Column } from '../../sql/schema.js';
import { holdsNoHomeAddress, judgeName } from './judge-name.js';
import { englishWords, wordPattern } from './name-words.js';
import type { NamedTable } from './table-context.js';

export const valueVerdictSchema = z.enum([
  'ordinary',
  'empty',
  'not sampled',
  'unreadable JSON',
  'password hashes or tokens',
  'email addresses',
  'identity numbers',
  'card or account numbers',
  'phone numbers',
  'street addresses',
  'JSON with secrets',
  'JSON with personal data',
]);

export type ValueVerdict = z.infer<typeof valueVerdictSchema>;

const pattern = (shape: RegExp) => (value: string) => shape.test(value);

/** The share of a column's values that must have a shape. A card number's check digit fits one in ten by chance. */
const shapes: readonly (readonly [ValueVerdict, minShare: number, matches: (value: string) => boolean])[] = [
  [
    'password hashes or tokens',
    0.1,
    pattern(
      /^(\$(2[abxy]?|argon2\w*|scrypt|pbkdf2[\w-]*|[156y])\$\S{20}|(pbkdf2|scrypt)[\w:]*\$\S{20}|\*[\dA-F]{40}$|(Bearer )?eyJ[\w-]{8,}\.[\w-]{8,}\.|(sk[-_]|gh[pos]_|xox[abp]-)[\w-]{20}|AKIA[\dA-Z]{16}$|-----BEGIN [A-Z ]*PRIVATE KEY)/,
    ),
  ],
  ['email addresses', 0.2, pattern(/[\w+-]@[a-z][\w-]*(\.[\w-]+)*\.[a-z]{2,}/i)],
  [
    'identity numbers',
    0.2,
    pattern(/(?<![\w-])([1-8]\d{5}(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d{4}[\dx]|\d{3}-\d\d-\d{4})(?![\w-])/i),
  ],
  ['card or account numbers', 0.7, (value) => isCardNumber(value) || isIban(value)],
  [
    'phone numbers',
    0.2,
    pattern(
      /(?<![\w.-])1[3-9]\d([ -]?)\d{4}\1\d{4}(?![\w-]|\.\d)|^\+\d[\d ()-]{8,18}$|^0\d{2,3}-\d{7,8}$|(?<![\w-])(1-)?\(?[2-9]\d\d[)\-. ] ?\d{3}[-. ]\d{4}(?![\d-])/,
    ),
  ],
  [
    'street addresses',
    0.4,
    pattern(
      /^\d{1,6}[a-z]?,? ([\w.']+ ){1,4}(street|st|avenue|ave|road|rd|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|parkway|terrace)\b|[路街巷弄道村][\d一二三四五六七八九十]+号|\d+(号楼|栋|幢|单元)\d+/i,
    ),
  ],
];

const recordNumber =
  wordPattern(`orders? invoices? tracking waybill shipment sku serial sn barcode ean upc gtin imei iccid trade
  transaction txn batch ticket receipt coupon voucher part product item contract payment refund ref reference ^id$ ^code$`);
const recordNumberChinese = /单号|流水号|条码|序列号|批次|货号|编码|编号|发票号/;

export function isJsonColumn({ nativeType }: Column): boolean {
  return /^(json|struct|map|hstore)/.test(nativeType);
}

/** Binary values, and types that can hold only ids, times or listed labels, say nothing about a person. */
export function hasJudgedValues(column: Column): boolean {
  const unjudged = /^(\w*blob|\w*binary|bytea|geo\w+|vector|uuid|enum|set|time|interval|bit)\b/;
  return column.type === 'text' && !unjudged.test(column.nativeType);
}

/** Text that stands for no value. */
export const blankValues: readonly string[] = ['', 'null', '{}', '[]'];

export function judgeValues(table: NamedTable, column: Column, cells: readonly string[]): ValueVerdict {
  const values = cells.map((cell) => cell.trim()).filter((value) => !blankValues.includes(value));
  if (values.length === 0) return 'empty';
  const isDocument = (value: string): boolean => isJsonColumn(column) || /^(\{\s*"[^"]*"\s*:|\[\s*[{"])/.test(value);
  const plain = judgeShapes(
    table,
    `${column.name} ${column.comment ?? ''}`,
    values.filter((value) => !isDocument(value)),
  );
  return plain ?? judgeDocuments(table, column, values.filter(isDocument));
}

function judgeShapes(table: NamedTable, name: string, values: readonly string[]): ValueVerdict | undefined {
  // Order numbers and barcodes can look like phone or card numbers.
  const isRecordNumber = recordNumber.test(englishWords(name)) || recordNumberChinese.test(name);
  const candidates = values.flatMap((value) => (isRecordNumber && /^[\d-]+$/.test(value) ? [] : value.slice(0, 500)));
  return shapes.find(
    ([verdict, minShare, matches]) =>
      candidates.filter(matches).length > values.length * minShare &&
      !(verdict === 'street addresses' && holdsNoHomeAddress(table, name)),
  )?.[0];
}

function judgeDocuments(table: NamedTable, column: Column, documents: readonly string[]): ValueVerdict {
  const pending: [key: string, parent: string, node: unknown][] = [];
  for (const document of documents) {
    try {
      pending.push([column.name, '', JSON.parse(document)]);
    } catch {
      return 'unreadable JSON';
    }
  }
  const leaves = new Map<string, { key: string; parent: string; type: Column['type']; values: string[] }>();
  for (const [key, parent, node] of pending) {
    if (node === null || typeof node === 'boolean') continue;
    const type = typeof node === 'number' ? 'number' : 'text';
    const id = `${parent} ${key} ${type}`;
    const leaf = leaves.get(id) ?? { key, parent, type, values: [] };
    leaves.set(id, leaf);
    if (typeof node === 'string') leaf.values.push(node);
    else if (Array.isArray(node)) for (const item of node) pending.push([key, parent, item]);
    else if (typeof node === 'object') for (const [name, item] of Object.entries(node)) pending.push([name, key, item]);
  }
  const found = [...leaves.values()].map(({ key, parent, type, values }) => {
    const shape = judgeShapes(table, key, values);
    if (shape === 'password hashes or tokens') return 'secret';
    // Lists of attributes hold the name as a value: {"key": "password", "value": "…"}.
    const names = [key, ...(/^(key|field)$/i.test(key) ? values : [])];
    const owner = { name: parent, comment: table.name };
    return names.map((name) => judgeName(owner, name, type)).find(Boolean) ?? (shape && 'personal');
  });
  if (found.includes('secret')) return 'JSON with secrets';
  return found.includes('personal') ? 'JSON with personal data' : 'ordinary';
}

/** The Luhn check. */
function isCardNumber(value: string): boolean {
  const digits = value.replace(/[ -]/g, '');
  if (!/^[3-6]\d{14,18}$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return weighted.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

function isIban(value: string): boolean {
  const text = value.replaceAll(' ', '');
  if (!/^[A-Z]{2}\d\d[A-Z\d]{11,30}$/.test(text)) return false;
  return BigInt([...text.slice(4), ...text.slice(0, 4)].map((each) => Number.parseInt(each, 36)).join('')) % 97n === 1n;
}
