import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import * as feishu from '../../../adapters/feishu/setup.js';
import { slackManifest, slackSetupSteps } from '../../../adapters/slack/setup.js';
import { packagePath } from '../../../src/base/package-path.js';

const page = (name: string) => readFileSync(packagePath('docs', name), 'utf8').replace(/`([^`\n]+)`/g, '$1');

it('documents the Feishu scopes, events and steps as they are', () => {
  const doc = page('feishu.md');
  const listed = [
    ...feishu.feishuScopes,
    ...Object.keys(feishu.feishuOptionalScopes),
    ...feishu.feishuEvents,
    ...feishu.feishuCallbacks,
  ];
  expect(new Set(doc.match(/\b(im|contact|card|sheets|bitable|wiki|drive|docs)([:.]\w+){1,5}/g))).toEqual(
    new Set(listed),
  );
  for (const step of feishu.feishuSetupSteps) expect(doc).toContain(step.replaceAll('`', ''));
  expect(JSON.parse(/^\{"scopes.*/m.exec(doc)?.[0] ?? '')).toEqual(JSON.parse(feishu.feishuAppSetup.snippets.Scopes));
});

it('documents the Slack manifest and steps as they are', () => {
  const doc = page('slack.md');
  expect(parse(/^display_information:[^`]*/m.exec(doc)?.[0] ?? '')).toEqual(slackManifest());
  for (const step of slackSetupSteps) expect(doc).toContain(step.replaceAll('`', ''));
});
