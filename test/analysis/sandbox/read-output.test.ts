import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { readPythonOutput } from '../../../src/analysis/sandbox/read-output.js';
import { sandboxSchema } from '../../../src/analysis/sandbox/sandbox.js';
import { sanitizeSpec } from '../../../src/analysis/sandbox/sanitize-spec.js';
import { verifySpecsRender } from '../../../src/analysis/sandbox/verify-specs-render.js';
import { Problem } from '../../../src/base/problem.js';
import { createRasterizer } from '../../../src/charts/render/rasterizer.js';

const rasterizer = createRasterizer();
afterAll(rasterizer.close);

const read = (reply: object) =>
  readPythonOutput(
    JSON.stringify({ tables: [], charts: [], ...reply }),
    { code: 'a\nb', inputs: {} },
    sandboxSchema.parse({}),
  );
const rows = (count: number) => ({
  values: Array.from({ length: count }, (_, i) => ({ a: i, b: i * 2, c: `c${i % 20}` })),
});
const xy = { x: { field: 'a' }, y: { field: 'b' } };
const line = { data: rows(3), mark: 'line', encoding: xy };

describe('a reply that the code forged', () => {
  const table = (type: string, ...cells: unknown[]) => ({ name: 't', columns: [{ name: 'n', type }], rows: [cells] });

  test.each([
    ['nothing', {}],
    ['text in a number column', { tables: [table('number', '<b>')] }],
    ['an inexact number', { tables: [table('number', 1)] }],
    ['a ragged row', { tables: [table('text', 'a', 'b')] }],
    ['eleven tables', { tables: Array(11).fill(table('text', 'a')) }],
    [
      'an SVG as a figure',
      { charts: [{ png: btoa('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>') }] },
    ],
    ['half a PNG', { charts: [{ png: 'iVBORw0KGgoAAAAN' }] }],
  ])('is refused for %s', async (_name, reply) => {
    await expect(read(reply)).rejects.toMatchObject({ code: 'python_failed' });
  });

  test('cannot carry a value in the name of its error', async () => {
    const failure = { kinds: ['AnaError', 'KeyError'], message: 'Ana', lines: [2, 13800138000] };
    await expect(read({ failure })).rejects.toMatchObject({ message: 'line 2: b\nKeyError' });
  });

  test('gives a figure only its pixels, and not too many', async () => {
    await rasterizer.warm();
    const { default: sharp } = await import('sharp');
    const png = (side: number) =>
      sharp({ create: { width: side, height: side, channels: 3, background: 'red' } })
        .png()
        .toBuffer();
    const chart = (bytes: Buffer) => read({ charts: [{ png: bytes.toString('base64') }] });
    expect(await chart(Buffer.concat([await png(20), Buffer.from('<script>')]))).toEqual(await chart(await png(20)));
    await expect(chart(await png(2100))).rejects.toThrow('at most 4000000 pixels');
  });
});

