import { Worker } from 'node:worker_threads';
import { packagePath } from '../../base/package-path.js';
import { type ExtractionJob, type ExtractionResult, maxDocumentLength } from './document.js';

// A child process that extracts the text of one PDF or DOCX. A small file can decompress to any size, and only a
// process can have a memory limit.

new Worker(packagePath('dist/src/datasources/sqlite/watchdog.js'));

process.once('message', async (job: ExtractionJob) => {
  process.send?.(await extractBlocks(job));
});

async function extractBlocks({ format, bytes }: ExtractionJob): Promise<ExtractionResult> {
  try {
    const blocks =
      format === 'pdf'
        ? await (await import('./pdf.js')).readPdfBlocks(bytes)
        : await (await import('./docx.js')).readDocxBlocks(Buffer.from(bytes));
    return blocks.reduce((sum, { text }) => sum + text.length, 0) > maxDocumentLength ? 'long' : blocks;
  } catch (error) {
    return (error as Error).name === 'PasswordException' ? 'locked' : 'broken';
  }
}
