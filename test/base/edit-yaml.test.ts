import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { editYaml, yamlContent } from '../../src/base/config-file/edit-yaml.js';

const model = `# Owned by finance
tables:
metrics:
  # Net of tax
  revenue:
    names: [revenue,   销售额]   # as people say it
    sql: 'sum(amount)' # in yuan

    alsoFrom:
      - lines # finer
      - days
  orders: { table: orders, sql: count(*) } # all
# The end
`;

describe('editing YAML', () => {
  it.each([
    [['metrics', 'revenue', 'sql'], 'sum(a, b)', "'sum(amount)'", 'sum(a, b)'],
    [['metrics', 'orders', 'sql'], 'sum(a, b)', 'count(*)', '"sum(a, b)"'],
    [['metrics', 'revenue', 'names'], ['revenue', '销售额', '007'], '销售额]', '销售额, "007"]'],
    [['metrics', 'revenue', 'names'], ['销售额'], 'revenue,   ', ''],
    [['metrics', 'revenue', 'alsoFrom'], ['lines'], '      - days\n', ''],
    [['metrics', 'revenue', 'unit'], 'CNY', '- days\n', '- days\n    unit: CNY\n'],
    [['metrics', 'orders', 'sql'], undefined, ', sql: count(*)', ''],
    [['metrics', 'n'], { names: ['n'], sql: 'a\nb' }, '# all\n', '# all\n  n:\n    names: [n]\n    sql: "a\\nb"\n'],
    [['tables', 't', 'time'], 'at', 'tables:\n', 'tables:\n  t:\n    time: at\n'],
    [['terms', 0], { names: ['a'], means: 'b' }, '# all\n', '# all\nterms:\n  - names: [a]\n    means: b\n'],
    [['dimensions', 'none'], undefined, '', ''],
  ])('at %j changes only that', (path, value, before, after) => {
    expect(editYaml(model, [{ path, value }])).toBe(model.replace(before, after));
  });

  it('starts from nothing, and leaves an empty list where the last item was', () => {
    const one = editYaml('# Grants', [{ path: [0], value: { who: 'everyone', tables: '*' } }]);
    expect(one).toBe('# Grants\n- who: everyone\n  tables: "*"');
    expect(editYaml(one, [{ path: [0], value: undefined }])).toBe('# Grants\n[]');
  });

  it('refuses to change another entry through an anchor', () => {
    const shared = 'a: &base { sql: x }\nb: { <<: *base, unit: u }';
    expect(() => editYaml(shared, [{ path: ['a', 'sql'], value: 'y' }])).toThrow('anchor');
    expect(editYaml(shared, [{ path: ['b', 'sql'], value: 'y' }])).toContain('unit: u, sql: y');
  });

  it('turns any content into any other, in either style', () => {
    const word = fc.constantFrom(
      'a',
      'b',
      '1',
      '007',
      'x: y',
      '# no',
      '- z',
      '*',
      'a, b',
      'two\nlines',
      '华东',
      "it's",
    );
    const { map } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, word, fc.nat(9), fc.array(tie('value'), { maxLength: 3 }), tie('map')),
      map: fc.dictionary(word, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    }));
    const property = fc.property(map, map, fc.constantFrom('flow', 'block'), (before, after, collectionStyle) => {
      const text = stringify({ top: before }, { collectionStyle, aliasDuplicateObjects: false });
      expect(yamlContent(editYaml(text, [{ path: ['top'], value: after }]))).toEqual({ top: after });
    });
    fc.assert(property, { seed: 20, numRuns: 300 });
  });
});
