import type { TopLevelSpec } from 'vega-lite';
import type { Analysis } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/text/language.js';
import { safeFileName } from '../files/safe-file-name.js';
import { reportWords } from '../wording/report.js';
import { buildReportDocument } from './document.js';
import { renderReportHtml } from './html.js';
import { renderReportMarkdown } from './markdown.js';
import { buildAnalysisWorkbook } from './workbook.js';

interface ReportFileOptions {
  readonly language: Language;
  /** Caveats for the reader, already written in `language`. */
  readonly notes: readonly string[];
  rasterize(spec: TopLevelSpec): Promise<Buffer>;
}

/** The whole analysis as one file, with its charts inside it. */
export async function buildReportFile(
  analysis: Analysis,
  format: 'html' | 'md' | 'xlsx',
  { language, notes, rasterize }: ReportFileOptions,
): Promise<{ name: string; bytes: Buffer }> {
  if (format === 'xlsx')
    return {
      name: `${safeFileName(analysis.question, reportWords[language].report)}.xlsx`,
      bytes: await buildAnalysisWorkbook(analysis, notes, language),
    };
  const document = await buildReportDocument(
    analysis,
    language,
    notes,
    async (spec) => `data:image/png;base64,${(await rasterize(spec)).toString('base64')}`,
  );
  return {
    name: `${safeFileName(document.title, document.words.report)}.${format}`,
    bytes: Buffer.from(format === 'html' ? renderReportHtml(document) : renderReportMarkdown(document)),
  };
}
