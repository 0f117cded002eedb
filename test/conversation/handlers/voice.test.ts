import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type FakeModel, startFakeModel } from '../../fakes/model.js';
import { type ChatHarness, chatPlatforms, startChatHarness } from '../../support/chat-harness.js';

const voice = (words: string, voiceMs = 3000) => ({ name: 'audio_message.m4a', bytes: Buffer.from(words), voiceMs });

describe.each(chatPlatforms)('voice messages on %s', (platform) => {
  let whisper: FakeModel;
  let harness: ChatHarness;
  beforeAll(async () => {
    whisper = await startFakeModel();
    const transcription = { ...whisper.config, options: { language: 'en' } };
    harness = await startChatHarness(platform, { config: { models: { transcription } } });
  });
  beforeEach(() => whisper.reset());
  afterAll(() => Promise.all([harness.close(), whisper.close()]));

  it('answers under a title of what was heard, and counts the call', async () => {
    const { ask, fake, finance: user } = harness;
    const card = await ask({ user, file: voice(' Revenue, by region, in May 2025.') });
    expect(card.text).toMatch(/^🎤 “Revenue, by region, in May 2025”\nRevenue by region/);
    expect(card.text).toContain('5,000.55');
    expect(whisper.recordings).toEqual([
      { model: 'fake', language: 'en', name: platform === 'feishu' ? 'voice.ogg' : 'voice.m4a' },
    ]);
    expect((await harness.audit())[0]).toMatchObject({
      question: 'Revenue, by region, in May 2025',
      route: 'direct',
      voiceMs: 3000,
      usage: { modelCalls: 1, promptTokens: 30, completionTokens: 7 },
    });

    await fake.click({ user, message: card, label: '👍' });
    await harness.settle();
    expect(card.history.length).toBeGreaterThan(1);
    expect(card.text).toMatch(/^🎤 “Revenue, by region/);
    const followUp = await ask({ user, text: 'only East' });
    expect(followUp.text).toContain('500.50');
    expect(followUp.text).not.toMatch(/🎤|voice|audio/);
    expect(harness.logs.join()).not.toContain('by region');
  });

  it.each([
    ['2025年5月,華東的銷售額是多少?', '500.50'],
    ['2025年5月 各地區 的 銷售額。', '5,000.55'],
    ['每週一早上9點,發送上個月的銷售額。', '每周一 9:00'],
    ['Every Monday at 9 a.m., send me revenue last month.', 'Every Monday at 9:00'],
    ['every Monday to Friday at 5 p.m. Send me revenue yesterday.', 'Every weekday at 17:00'],
    ['Revenue by region. May 2025.', '5,501.05'],
    ['華東。2025年5月的銷售額!', '500.50'],
    ['華東、華南2025年5月的銷售額。', '5,501.05'],
    ['TOP 2 Products By Units, Please.', 'Teapot'],
    ['我的訂閱。', '每周一 9:00'],
  ])('understands %s with no chat model', async (words, shown) => {
    expect((await harness.ask({ user: harness.boss, file: voice(words) })).text).toContain(shown);
  });

  it('transcribes nothing in a group until its speaker addresses it to the bot', async () => {
    const { ask, fake, finance: user, boss } = harness;
    const chat = fake.addChat({ members: [user, boss] });
    const card = await ask({ user, chat, text: 'orders' });
    await fake.say({ user, replyTo: card, mention: false, file: voice('revenue') });
    const spoken = await fake.say({ user, chat, mention: false, file: voice('Revenue in May 2025.') });
    await harness.settle();
    expect(fake.messagesIn(chat)).toHaveLength(1);
    expect((await ask({ user: boss, replyTo: spoken, text: '' })).text).not.toContain('🎤');
    expect(whisper.recordings).toEqual([]);

    expect((await ask({ user, replyTo: spoken, text: '' })).text).toContain('5,501.05');
  });

  it('says why it did not listen', async () => {
    const { ask, fake, finance: user } = harness;
    expect((await ask({ user, file: voice('revenue', 121_000) })).text).toContain('may be 120 seconds long');
    expect((await ask({ user, file: voice(' '.repeat(11 * 2 ** 20)) })).text).toContain('larger than');
    expect((await ask({ user: fake.addUser({ outsider: true }), file: voice('revenue') })).text).not.toContain('🎤');
    expect(whisper.recordings).toEqual([]);
    expect((await ask({ user, file: voice(' [BLANK_AUDIO] ...') })).text).toContain('I heard no words');

    const transcription = { ...whisper.config, baseUrl: `${whisper.baseUrl}/wrong` };
    harness.configure({ config: { models: { transcription } } });
    await harness.restart();
    expect((await ask({ user, file: voice('revenue') })).text).toContain('could not be turned into text');

    harness.configure({ config: { models: { default: whisper.config }, locale: 'zh-CN' } });
    await harness.restart();
    expect((await ask({ user, file: voice('revenue') })).text).toContain('还没有配置语音识别模型');
  });
});
