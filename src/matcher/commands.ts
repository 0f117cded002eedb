import { normalizeMessage } from '../text/language.js';

const commandPatterns = {
  start_over:
    /^(start (over|again|afresh)|reset|new (topic|chat|question)|clear|重新开始|重新開始|重来|重置|清空(上下文|对话|记忆)?|新话题|换个话题)$/,
  stop: /^(stop|cancel|停|停止|停下|取消)$/,
  bind: /^(bind|绑定|綁定)( [\p{L}\p{N}_-]+( ?[,、+] ?[\p{L}\p{N}_-]+| and [\p{L}\p{N}_-]+)*)?$/u,
  unbind: /^(unbind|解绑|解綁|解除绑定|取消绑定)$/,
  status: /^(status|状态|狀態)$/,
  console: /^(console|admin|控制台|后台|管理后台)$/,
  sign_in: /^(sign[ -]?in|log[ -]?in|登[录陆錄入](网页版?)?|网页版)$/,
  // Asking to cancel one gets the list, which has a button for each.
  schedules:
    /^((list |show )?(my )?(schedules|alerts|subscriptions)|(cancel|stop|delete|remove) (all )?(my |the |this |that )?((\w+ )?(schedule|alert|subscription)s?( \d+)?|(daily|weekly|monthly|\w+day) reports?)|unsubscribe( (me|all|\d+|from (this|that|all|everything)))?|(查看|取消|删除|停止|关闭)?(我的|全部|所有|这个)?(订阅|定时任务|定时推送|提醒)|(取消|删除|停止|关闭)((每[天日周月]|每?周[一二三四五六日]|第.[个条])的?)?(订阅|定时任务|定时推送|提醒) ?\d*|退订)$/,
  preferences:
    /^((list |show )?(my )?preferences|what do you remember( about me)?|(查看|我的)偏好|你记[住得]了?(什么|啥|哪些))$/,
  forget: /^(forget (that|it|this)|忘[掉了记]?(这个|它|这条|刚才的)?吧?)$/,
  forget_all: /^(forget (everything|all( of it)?|my preferences)|全部忘[掉记]|忘[掉记](所有|全部)(偏好)?)$/,
  whoami: /^(who ?am ?i|我是谁|我是誰)$/,
} as const;

export type ChatCommand = keyof typeof commandPatterns;

/** The command in a message, if the message contains nothing else. */
export function parseChatCommand(text: string): ChatCommand | undefined {
  const words = normalizeMessage(text);
  return (Object.keys(commandPatterns) as ChatCommand[]).find((command) => commandPatterns[command].test(words));
}

/** The names after "bind", in lower case. */
export function parseBindNames(text: string): string[] {
  const [, ...words] = normalizeMessage(text).split(' ');
  return words.length > 0 ? words.join(' ').split(/ ?[,、+] ?| and /) : [];
}

/** A typed answer to "shall I run this?". */
export function parseApprovalReply(text: string): 'approved' | 'withdrawn' | undefined {
  const words = normalizeMessage(text);
  if (/^(y|yes|ok|okay|approved?|confirm|go( ahead)?|run( it)?|好的?|是的?|可以|确认|同意|批准|执行)$/.test(words))
    return 'approved';
  return /^(n|no|reject|cancel|不|不要|不用了?|算了|取消|拒绝)$/.test(words) ? 'withdrawn' : undefined;
}
