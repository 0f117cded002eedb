import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import sharp from 'sharp';
import { parse, View } from 'vega';
import { compile } from 'vega-lite';
import { afterAll, describe, expect, it } from 'vitest';
import { resultWords } from '../../cards/wording/result.js';
import { packagePath } from '../../src/base/package-path.js';
import { buildChartSpec } from '../../src/charts/chart-spec.js';
import { suitableChartKinds } from '../../src/charts/choose-chart.js';
import { createRasterizer } from '../../src/charts/render/rasterizer.js';
import { extractSpecTemplate } from '../../src/charts/render/spec-template.js';
import renderSvg from '../../src/charts/svg-worker.js';
import { inferResultShape, type ResultCoverage } from '../../src/results/result-shape.js';
import type { ChartKind } from '../../src/semantic/queries/chart-kind.js';
import type { Result, ResultColumn } from '../../src/sql/result.js';
import {
  buyers,
  byMonth,
  byRegion,
  channel,
  day,
  derived,
  month,
  number,
  orders,
  refundRate,
  region,
  resultOf,
  revenue,
  text,
  times,
} from '../results/samples.js';

function specOf(result: Result, kind: ChartKind, coverage?: ResultCoverage) {
  const spec = buildChartSpec(inferResultShape(result, coverage), kind, resultWords.en);
  if (!spec) throw new Error(`No ${kind} chart.`);
  return spec;
}
const drawn = (result: Result, kind: ChartKind, coverage?: ResultCoverage) => renderSvg(specOf(result, kind, coverage));
const textsIn = (svg: string) => [...svg.matchAll(/>([^<>]+)<\/(?:text|tspan)>/g)].map((match) => match[1]);
/** How many points each stretch of line joins. */
const stretches = (svg: string) =>
  [...svg.matchAll(/mark-line[^>]*><path d="([^"]*)"/g)].map((match) => match[1]?.split('L').length);
const long = (measure: ResultColumn) => resultOf([region, measure], ...times(200, (i) => `r${i}|${200 - i}`));

const label = fc.oneof(fc.constantFrom('a', 'b', '华东', '', null), fc.string({ unit: 'binary', maxLength: 80 }));
const date = fc.oneof(
  fc.constantFrom('2026-01-01', '2026-02-01', '2026-04-01', '0001-01-01', '9999-12-01', 'infinity', null),
);
const value = fc.oneof(fc.nat(50).map(String), fc.double().map(String), fc.constantFrom(null, '0', '-3'));
const results = fc
  .tuple(
    fc.subarray([month, region, text('name')], { maxLength: 2 }),
    fc.subarray([revenue, derived(revenue, 'previous'), refundRate, number('n')], { minLength: 1 }),
  )
  .chain(([keys, measures]) => {
    const row = fc.tuple(...keys.map((key) => (key === month ? date : label)), ...measures.map(() => value));
    const rows = fc.uniqueArray(row, {
      maxLength: 25,
      size: 'max',
      selector: (cells) => JSON.stringify(keys.length ? cells.slice(0, keys.length) : cells),
    });
    return fc.record({ columns: fc.constant([...keys, ...measures]), rows, truncated: fc.boolean() });
  });
const drawnKinds = (result: Result) =>
  suitableChartKinds(result).filter((kind) => kind !== 'table' && kind !== 'number');

