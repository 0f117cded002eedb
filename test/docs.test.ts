import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { loadConfig } from '../src/app/config/load-config.js';
import { readYamlFile } from '../src/base/config-file/yaml-file.js';
import { packagePath } from '../src/base/package-path.js';
import { listKnowledgeFiles, loadFileEntries } from '../src/knowledge/folder.js';
import { modelFileSchema } from '../src/semantic/load/model-file.js';

const pages = ['.', 'docs', 'docs/zh-CN'].flatMap((folder) =>
  readdirSync(packagePath(folder)).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : [])),
);
const tokensOf = (file) => new MarkdownIt({ html: true }).parse(readFileSync(file, 'utf8'), {});
const examples = pages.flatMap((page) =>
  tokensOf(packagePath(page))
    .filter(({ type, info }) => type === 'fence' && /^ya?ml$/.test(info))
    .map(({ content, map }) => ({ place: `${page}:${map[0] + 1}`, text: content }))
    // The Slack app's manifest is Slack's to judge.
    .filter(({ text }) => !text.startsWith('display_information:')),
);
const releasedExamples = readFileSync(packagePath('test/adapters/cli/released/doc-examples.yaml'), 'utf8')
  .split('---\n')
  .map((text) => ({ place: `${text.slice(2, text.indexOf('\n'))} of release 0.1.0`, text }));

/** What the fragments take for granted. */
const minimal = {
  datasources: { shop: { url: 'sqlite:shop.db' } },
  agents: { sales: { datasource: 'shop' } },
  groups: Object.fromEntries(['managers', 'finance'].map((name) => [name, { members: [`${name}@example.com`] }])),
};
const scratch = mkdtempSync(join(tmpdir(), 'tabletalk-docs-'));
afterAll(() => rmSync(scratch, { recursive: true }));

test.each([...examples, ...releasedExamples])('the example at $place loads', async ({ text }) => {
  const folder = mkdtempSync(join(scratch, 'example-'));
  const file = join(folder, 'example.yaml');
  const content = parse(text);
  writeFileSync(file, text);
  if (Object.keys(content).every((key) => key in modelFileSchema.shape)) {
    expect(readYamlFile(file, modelFileSchema).value).toBeDefined();
  } else if ('pairs' in content) {
    const entries = await loadFileEntries(listKnowledgeFiles(folder)[0], {
      get: async () => undefined,
      set: async () => {},
    });
    expect(entries).toHaveLength(content.pairs.length + content.terms.length);
  } else {
    writeFileSync(file, stringify(merged(minimal, content)));
    const variables = [...text.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, valueOfVariable(name)]);
    const { config } = loadConfig(file, Object.fromEntries(variables));
    expect(Object.keys(config)).toEqual(expect.arrayContaining(Object.keys(content)));
  }
});

test.each(pages)('the links of %s lead somewhere', (page) => {
  const file = packagePath(page);
  const links = tokensOf(file)
    .flatMap((token) => [token, ...(token.children ?? [])])
    .flatMap((token) =>
      token.type.startsWith('html_')
        ? [...token.content.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, link]) => link)
        : (token.attrGet('href') ?? token.attrGet('src') ?? []),
    );
  const broken = links.filter((link) => {
    if (/^\w+:/.test(link)) return false;
    const [path, anchor] = decodeURI(link).split('#');
    const target = path ? join(dirname(file), path) : file;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test.each(['README.md', 'README.zh-CN.md'])('%s lists every page', (name) => {
  const readme = readFileSync(packagePath(name), 'utf8');
  const isListed = (page) =>
    readme.includes(`(${page})`) || (name !== 'README.md' && readme.includes(`(${inChinese(page)})`));
  expect(pages.filter((page) => page.startsWith('docs') && !isListed(page))).toEqual([]);
});

test.each(pages.filter((page) => pages.includes(inChinese(page)) && page.startsWith('docs')))(
  'the Chinese version of %s names the same keys, scopes and events',
  (page) => {
    const namesIn = (each) => new Set(readFileSync(packagePath(each), 'utf8').match(/`[a-z][\w.:*]*`|^\{"scopes.*/gm));
    expect([...namesIn(inChinese(page))]).toEqual(expect.arrayContaining([...namesIn(page)]));
  },
);

function inChinese(page) {
  return page.replace('docs/', 'docs/zh-CN/');
}

function merged(base, over) {
  if (base?.constructor !== Object || over?.constructor !== Object) return over;
  return { ...base, ...Object.fromEntries(Object.entries(over).map(([key, each]) => [key, merged(base[key], each)])) };
}

function valueOfVariable(name) {
  const prefixes = { BASE_URL: 'http://127.0.0.1/', BOT_TOKEN: 'xoxb-', APP_TOKEN: 'xapp-', APP_ID: 'cli_' };
  const [ending, prefix = ''] = Object.entries(prefixes).find(([each]) => name.endsWith(each)) ?? [];
  return prefix + 'a'.repeat(ending === 'APP_ID' ? 16 : 32);
}

/** As GitHub makes them from headings. */
function anchorsOf(file) {
  return tokensOf(file)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}
