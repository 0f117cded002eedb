import { expect, it } from 'vitest';
import { editEnvFile, readEnvFile } from '../../../src/app/config/env-file.js';
import { loadConfig } from '../../../src/app/config/load-config.js';
import { createTempFolder } from '../../support/temp-folder.js';

const base = 'datasources:\n  shop:\n    url: sqlite:shop.db\nagents:\n  shop:\n    datasource: shop\n';
const load = (text: string, environment = {}) =>
  loadConfig(createTempFolder({ 't.yaml': text }).path('t.yaml'), environment).config;
const variable = (name: string) => `\${${name}}`;

it.each(['\r\n', '\r'])('reads lines that end in %j, after a byte-order mark', (end) => {
  const { cwd } = createTempFolder({ '.env': `\ufeff# Keys${end}A=1${end}  ${end}B="x y"${end}stray${end}export C=3` });
  expect(readEnvFile(cwd)).toEqual({ A: '1', B: 'x y', C: '3' });
  expect(load(`\ufeff# Shop\n${base}`.replaceAll('\n', end)).agents.shop.datasource).toBe('shop');
});

it('keeps codes as they were typed, and still reads numbers', () => {
  const codes = ['007', '+8613800000000', '110101199003070011', '1E5', '12'];
  const config = load(`${base}fiscalYearStart: 04\ngroups: { a: { attributes: { code: [${codes.join(', ')}] } } }`);
  expect([config.groups.a.attributes.code, config.fiscalYearStart]).toEqual([codes, 4]);
});

it('takes a variable as a number only where one is wanted', () => {
  const config = load(`${base}server:\n  port: ${variable('N')}\nmodels:\n  default:\n    model: ${variable('N')}`, {
    N: '8080',
  });
  expect([config.server.port, config.models.default.model]).toEqual([8080, '8080']);
});

it('takes an empty section for none, but never an empty access for the default', () => {
  expect(load(`${base}bots:\n`).bots).toEqual({});
  expect(() => load(`${base}    access:\n`)).toThrow(':7: agents.shop.access: Give it a value');
});

it.each([
  [base.replace('    url', '\turl'), ':3: Indent with spaces'],
  [`timezone:\u00a0UTC\n${base}`, ':1: This line has a no-break'],
  [`timezone：UTC\n${base}`, ':1: Write a plain colon'],
  [`\`\`\`yaml\n${base}\`\`\`\n`, 'Remove the ```'],
  [`${base}server: { host: ${variable('HOST')} }`, ':7: Inside { }'],
  [`${base}store: ${variable('STORE:-x')}`, ':7: store: Write just'],
  [`${base}    valuesToModel: no`, ':7: agents.shop.valuesToModel: Write true or false.'],
  [`${base}server:\n  <<: 1`, ':1: Merge sources'],
])('names the cause in %j', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

it('keeps any secret in .env exactly, or says that it cannot', () => {
  const { cwd } = createTempFolder();
  const secrets = { A: 'a#b c', B: `it's "so"`, C: "a'`b", D: ' $HOME\\n ', E: '密码=' };
  const edit = editEnvFile(cwd, {});
  for (const [name, value] of Object.entries(secrets)) edit.addSecret(name, value);
  expect(() => edit.addSecret('F', `'a' "b" \`c\` #`)).toThrow('all three kinds');
  edit.save();
  expect(readEnvFile(cwd)).toEqual(secrets);
});
