import { digest } from '../../base/digest.js';
import { anyBot, emptyId, type NewTurn, type PostEvent } from '../turn.js';

/** A turn that sends one message to a person. It is stored, and so sent, once for each key. */
export function createPostTurn(post: Pick<PostEvent, 'key' | 'at' | 'bot' | 'personId' | 'reply'>): NewTurn {
  return {
    bot: anyBot,
    thread: digest(post.key),
    event: { kind: 'post', chatId: emptyId, senderId: emptyId, ...post },
  };
}
