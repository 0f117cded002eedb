import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildReplyCard } from '../../cards/reply-card.js';
import { chineseCause, chineseCauses } from '../../cards/wording/causes.js';
import { chineseMistake, chineseMistakes } from '../../cards/wording/mistakes.js';
import { packagePath } from '../../src/base/package-path.js';

const card = (language, code, message) =>
  buildReplyCard({ id: 'a.b', traceId: 'a', language, content: { kind: 'failure', code, message }, actions: [] });

test.each([
  ['zh-CN', 'rejected', 'The request was rejected by $1 Li.', '申请未获批准，查询没有执行。\n$1 Li 拒绝了这项申请。'],
  ['zh-CN', 'bad_request', '"25点" is not a time of day.', '“25点”不是有效的时间。'],
  ['zh-CN', 'model_unreachable', 'The model server could not be reached.', '暂时连不上大模型。'],
  ['zh-CN', 'cannot_answer', '没有库存数据', '现有数据回答不了这个问题。\n没有库存数据'],
  [
    'en',
    'forbidden',
    'The question needs tables or columns that your access does not cover.',
    'You do not have access to the data that this needs.',
  ],
  ['en', 'bad_request', 'Say what should change.', 'Say what should change.'],
])('words a cause in %s: %s', (language, code, message, text) => {
  expect(card(language, code, message).blocks).toEqual([{ kind: 'text', text }]);
});

test('keeps a cause with no Chinese wording as small print', () => {
  expect(card('zh-CN', 'query_failed', 'no such column: a').blocks).toEqual([
    { kind: 'text', text: '数据库没能执行这条查询。' },
    { kind: 'notes', notes: ['技术详情：no such column: a'] },
  ]);
});

test.each([
  ['cause', chineseCauses, chineseCause],
  ['mistake', chineseMistakes, chineseMistake],
])('fills every Chinese %s, and still finds its English words in the source', (_kind, entries, inChinese) => {
  const source = ['src', 'adapters']
    .flatMap((folder) => readdirSync(packagePath(folder), { recursive: true }).map((name) => packagePath(folder, name)))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
  // These words are values in the source.
  const gaps =
    /\{\}|\b(?:rejected|withdrawn|(?<=is no )(?:datasource|agent)|(?<=finished )(?:month|week|day)|s\.$|MB\.)/;
  for (const english of Object.keys(entries)) {
    const message = english.replaceAll('{}', '7');
    expect(inChinese(message), english).not.toMatch(/\$\d/);
    expect(inChinese(message)).not.toBe(message);
    const parts = english.split(gaps).map((part) => part.replace(/^[:, ]+|[ .]+$/g, ''));
    expect(parts.filter((part) => !source.includes(part))).toEqual([]);
  }
});
