import { readFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/base/package-path.js';
import { readDocument } from '../../src/knowledge/read/document.js';
import { estimateTokens } from '../../src/llm/estimate-tokens.js';
import { isBrowserMissing, launchBrowser } from '../support/browser.js';
import { docx, paragraph, pdf, table } from './documents.js';

function read(name: string, content: string | Uint8Array) {
  const bytes = Buffer.from(content);
  return readDocument(name, bytes.length, () => bytes);
}

describe('reading a document', () => {
  const markdown =
    '---\ntitle: x\n---\n# Rules\n\nRefunds\n---\n\nPaid **back** in [a week](http://x.test).\n<!-- draft -->\n\n```\n# not a heading\n```\n## 毛利 ##\n\n- 不含运费\n';

  it.each([
    ['as written', markdown],
    ['with colour codes and padding', markdown.replace('Paid', '\x1b[32mPaid\x1b[0m\0')],
    ['in GBK', iconv.encode(markdown, 'gbk')],
    ['in UTF-16', iconv.encode(markdown, 'utf16')],
    ['from Windows', `\ufeff${markdown.replaceAll('\n', '\r\n')}`],
    ['with spaces at the ends of lines', markdown.replaceAll('\n', '  \n')],
    ['after a blank line', `\n${markdown}`],
  ])('splits Markdown by its headings: %s', async (_how, text) => {
    expect(await read('a.MD', text)).toEqual([
      { headings: ['Rules', 'Refunds'], text: 'Paid back in a week.\n# not a heading' },
      { headings: ['Rules', '毛利'], text: '- 不含运费' },
    ]);
  });

  it('takes numbered lines of plain text for headings, but not items or amounts', async () => {
    expect(await read('a.txt', '第一章 总则\n一、退款\n1. 七天内\n2.5 kg at most\n二、毛利：不含运费')).toEqual([
      { headings: ['第一章 总则', '一、退款'], text: '1. 七天内\n2.5 kg at most\n二、毛利：不含运费' },
    ]);
  });

  it.each(['One sentence here. ', '一句话。', '😀字', 'x'])(
    'cuts a long run of %j and loses none of it',
    async (unit) => {
      const text = unit.repeat(2000).trim();
      const chunks = await read('a.txt', text);
      expect(Math.max(...chunks.map((chunk) => estimateTokens(chunk.text)))).toBeLessThanOrEqual(160);
      expect(
        chunks
          .map((chunk) => chunk.text)
          .join('')
          .replaceAll(' ', ''),
      ).toBe(text.replaceAll(' ', ''));
    },
  );

  it('repeats the first row of a table that is cut', async () => {
    const rows = Array.from({ length: 80 }, (_row, at) => `| S${at} | the status numbered ${at} |`);
    const chunks = await read('a.md', ['| Code | Meaning |', '|---|:--|', ...rows].join('\n'));
    expect(chunks.length).toBeGreaterThan(2);
    expect(new Set(chunks.map(({ text }) => text.split('\n')[0]))).toEqual(new Set(['Code | Meaning']));
  });

  it('reads a DOCX with its headings and tables', async () => {
    const file = docx(
      paragraph('口径', { style: '1' }),
      paragraph('R&amp;D &lt; 5%'),
      paragraph('Codes', { bold: true }),
      table([
        ['Code', 'Meaning'],
        ['A', '已支付'],
        ['', 'Any other'],
      ]),
    );
    expect(await read('a.docx', file)).toEqual([
      { headings: ['口径'], text: 'R&D < 5%' },
      { headings: ['口径', 'Codes'], text: 'Code | Meaning\nA | 已支付\n| Any other' },
    ]);
  });

  it('reads a PDF with its headings and pages', async () => {
    const file = pdf(
      [
        [16, 'Refunds'],
        [11, 'A refund counts on the day that the money'],
        [11, 'went back.'],
      ],
      [[11, 'Vouchers are not refunds.']],
    );
    expect(await read('a.pdf', file)).toEqual([
      { headings: ['Refunds'], page: 1, text: 'A refund counts on the day that the money went back.' },
      { headings: ['Refunds'], page: 2, text: 'Vouchers are not refunds.' },
    ]);
  });

  it.skipIf(isBrowserMissing())('reads a Chinese page that a browser printed', async ({ onTestFinished }) => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const font = readFileSync(packagePath('dist/font/NotoSansSC_400Regular.ttf'), 'base64');
    const text = '一个月内的退款金额按实际退款日期统计，'.repeat(4);
    await page.setContent(
      `<style>@font-face{font-family:n;src:url(data:font/ttf;base64,${font})}body{font-family:n}</style><h2>退款率</h2><p>${text}</p>`,
    );
    await page.evaluate('document.fonts.ready');
    expect(await read('a.pdf', await page.pdf())).toEqual([{ headings: ['退款率'], page: 1, text }]);
  });

  it.each(
    [
      ['a.doc', 'text', 'Save it as .md, .txt, .pdf or .docx'],
      ['a.md', '', 'has no text'],
      ['a.md', '# Only a title\n\n---\n', 'has no text'],
      ['a.txt', docx(paragraph('text')), 'does not hold text'],
      ['a.txt', 'word '.repeat(200_001), 'more than 1,000,000 characters'],
      ['a.pdf', Buffer.alloc(20 * 2 ** 20 + 1), 'larger than 20 MB'],
      ['a.pdf', pdf([]), 'may be a scan'],
      ['a.pdf', 'not a PDF', 'cannot be opened'],
      ['a.docx', docx(paragraph('text')).slice(0, 200), 'cannot be opened'],
      ['a.docx', docx(paragraph('word '.repeat(200_001))), 'more than 1,000,000 characters'],
    ].map(([name, content, reason]) => ({ name, content, reason })),
  )('refuses $name: $reason', async ({ name, content, reason }) => {
    await expect(read(name, content)).rejects.toMatchObject({
      code: 'bad_file',
      message: expect.stringContaining(reason),
    });
  });
});
