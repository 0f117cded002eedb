// An imaginary lender to small businesses and consumers.
import type { Company } from '../warehouse.js';
import { applicationTables, createApplications } from './applications.js';
import { arrearsTables } from './arrears.js';
import { createCustomers, customerTables } from './customers.js';
import { createDice } from './dice.js';
import { createLoans, loanTables } from './loans.js';
import { officeTables } from './office.js';
import { referenceTables } from './reference.js';

export const company: Company = {
  now: '2026-12-16T10:30:00+08:00',
  timezone: 'Asia/Shanghai',
  generate() {
    const dice = createDice(5813);
    const customers = createCustomers(dice);
    const applications = createApplications(customers, dice);
    const loans = createLoans(applications, dice);
    return {
      ...referenceTables(dice),
      ...customerTables(customers, dice),
      ...applicationTables(applications, dice),
      ...loanTables(loans, dice),
      ...arrearsTables(loans, dice),
      ...officeTables(dice),
    };
  },
  causes: [
    { question: '1月新增注册为什么涨了这么多', metric: 'new_customers', dimension: 'channel', value: '转介绍' },
    { question: '3月运营费用怎么比2月高那么多？', metric: 'expense', dimension: 'expense_subject', value: '诉讼' },
    { question: '4月进件量上涨是什么原因', metric: 'applications', dimension: 'channel', value: '短视频' },
    { question: '6月投放费用为啥降了', metric: 'ad_spend', dimension: 'channel', value: '搜索' },
    { question: '8月通过率为什么掉了', metric: 'approval_rate', dimension: 'channel', value: '助贷平台' },
    { question: '7月放款笔数下滑，问题出在哪', metric: 'loans', dimension: 'branch', value: '深圳分公司' },
    { question: '9月投诉率为什么升高', metric: 'complaint_rate', dimension: 'complaint_category', value: '息费争议' },
    { question: '10月放款额环比大涨，主要是谁带动的', metric: 'loan_amount', dimension: 'product', value: '税票贷' },
    { question: '上个月获客成本怎么变高了', metric: 'acquisition_cost', dimension: 'placement', value: '开屏' },
    { question: '11月9日那周投诉量为什么暴增', metric: 'complaints', dimension: 'complaint_source', value: '监管转办' },
    { question: '11月23日到29日接通率下降的原因', metric: 'connect_rate', dimension: 'call_line', value: '机器人' },
    {
      question: 'Why did applications go up last week?',
      metric: 'applications',
      dimension: 'branch',
      value: '成都分公司',
    },
  ],
};
