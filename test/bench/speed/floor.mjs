// The least that a charted answer can cost: the query on the bare driver, Vega, sharp, one upload and one send.
import Database from 'libsql';
import { parse, View } from 'vega';
import { compile } from 'vega-lite';
import { loadSharp } from '../../../dist/src/charts/render/load-sharp.js';

const database = new Database(process.argv[2]);
database.exec('PRAGMA cache_size = -65536');
const sharp = await loadSharp();

async function post({ url, token }, path, body) {
  const plain = body.constructor === Object;
  const response = await fetch(new URL(path, url), {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, ...(plain && { 'content-type': 'application/json' }) },
    body: plain ? JSON.stringify(body) : body,
  });
  const text = await response.text();
  const reply = text.startsWith('{') ? JSON.parse(text) : {};
  if (!response.ok || reply.code || reply.error) throw new Error(`${path}: ${text}`);
  return reply;
}

const senders = {
  async feishu(to, png, text) {
    const form = new FormData();
    form.set('image_type', 'message');
    form.set('image', new Blob([png]));
    const { data } = await post(to, '/open-apis/im/v1/images', form);
    const elements = [
      { tag: 'img', scale_type: 'fit_horizontal', img_key: data.image_key, alt: { tag: 'plain_text', content: text } },
    ];
    const content = JSON.stringify({ schema: '2.0', config: { update_multi: true }, body: { elements } });
    const message = { receive_id: to.chat, msg_type: 'interactive', content };
    await post(to, '/open-apis/im/v1/messages?receive_id_type=chat_id', message);
  },
  async slack(to, png, text) {
    const call = (method, fields) => post(to, `/api/${method}`, new URLSearchParams(fields));
    const { upload_url, file_id } = await call('files.getUploadURLExternal', { filename: 'a.png', length: png.length });
    await post(to, upload_url, png);
    await call('files.completeUploadExternal', { files: JSON.stringify([{ id: file_id }]) });
    const blocks = JSON.stringify([{ type: 'image', slack_file: { id: file_id }, alt_text: 'Chart' }]);
    await call('chat.postMessage', { channel: to.chat, text, blocks });
  },
};

async function answer({ sql, spec, to }) {
  const rows = database.prepare(sql).raw().all();
  if (!spec) return;
  const view = new View(parse(compile(spec).spec), { renderer: 'none' });
  const svg = Buffer.from(await view.toSVG());
  view.finalize();
  const png = await sharp(svg, { density: 144 }).removeAlpha().png({ compressionLevel: 3 }).toBuffer();
  await senders[to.platform](to, png, String(rows[0]));
}

process.on('message', async (jobs) => {
  const line = jobs.values();
  const lane = async () => {
    for (const job of line) await answer(job);
  };
  await Promise.all([lane(), lane(), lane(), lane()]);
  process.send({});
});
process.on('disconnect', () => process.exit(1));
process.send({});
