import { deflateSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';

const w = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

export const paragraph = (text: string, { style = '', bold = false } = {}) =>
  `<w:p>${style && `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>`}<w:r>${bold ? '<w:rPr><w:b/></w:rPr>' : ''}<w:t>${text}</w:t></w:r></w:p>`;

export const table = (rows: string[][]) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`).join('')}</w:tbl>`;

/** Chinese Word calls its heading styles `1` and `2`. */
export const docx = (...body: string[]) =>
  zipSync({
    'word/document.xml': strToU8(`<w:document ${w}><w:body>${body.join('')}</w:body></w:document>`),
    'word/styles.xml': strToU8(
      `<w:styles ${w}>${[1, 2].map((n) => `<w:style w:type="paragraph" w:styleId="${n}"><w:name w:val="heading ${n}"/></w:style>`).join('')}</w:styles>`,
    ),
  });

/** Each page is its lines, with their type sizes. */
export function pdf(...pages: [size: number, text: string][][]) {
  const font = '/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_page, at) => `${3 + at * 2} 0 R`).join(' ')}]>>`,
    ...pages.flatMap((lines, at) => {
      const drawn = lines.map(([size, text], row) => `BT /F ${size} Tf 50 ${780 - row * 18} Td (${text}) Tj ET`);
      const stream = deflateSync(drawn.join('\n')).toString('latin1');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]${font}/Contents ${4 + at * 2} 0 R>>`,
        `<</Length ${stream.length}/Filter/FlateDecode>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`, 'latin1');
}
