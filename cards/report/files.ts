import type { TopLevelSpec } from 'vega-lite';
import type { Analysis } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/language.js';
import { fileStem } from '../file-stem.js';
import { documentOf } from './document.js';
import { reportHtml } from './html.js';
import { reportMarkdown } from './markdown.js';

interface ReportOptions {
  readonly language: Language;
  /** What changes how to read it, already in that language. */
  readonly notes: readonly string[];
  rasterize(spec: TopLevelSpec): Promise<Buffer>;
}

/** The whole analysis as one file, with its charts inside it. */
export async function reportFile(
  analysis: Analysis,
  format: 'html' | 'md',
  { language, notes, rasterize }: ReportOptions,
): Promise<{ name: string; bytes: Buffer }> {
  const document = await documentOf(analysis, language, notes, rasterize);
  return {
    name: `${fileStem(document.title, document.words.report)}.${format}`,
    bytes: Buffer.from(format === 'html' ? reportHtml(document) : reportMarkdown(document)),
  };
}