describe('choosing a chart', () => {
  const grid = times(6, (i) => `r${i >> 1}|c${i % 2}|${i + 1}`);
  it.each([
    ['one value', resultOf([revenue], '1'), 'number'],
    ['one point in time', resultOf([month, revenue], '2026-01-01|1'), 'number'],
    ['a series', byMonth, 'line bar horizontal_bar'],
    ['a few categories', byRegion, 'bar horizontal_bar pie'],
    [
      'shares',
      resultOf([region, revenue, derived(revenue, 'share')], 'A|3|0.75', 'B|1|0.25'),
      'pie bar horizontal_bar',
    ],
    ['negatives', resultOf([region, revenue], 'A|3', 'B|-1'), 'bar horizontal_bar'],
    ['ratios', resultOf([region, refundRate], 'A|0.3', 'B|0.7'), 'bar horizontal_bar'],
    ['averages', resultOf([text('region'), number('avg_price')], 'A|3', 'B|7'), 'bar horizontal_bar'],
    ['cut-off rows', { ...byRegion, truncated: true }, 'bar horizontal_bar'],
    ['many model-written counts', long(number('n')), 'horizontal_bar'],
    ['a grid of sums', resultOf([region, channel, revenue], ...grid), 'grouped_bar stacked_bar'],
    ['a grid of distinct counts', resultOf([region, channel, buyers], ...grid), 'grouped_bar'],
    [
      'the best days',
      resultOf([day, revenue], '2026-03-01|9', '2026-01-01|8', '2026-05-01|7'),
      'bar horizontal_bar pie',
    ],
    [
      'pairs of numbers',
      resultOf([number('price'), number('units')], ...times(6, (i) => `${i}|${(i * 7) % 5}`)),
      'scatter',
    ],
    ['names', resultOf([text('name')], 'A', 'B'), ''],
    ['nothing but NULLs', resultOf([region, revenue], 'A|~', 'B|~'), ''],
    ['no rows', resultOf([region, revenue]), ''],
  ])('for %s', (_, result, kinds) => {
    expect(suitableChartKinds(result).join(' ')).toBe(`${kinds} table`.trim());
  });
});

describe('drawing a chart', () => {
  it('folds a long tail into Other only when it adds up', async () => {
    expect(textsIn(await drawn(long(orders), 'horizontal_bar'))).toEqual(
      expect.arrayContaining(['r11', 'Other (188)', '17.8K']),
    );
    for (const svg of [
      await drawn(long(buyers), 'horizontal_bar'),
      await drawn(long(orders), 'horizontal_bar', { partial: true }),
    ]) {
      expect(svg).not.toContain('Other');
      expect(svg).toContain('The first 12 of 200');
    }
  });

  it('keeps the order of the query, and NULL apart from text that reads like it', async () => {
    const texts = textsIn(await drawn(resultOf([region, orders], 'b|1', '~|3', '(none)|4', 'a|2'), 'horizontal_bar'));
    expect(texts).toEqual(['b', '(none)', '(none)', 'a', '1', '3', '4', '2', 'Orders']);
  });

  it('breaks a line at a NULL and at a missing bucket', async () => {
    const rows = ['01|1', '02|2', '04|3', '05|4', '06|5', '07|~', '08|6', '09|7'].map((row) => `2026-01-${row}`);
    expect(stretches(await drawn(resultOf([day, orders], ...rows), 'line'))).toEqual([2, 3, 2]);
  });

  it('does not join an unfinished bucket to the line', async () => {
    const svg = await drawn(byMonth, 'line', { unfinishedFrom: '2026-12-01' });
    expect(stretches(svg)).toEqual([4, 1]);
    expect(textsIn(svg)).toContain('so far');
  });

  it('names each year along a long axis', async () => {
    const days = times(1000, (i) => `${new Date(Date.UTC(2024, 3, 1 + i)).toISOString().slice(0, 10)}|${i}`);
    expect(textsIn(await drawn(resultOf([day, orders], ...days), 'line'))).toEqual(
      expect.arrayContaining(['2024', '2025', '2026']),
    );
  });

  it('draws the period compared with beside the current one', async () => {
    const svg = await drawn(
      resultOf([month, orders, derived(orders, 'previous')], '2026-01-01|5|4', '2026-02-01|6|5'),
      'line',
    );
    expect(stretches(svg)).toEqual([2, 2]);
    expect(textsIn(svg)).toContain('Previous');
  });

  it('gives measures of another unit or scale an axis of their own', () => {
    const panels = (columns: ResultColumn[], values: string) =>
      specOf(resultOf([month, ...columns], `2026-01-01|${values}`, `2026-02-01|${values}`), 'line');
    expect(panels([orders, buyers], '50|40')).toMatchObject({ vconcat: { length: 1 } });
    expect(panels([orders, buyers], '5000|40')).toMatchObject({ vconcat: { length: 2 } });
    expect(panels([orders, revenue], '50|40')).toMatchObject({ vconcat: { length: 2 } });
  });

  it('writes names and values as they are', async () => {
    const result = resultOf([text('a.b'), number(`x[0].y"'`)], "'+1+'|1", '<i>|2', 'constructor|3');
    for (const kind of ['bar', 'horizontal_bar', 'pie'] as const)
      expect(textsIn(await drawn(result, kind))).toEqual(
        expect.arrayContaining([`X[0].y"'`, "'+1+'", '&lt;i&gt;', 'constructor']),
      );
  });

  it('draws from a shared template just what Vega draws from the spec itself', async () => {
    await fc.assert(
      fc.asyncProperty(results, async (result) => {
        for (const kind of drawnKinds(result)) {
          const spec = specOf(result, kind);
          const view = new View(parse(compile(structuredClone(spec)).spec), { renderer: 'none' });
          expect(await renderSvg(spec)).toBe(await view.toSVG());
        }
      }),
      { seed: 8, numRuns: 60, examples: [[byMonth], [byRegion], [byRegion]] },
    );
  });

  it('has one template for charts that differ only in their figures and words', () => {
    const [a, b] = [resultOf([region, revenue], 'x|1', 'y|4'), resultOf([region, revenue], 'p|3', 'q|6', 'r|2')];
    expect(extractSpecTemplate(specOf(a, 'bar')).text).toBe(extractSpecTemplate(specOf(b, 'bar')).text);
  });

  it('lays bars on their side when the words for the values would not fit under them', () => {
    const values = { 东北: ['Northeastern'], 西北: ['Northwestern'] };
    const rows = ['东北', '西北', 'a', 'b', 'c', 'd', 'e'].map((name, at) => `${name}|${at + 1}`);
    expect(suitableChartKinds(resultOf([region, revenue], ...rows))[0]).toBe('bar');
    expect(suitableChartKinds(resultOf([{ ...region, values }, revenue], ...rows))[0]).toBe('horizontal_bar');
  });

  it('is the same in any process time zone', async () => {
    const script = `import svgOf from '${pathToFileURL(packagePath('dist/src/charts/svg-worker.js'))}';
      import { resultBlocks } from '${pathToFileURL(packagePath('dist/cards/blocks/result-blocks.js'))}';
      const { blocks } = resultBlocks(${JSON.stringify(byMonth)}, { language: 'en' });
      process.stdout.write(await svgOf(blocks.find((block) => block.spec).spec));`;
    for (const TZ of ['Pacific/Kiritimati', 'America/Los_Angeles'])
      expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], { env: { TZ } }).toString()).toBe(
        await drawn(byMonth, 'line'),
      );
  });
});

