interface CellTextCollector {
  open(name: string): void;
  text(text: string): void;
  close(name: string): void;
  take(): string;
}

/** Gathers a cell's value or its runs of rich text, without the phonetic guides that Japanese text carries. */
export function createCellTextCollector(): CellTextCollector {
  let gathered = '';
  let inValue = false;
  let inGuide = false;
  return {
    open(name) {
      inValue = name === 't' || name === 'v';
      if (name === 'rPh') inGuide = true;
    },
    text(text) {
      if (inValue && !inGuide) gathered += text;
    },
    close(name) {
      inValue = false;
      if (name === 'rPh') inGuide = false;
    },
    take() {
      const text = gathered.includes('_x') ? gathered.replace(/_x([\da-f]{4})_/gi, decodeEscape) : gathered;
      gathered = '';
      return text.includes('\r') ? text.replace(/\r+\n?/g, '\n') : text;
    },
  };
}

function decodeEscape(_: string, hex: string): string {
  return String.fromCharCode(Number.parseInt(hex, 16));
}
