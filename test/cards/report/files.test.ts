import MarkdownIt from 'markdown-it';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { buildReportFile } from '../../../cards/report/report-file.js';
import type { Analysis } from '../../../src/analysis/analysis.js';
import { createRasterizer } from '../../../src/charts/render/rasterizer.js';
import { languages } from '../../../src/text/language.js';
import { isBrowserMissing, launchBrowser } from '../../support/browser.js';
import { analysis, resultOf, stepOf } from './sample.js';

const { rasterize, close } = createRasterizer();
afterAll(close);

const options = { language: 'en', notes: ['December is not over yet'], rasterize } as const;
const textOf = async (given: Analysis, format: 'html' | 'md', more = {}) =>
  (await buildReportFile(given, format, { ...options, ...more })).bytes.toString();
const markdown = new MarkdownIt({ html: true, linkify: true });

const markup = [
  '</title></code><script>document.title=1</script><img src=x.png>',
  '![a](x.png) [b](x.html) **c** _d_ `e` ~~f~~ | g &amp; \\',
  'http://localhost/x www.example.com a@example.com',
  '# heading',
  '1. list',
  '- item',
  '---',
];

const analysisSaying = (text: string): Analysis => ({
  question: text,
  steps: [
    stepOf('a', { title: text, sql: [`\`\`\`\n${text}`], tables: [{ result: resultOf(text, [text, 'b']) }] }),
    stepOf('b', { title: text, code: text, tables: [{ name: text, result: resultOf(text, [text]) }] }),
    stepOf('c', { title: text, state: 'failed', error: text, tables: [] }),
  ],
  findings: [{ text, steps: ['a', text] }],
  recommendations: [{ text, steps: [] }],
});

test('is named after its question, with nothing of a path', async () => {
  const nameOf = async (question: string) =>
    (await buildReportFile({ ...analysis, question, steps: [] }, 'md', options)).name;
  expect(await nameOf('../华东 vs "South"?')).toBe('华东 vs South.md');
  expect(await nameOf('???')).toBe('Analysis report.md');
});

describe.each(['html', 'md'] as const)('as %s', (format) => {
  test('says what was cut, what failed and what to keep in mind', async () => {
    const text = await textOf(analysis, format);
    for (const said of ['First 50 of 120 rows', 'P49', 'Step 3 failed', 'took too long', 'December is not over yet'])
      expect(text).toContain(said);
    expect(text).not.toMatch(/[> ]P50[< ]/);
  });

  test('goes on without a chart that cannot be drawn', async () => {
    const text = await textOf(analysis, format, { rasterize: () => Promise.reject(new Error('No')) });
    expect(text).toContain('A chart could not be drawn.');
    expect(text).not.toContain('data:image');
  });

  describe.skipIf(isBrowserMissing())('in a browser', () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await launchBrowser();
    });
    afterAll(() => browser.close());

    async function open(given: Analysis, more = {}) {
      const page = await browser.newPage({ viewport: { width: 390, height: 800 }, offline: true });
      const trouble: string[] = [];
      page.on('request', (request) => trouble.push(request.url())).on('console', (line) => trouble.push(line.text()));
      const text = await textOf(given, format, more);
      await page.setContent(format === 'html' ? text : markdown.render(text));
      return { page, trouble };
    }

    test.each(languages)('holds its charts and links each sentence to its steps, in %s', async (language) => {
      const { page, trouble } = await open(analysis, { language });
      const widths = await page.$$eval('img', (images) => images.map((image) => image.naturalWidth));
      expect(widths.map((width) => width > 500)).toEqual([true, true, true]);
      const sources = await page.$$eval('ol a', (links) =>
        links.map((link) => {
          const id = decodeURIComponent(link.getAttribute('href') ?? '').slice(1);
          const heading = [...document.querySelectorAll('h3')].find(
            (one) => (one.parentElement?.id || one.textContent?.toLowerCase().replace(' ', '-')) === id,
          );
          return document
            .evaluate('following::code', heading as Node)
            .iterateNext()
            ?.textContent?.trim();
        }),
      );
      expect(sources.map((code) => code?.slice(0, 16))).toEqual([
        "SELECT 'regions'",
        'show_table("Fit"',
        'show_table("Fit"',
      ]);
      expect(trouble).toEqual([]);
    });

    test('keeps all text as text', async () => {
      const parts = async (text: string) => {
        const { page, trouble } = await open(analysisSaying(text), { notes: [text] });
        const texts = await page.locator('h1, ol > li').allTextContents();
        expect(texts.map((one) => one.slice(0, text.length))).toEqual([text, text, text]);
        expect(trouble).toEqual([]);
        return page.$$eval('*', (elements) => elements.map(({ tagName }) => tagName).join());
      };
      const harmless = await parts('words');
      for (const text of markup) expect(await parts(text), text).toBe(harmless);
    });

    if (format === 'html')
      test('fits a phone, and its policy would stop a script', async () => {
        const { page } = await open(analysis);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
        await page.addScriptTag({ content: 'document.title = "ran"' }).catch(() => {});
        expect(await page.title()).toBe(analysis.question);
      });
  });
});
