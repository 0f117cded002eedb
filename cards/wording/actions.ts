import type { Language } from '../../src/language.js';

const en = {
  chart: 'Chart type',
  export: 'Export',
  formats: { xlsx: 'Excel', csv: 'CSV' },
  plain: {
    explain: 'Explain',
    double_check: 'Double-check',
    refresh: 'Refresh',
    retry: 'Try again',
    stop: 'Stop',
    share: 'Share here',
    widen: 'Widen the search',
  },
  verdicts: { approved: 'Approve', rejected: 'Reject', changes: 'Request changes', withdrawn: 'Cancel' },
  send: 'Send',
  ownWords: 'Or say it in your own words',
  whatChanges: 'What should change?',
};

export const actionWords: Record<Language, typeof en> = {
  en,
  'zh-CN': {
    chart: '图表类型',
    export: '导出',
    formats: { xlsx: 'Excel', csv: 'CSV' },
    plain: {
      explain: '解读',
      double_check: '复核',
      refresh: '刷新',
      retry: '重试',
      stop: '停止',
      share: '分享到群里',
      widen: '放宽条件',
    },
    verdicts: { approved: '批准', rejected: '拒绝', changes: '要求修改', withdrawn: '取消' },
    send: '发送',
    ownWords: '或者直接输入你的意思',
    whatChanges: '需要怎样修改？',
  },
};
