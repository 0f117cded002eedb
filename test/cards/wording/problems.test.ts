import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { problemCauseText } from '../../../cards/wording/problems/problem-text.js';
import { packagePath } from '../../../src/base/package-path.js';
import { problemDetail, problemMessage } from '../../../src/base/problem.js';
import { problemCatalogue } from '../../../src/base/problems/catalogue.js';

const cause = problemDetail('file_empty');
const samples = {
  cause,
  causes: [cause],
  grain: 'month',
  span: 'year',
  part: 'name',
  kind: 'metric',
  unit: 'rows',
  storage: 'epoch',
  millions: 7,
  names: ['柒'],
};
const parameters = new Proxy(samples, { get: (known, name) => known[name] ?? '柒' });
/** Three words in a row. SQL keywords and the names of settings are shorter. */
const englishPhrase = /\b[a-z]+ [a-z]+ [a-z]+\b/i;

test('words every code in Chinese, with no English sentence left', () => {
  for (const code of Object.keys(problemCatalogue)) {
    const english = problemMessage(code, parameters);
    const chinese = problemCauseText(english, 'zh-CN');
    expect(chinese, code).toMatch(/\p{Script=Han}/u);
    expect(chinese, code).not.toMatch(englishPhrase);
    expect(english.message + chinese, code).not.toMatch(/undefined|NaN|\[object/);
  }
});

test('never shows an instruction to the model, in either language', () => {
  const codes = Object.keys(problemCatalogue).filter((code) => problemCatalogue[code].audience === 'model');
  expect(codes).toContain('plan_not_allowed');
  for (const code of codes) {
    const instruction = problemMessage(code, parameters);
    for (const language of ['en', 'zh-CN'])
      expect(problemCauseText(instruction, language)).not.toContain(instruction.message);
  }
});

test('defines each code in one area only', async () => {
  const files = readdirSync(packagePath('src/base/problems'));
  const modules = await Promise.all(files.map((file) => import(packagePath('src/base/problems', file))));
  const areas = modules.flatMap(Object.entries).filter(([name]) => name.endsWith('Problems'));
  expect(areas.flatMap(([, area]) => Object.keys(area)).sort()).toEqual(Object.keys(problemCatalogue).sort());
});
