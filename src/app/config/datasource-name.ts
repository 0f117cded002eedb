import { basename, extname } from 'node:path';
import { fileUrlPattern } from '../../datasources/file-url.js';

/** A name for a datasource: that of its database or file. */
export function datasourceNameFromUrl(url: string): string {
  const path = fileUrlPattern.exec(url)?.[2] ?? URL.parse(url)?.pathname ?? '';
  const stem = basename(path, extname(path)).replace(/%[\da-f]{2}/gi, '');
  return (
    stem
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_-]+/gu, '_')
      .slice(0, 40) || 'data'
  );
}
