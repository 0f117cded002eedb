import type { Language } from '../../src/text/language.js';

const en = {
  title: 'Approval needed',
  confirm: 'Shall I run this?',
  reminder: 'Reminder: approval needed',
  waiting: 'Waiting for an approver. You can go on asking meanwhile.',
  question: 'Question',
  lead: (asker: string | undefined, question: string) =>
    `${asker ? `${asker} asked` : 'The question is'}: “${question}”\nThis would be read to answer it:`,
  toolLead: (asker: string | undefined, question: string) =>
    `${asker ? `${asker} asked` : 'The question is'}: “${question}”\nThis would be sent to an outside tool:`,
  sql: 'The SQL',
  why: 'Why',
  reasons: {
    analysis: 'It is an analysis of several steps',
    sensitive: 'It reads sensitive columns unmasked',
    costly: 'It reads a great many rows',
    always: 'Every query of this agent needs approval',
    tool_writes: 'The tool can change things',
    tool_gets_rows: 'What is sent may hold data from rows',
    asked: 'The asker wanted to see the plan first',
  },
  sensitive: 'Sensitive columns',
  estimate: 'Estimate',
  unknownCost: 'Unknown: the database gives no figure',
  rows: (count: string) => `About ${count} ${count === '1' ? 'row' : 'rows'} to read`,
  comment: 'Comment',
  repeats: 'Repeats',
  decided: {
    approved: (name: string) => `Approved by ${name}`,
    rejected: (name: string) => `Rejected by ${name}`,
    changes: (name: string) => `Changes requested by ${name}`,
    withdrawn: (name: string) => `Cancelled by ${name}`,
    expired: (_name: string): string => 'Expired with no decision',
  },
};

export const approvalWords: Record<Language, typeof en> = {
  en,
  'zh-CN': {
    title: '需要审批',
    confirm: '要执行这个计划吗？',
    reminder: '提醒：有申请等待审批',
    waiting: '正在等待审批，你可以继续提问。',
    question: '问题',
    lead: (asker, question) => `${asker ? `${asker} 想知道` : '问题'}：“${question}”\n回答它需要读取以下内容：`,
    toolLead: (asker, question) => `${asker ? `${asker} 提出` : '问题'}：“${question}”\n以下内容将发送给外部工具：`,
    sql: '查看 SQL',
    why: '原因',
    reasons: {
      analysis: '这是多步骤分析',
      sensitive: '会读取未脱敏的敏感字段',
      costly: '需要读取大量数据',
      always: '这个智能体的所有查询都需要审批',
      tool_writes: '这个工具会修改外部数据',
      tool_gets_rows: '发送的内容可能包含查询到的数据',
      asked: '申请人要求先看计划',
    },
    sensitive: '敏感字段',
    estimate: '预估',
    unknownCost: '未知：数据库没有给出估算',
    rows: (count) => `约读取 ${count} 行`,
    comment: '意见',
    repeats: '重复运行',
    decided: {
      approved: (name) => `${name} 已批准`,
      rejected: (name) => `${name} 已拒绝`,
      changes: (name) => `${name} 要求修改`,
      withdrawn: (name) => `${name} 已取消`,
      expired: () => '无人审批，已过期',
    },
  },
};
