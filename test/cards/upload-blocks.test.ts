import { expect, test } from 'vitest';
import { uploadBlocks } from '../../cards/blocks/upload-blocks.js';
import { file, read } from '../datasources/file/files.js';

test('shows the columns, their types and what was left out', async () => {
  const imported = await read(file('销售.csv', '一月报表\n地区,销售额\n华东,¥5\n华南,¥7\n合计,¥12\n'));
  expect(uploadBlocks(imported, 'zh-CN')).toMatchObject({
    summary: '已读取“销售”：2 行，2 列。',
    blocks: [
      { kind: 'text' },
      {
        kind: 'table',
        rows: [
          ['地区', '文本'],
          ['销售额', '数字 (¥)'],
        ],
      },
      { kind: 'notes', notes: ['已跳过表格上方的文字（第 1 行）。', '已跳过合计行，以免重复计算（第 5 行）。'] },
      { kind: 'text', text: expect.stringContaining('重新开始') },
    ],
  });
});

test('names an odd value, unless its column is sensitive', async () => {
  const imported = await read(file('a.csv', 'bonus,salary\n1,10\n2,20\nabout 3,about 9000\n4,40\n'));
  const text = JSON.stringify(uploadBlocks(imported, 'en'));
  expect(text).toContain('“about 3” (line 4)');
  expect(text).toContain('the value on line 4');
  expect(text).not.toContain('9000');
});

test('lists many tables in few blocks', async () => {
  const imported = await read(...Array.from({ length: 10 }, (_, index) => file(`t${index}.csv`, 'k,v,w\na,1,2\n')));
  const { blocks, summary } = uploadBlocks(imported, 'en');
  expect(summary).toBe('I read 10 tables, 10 rows in all.');
  expect(blocks.slice(1, 3)).toEqual([
    { kind: 'text', text: 't0 · 1 row, 3 columns' },
    {
      kind: 'fields',
      fields: [
        { label: 'Text', text: 'k' },
        { label: 'Number', text: 'v, w' },
      ],
    },
  ]);
  expect(blocks.at(-2)).toEqual({ kind: 'notes', notes: ['Also read: t8, t9'] });
});
