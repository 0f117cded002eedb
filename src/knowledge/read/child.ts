import { Worker } from 'node:worker_threads';
import { packagePath } from '../../package-path.js';
import { type Job, longestDocument, type Unpacked } from './document.js';

// A process that unpacks one PDF or DOCX. A small file can inflate without end, and only a process can be held to a size.

new Worker(packagePath('dist/src/datasources/sqlite/watchdog.js'));

process.once('message', async (job: Job) => {
  process.send?.(await unpack(job));
});

async function unpack({ format, bytes }: Job): Promise<Unpacked> {
  try {
    const blocks =
      format === 'pdf'
        ? await (await import('./pdf.js')).pdfBlocks(bytes)
        : await (await import('./docx.js')).docxBlocks(Buffer.from(bytes));
    return blocks.reduce((sum, { text }) => sum + text.length, 0) > longestDocument ? 'long' : blocks;
  } catch (error) {
    return (error as Error).name === 'PasswordException' ? 'locked' : 'broken';
  }
}
