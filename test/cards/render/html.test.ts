import { expect, it } from 'vitest';
import { renderHtml } from '../../../cards/render/html.js';

it('keeps a sign on the line of its amount', () => {
  const blocks = [{ kind: 'text', text: '贡献 -¥281,466.59 <b>' }] as const;
  expect(renderHtml({ tone: 'answer', language: 'zh-CN', summary: '', blocks }, () => '')).toContain(
    '贡献 <span class="signed">-¥2</span>81,466.59 &lt;b&gt;',
  );
});
