import type sharp from 'sharp';
import { packagePath } from '../package-path.js';

/** The one way to load sharp: without the font set first, Chinese is drawn as boxes for the life of the process. */
export async function loadSharp(): Promise<typeof sharp> {
  // Both are read when sharp loads, and only from the main thread's environment. On macOS Pango would skip fontconfig.
  process.env.FONTCONFIG_FILE = packagePath('dist/font/fonts.conf');
  process.env.PANGOCAIRO_BACKEND = 'fontconfig';
  const { default: image } = await import('sharp');
  // No image is drawn twice, and these are too small to share among threads.
  image.cache(false);
  image.concurrency(1);
  return image;
}
