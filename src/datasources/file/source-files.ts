import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { throwProblem } from '../../base/problem.js';
import { requireFileIdentity } from '../connection/database-file.js';
import { isReadableTableFile } from './file-kind.js';
import type { TableFile } from './import-summary.js';
import { createUsageCounter, withErrorPrefix } from './limits.js';

/** The file at `path`, or the table files directly in that folder. A link in it counts only if it leads to one. */
export async function listSourcePaths(path: string): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true }).catch(rejectUnopened);
  const paths = entries
    .filter((entry) => !entry.isDirectory() && isDataFileName(entry.name))
    .map(({ name }) => join(path, name));
  const targets = await Promise.all(paths.map((each) => realpath(each).catch(() => each)));
  return paths.filter((_, at) => isDataFileName(basename(targets[at] ?? ''))).sort();
}

/** `version` changes whenever one of the files does. */
export async function listSourceFiles(path: string): Promise<{ version: string; read(): Promise<TableFile[]> }> {
  const paths = await listSourcePaths(path);
  const files = await Promise.all(
    paths.map(async (each) => {
      const identity = requireFileIdentity(each);
      const { size, mtimeMs, ctimeMs } = await stat(each);
      return { path: each, name: basename(each), size, version: [each, identity, size, mtimeMs, ctimeMs] };
    }),
  );
  return {
    version: files.map(({ version }) => version).join(),
    async read() {
      const addUsage = createUsageCounter({});
      const read: TableFile[] = [];
      for (const { path: each, name, size } of files)
        await withErrorPrefix({ file: name }, async () => {
          addUsage('bytes', size);
          read.push({ name, bytes: await readFile(each).catch(rejectUnopened) });
        });
      return read;
    },
  };
}

/** Excel keeps `~$name.xlsx` beside an open workbook, and a `.txt` file in a folder is usually a read-me. */
function isDataFileName(name: string): boolean {
  return isReadableTableFile(name) && !/^[.~]/.test(name) && extname(name).toLowerCase() !== '.txt';
}

function rejectUnopened({ code }: NodeJS.ErrnoException): never {
  return throwProblem('file_cannot_be_opened', { errorCode: code });
}
