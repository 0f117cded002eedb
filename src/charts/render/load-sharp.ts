import { accessSync, constants, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type sharp from 'sharp';
import { packagePath } from '../../base/package-path.js';

/** The one way to load sharp: without the font set first, Chinese is drawn as boxes for the life of the process. */
export async function loadSharp(): Promise<typeof sharp> {
  // Both are read when sharp loads, and only from the main thread's environment. On macOS Pango would skip fontconfig.
  process.env.FONTCONFIG_FILE = packagePath('dist/font/fonts.conf');
  process.env.PANGOCAIRO_BACKEND = 'fontconfig';
  ensureFontCache();
  const { default: image } = await import('sharp');
  // No image is drawn twice, and these are too small to share among threads.
  image.cache(false);
  image.concurrency(1);
  return image;
}

/** Fontconfig prints errors when it cannot write its cache, as under a service account with no home. */
function ensureFontCache(): void {
  try {
    // With no HOME, Node knows the account's home and fontconfig does not.
    process.env.XDG_CACHE_HOME ||= join(homedir(), '.cache');
    const usual = join(process.env.XDG_CACHE_HOME, 'fontconfig');
    mkdirSync(usual, { recursive: true });
    accessSync(usual, constants.W_OK);
  } catch {
    // A fixed name in the shared temporary folder would let another user supply the cache.
    const own = mkdtempSync(join(tmpdir(), 'tabletalk-fonts-'));
    process.env.XDG_CACHE_HOME = own;
    process.once('exit', () => rmSync(own, { recursive: true, force: true }));
  }
}
