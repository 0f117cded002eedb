import { expect, test } from 'vitest';
import { buildReplyCard } from '../../cards/reply-card.js';
import { Problem, problemDetail, toFailure } from '../../src/base/problem.js';

const blocks = (language, failure) =>
  buildReplyCard({ id: 'a.b', traceId: 'a', language, content: { kind: 'failure', ...failure }, actions: [] }).blocks;

test.each([
  [
    'zh-CN',
    'approval_refused',
    { verdict: 'rejected', name: '$1 Li' },
    '申请未获批准，查询没有执行。\n$1 Li 拒绝了这项申请。',
  ],
  ['zh-CN', 'time_of_day_invalid', { text: '25点' }, '“25点”不是有效的时间。'],
  ['zh-CN', 'model_connection_failed', {}, '暂时连不上大模型。'],
  ['zh-CN', 'model_explanation', { text: '没有库存数据' }, '现有数据回答不了这个问题。\n没有库存数据'],
  ['zh-CN', 'database_error', { text: 'no such column: a' }, '数据库没能执行这条查询。\n数据库返回：no such column: a'],
  [
    'zh-CN',
    'in_file',
    { file: 'a.csv', cause: problemDetail('file_empty') },
    '没能读取这个文件。\na.csv：这是空文件。',
  ],
  ['zh-CN', 'plan_not_allowed', {}, '没能把这个问题转成查询，请换个问法试试。'],
  ['en', 'plan_not_allowed', {}, 'I could not turn this into a query. Try asking it another way.'],
  ['en', 'question_not_covered', {}, 'You do not have access to the data that this needs.'],
  ['en', 'change_not_described', {}, 'Say what should change.'],
])('words a cause in %s: %s', (language, code, parameters, text) => {
  const stored = JSON.parse(JSON.stringify(toFailure(new Problem(code, parameters))));
  expect(blocks(language, stored)).toEqual([{ kind: 'text', text }]);
});

test.each([undefined, { code: 'from_another_release', parameters: {} }])(
  'words a stored failure whose detail is %j',
  (detail) => {
    const failure = { code: 'query_failed', message: 'no such column: a', detail };
    expect(blocks('zh-CN', failure)).toEqual([{ kind: 'text', text: '数据库没能执行这条查询。' }]);
    expect(blocks('en', failure)).toEqual([
      { kind: 'text', text: 'The database could not run the query.\nno such column: a' },
    ]);
  },
);