describe('a spec from Python', () => {
  test.each([
    ['data.url', { data: { url: 'data.json' } }],
    ['layer.0.data.url', { layer: [{ ...line, data: { ...rows(1), url: 'data.json' } }] }],
    ['data.values', { data: { sequence: { start: 0, stop: 1e6 } } }],
    ['data.values', { data: rows(5001) }],
    ['mark.type', { mark: { type: 'image', url: 'a.png' } }],
    ['transform', { transform: [{ calculate: 'pad("", 1e6)', as: 'b' }] }],
    ['params', { params: [{ name: 'p', expr: '1' }] }],
    ['repeat', { repeat: ['a', 'b'] }],
    ['encoding.row', { encoding: { ...xy, row: { field: 'a' } } }],
    ['encoding.x.bin', { encoding: { ...xy, x: { field: 'a', bin: { step: 1e-4 } } } }],
    ['encoding.x.scale.type', { encoding: { ...xy, x: { field: 'a', scale: { type: 'log' } } } }],
    ['encoding.color.value', { encoding: { ...xy, color: { value: 'url(a.svg)' } } }],
    ['encoding.y', { encoding: { ...xy, y: { field: 'Ana' } } }],
    ['encoding.y', { encoding: { ...xy, y: { field: 'c', type: 'quantitative' } } }],
    ['encoding.x', { data: rows(101), encoding: { ...xy, x: { field: 'a', type: 'ordinal' } } }],
    ['encoding', { data: rows(25), encoding: { ...xy, color: { field: 'a' } } }],
    ['data', { data: rows(1000), mark: 'area', encoding: { ...xy, color: { field: 'c' } } }],
    ['mark', { mark: undefined }],
  ])('is refused at %s', (place, change) => {
    expect(() => sanitizeSpec({ ...line, ...change })).toThrow(`In a chart, at ${place}: `);
    expect(() => sanitizeSpec({ ...line, ...change })).not.toThrow('Ana');
  });

  test('loses expressions, links and sizes of its own', () => {
    const axis = { labelExpr: 'pad("", 1e6)', tickCount: 1e6, format: '999999d' };
    const dressed = {
      ...line,
      width: 1e6,
      config: { style: { line: { href: 'a.html' } } },
      mark: { type: 'line', href: 'a.html', color: 'url(a.svg)', strokeWidth: { expr: '1' } },
      encoding: { x: { ...xy.x, axis, scale: { domain: [0, 1e-9] } }, y: xy.y, href: { field: 'c' } },
    };
    expect(sanitizeSpec(dressed)).toEqual(sanitizeSpec({ ...line, encoding: { ...xy, x: { ...xy.x, axis: {} } } }));
  });

  test("keeps a field's name out of everything but its title, and shares channels among layers", () => {
    const name = 'a.b"]+x';
    const spec = sanitizeSpec({
      data: { values: [{ [name]: 2, day: '2026-03-01', unused: 1 }] },
      encoding: { x: { field: 'day' } },
      layer: [{ mark: 'line', encoding: { y: { field: name } } }],
    });
    expect(spec).toMatchObject({
      layer: [
        {
          encoding: {
            x: { field: 'x', type: 'temporal', axis: { format: '%Y-%m-%d' } },
            y: { field: 'y', type: 'quantitative', title: name },
          },
        },
      ],
    });
    expect(spec).toHaveProperty('layer.0.data.values', [{ x: '2026-03-01T00:00:00', y: 2 }]);
  });

  test("lets a layer's constant replace a shared field", () => {
    const layer = [{ mark: 'line' }, { mark: 'rule', encoding: { y: { datum: 3 } } }];
    expect(sanitizeSpec({ ...line, layer })).toHaveProperty('layer.1.encoding.y', { datum: 3 });
  });

  test('is tried in a thread of its own, which a spec that loops cannot hold', async () => {
    const looping = {
      data: { values: [{ a: 0 }, { a: 5e-324 }] },
      mark: 'bar',
      encoding: { x: { field: 'a', bin: true } },
    } as const;
    await expect(verifySpecsRender([looping], 2000)).rejects.toMatchObject({ code: 'python_failed' });
    await expect(verifySpecsRender([sanitizeSpec(looping)])).resolves.toBeUndefined();
    await expect(verifySpecsRender([{ ...line, mark: 'line', width: 1e4, height: 1e4 }])).rejects.toThrow(
      'could not be drawn',
    );
  });

  test('is either refused or drawn at a sane size', async () => {
    const maybe = <T>(...values: T[]) => fc.constantFrom(undefined, undefined, undefined, ...values);
    const channel = fc.record({
      field: fc.constantFrom('n', 'm', 'n', 'day', 'text'),
      type: maybe('nominal', 'ordinal'),
      aggregate: maybe(undefined, 'count', 'mean'),
      bin: maybe(undefined, true),
      stack: maybe('normalize'),
      timeUnit: maybe(undefined, undefined, undefined, 'yearmonth'),
      scale: maybe({ zero: false }),
    });
    const number = fc.constantFrom(0, 1, -1, 5e-324, 1e-20, 1e21, -1e21, 1 + 2 ** -52, null);
    const row = fc.record({
      n: number,
      m: number,
      day: fc.constantFrom('0001-01-01', '2026-03-01', '9999-12-31'),
      text: fc.constantFrom('', '"\'\\', '长'.repeat(400), 'a\u0001'),
    });
    const spec = fc.record({
      data: fc.record({ values: fc.array(row, { minLength: 1, maxLength: 4 }) }),
      mark: fc.constantFrom(...'bar line area point rect text arc boxplot'.split(' ')),
      encoding: fc.record({ x: channel, y: channel, color: channel, size: channel }, { requiredKeys: ['x', 'y'] }),
    });
    let drawn = 0;
    const check = async (given: object) => {
      try {
        const png = await rasterizer.rasterize(sanitizeSpec(given));
        expect(png.readUInt32BE(16) * png.readUInt32BE(20)).toBeLessThan(4_000_000);
        drawn++;
      } catch (error) {
        if (!(error instanceof Problem))
          await expect(read({ charts: [{ spec: given }] })).rejects.toThrow('could not be drawn');
      }
    };
    await fc.assert(fc.asyncProperty(spec, check), {
      seed: 5,
      numRuns: 40,
      endOnFailure: true,
    });
    expect(drawn).toBeGreaterThan(5);
  });
});