describe('the rasterizer', () => {
  const rasterizer = createRasterizer();
  afterAll(() => rasterizer.close());

  it('draws Chinese with real glyphs on opaque paper', async () => {
    await rasterizer.warm();
    const [first, second] = await Promise.all(
      ['华', '东'].map((name) =>
        rasterizer.rasterize({
          title: name,
          mark: 'point',
          data: { values: [] },
          config: { font: 'Noto Sans SC', title: { fontSize: 200 }, view: { stroke: null } },
        }),
      ),
    );
    // A missing glyph is a box, whose top edge is one long stroke.
    for (const png of [first, second]) {
      const { data, info } = await sharp(png).trim().greyscale().raw().toBuffer({ resolveWithObject: true });
      expect(data.subarray(info.width, info.width * 2).filter((shade) => shade < 128).length).toBeLessThan(
        info.width / 3,
      );
    }
    expect(await sharp(first).metadata()).toMatchObject({ format: 'png', hasAlpha: false });
  });

  it('refuses a spec that loads a file, and goes on working', async () => {
    const spec = { data: { url: pathToFileURL(packagePath('package.json')).href }, mark: 'point' } as const;
    await expect(rasterizer.rasterize(spec)).rejects.toThrow();
    expect((await rasterizer.rasterize(specOf(byRegion, 'bar'))).length).toBeGreaterThan(1000);
  });

  it('draws every kind it offers, at a size a card can hold, for any result', async () => {
    await fc.assert(
      fc.asyncProperty(results, async (result) => {
        for (const kind of drawnKinds(result)) {
          const { width, height } = await sharp(
            await rasterizer.rasterize(specOf(result, kind, { unfinishedFrom: '2026-04-01' })),
          ).metadata();
          expect(width).toBeLessThan(1050);
          expect(height).toBeLessThan(2400);
        }
      }),
      { seed: 7, numRuns: 120 },
    );
  });
});
