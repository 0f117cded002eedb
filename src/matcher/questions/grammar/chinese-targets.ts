import type { GrammarRules } from './notation.js';

/** Questions about a metric's target. One that names no metric is about those that have a target. */
export const chineseTargetRules: GrammarRules = {
  goal: '($when 的?)? $goalName',
  goalName: '([measure: <goalStem>] 的?)? (目标 | 任务 | 指标 | kpi | [budget: 预算]) | [measure: <goal>]',
  // It stands wherever a metric can, so it can rank and be tested.
  attainment: `[target: [attainment: ([measure: <metric>|<goalStem>] 的?)? (($goalName 的?)? $hit (率|度|进度)
    | $goalName 的? ($hit 情况 | 进度 | [budget: 使用率|执行率|使用进度]))]]`,
  hit: '完成 | 达成',

  // 华东这个月离目标还差多少, 哪些店没完成目标.
  targetQuestion: `$leads $actual? ($gap | $pace | $progress) $tails
    | $leads $actual [target: [earned: $hit 了? (多少 了? (","? $ratio)? | $percent)]] $tails
    | $leads 有? ($which | [group.which: <who>] | [which: 哪些|哪几 $anyClassifier]) 的? $leads $actual? $standing
    | $leads $actual? $standing 的 ($subject | [elliptic:]) $whichOnes?`,
  actual: '[measure: <metric>] 的? $when?',
  gap: `[target.gap: (离|距|距离) $hit? $goal 还? (差|有) (多少 钱? | 多远) | $goal? 还 (差|缺) 多少 钱? (才? 能? $hit $goal?)?
    | $goal 的? (缺口|差距|差额) | $goal 还? (剩 下?|剩余) 多少 钱? | 还? (剩 下?|剩余) 多少 $goal]`,
  pace: `[target.pace: (能|能不能|能否|可以) ($hit $goal | 达标) | $goal (能|能不能|能否) $hit | $goal? 进度 (正常|跟得上|跟上了)]`,
  progress: `[target: $goal ($hit | 做 | [budget: 用|花|使用|执行]) (了|到 了?|得|的) (多少|$percent|怎么样|咋样|如何)
    | $hit 了? $goal 的? (多少|$percent) | (有没有|是否)? ($goal $hit | $hit 了? $goal | 达标) 了? (没 有?)?
    | (和|跟|与) $goal 的? (比|相比|对比|比较) (一下|下)? | (对比|vs) $goal]`,
  standing: `[target.missed: 还? (没 有? | 未) ($hit ($goal | [elliptic:]) | 达标 | 达到 $goal) | 不达标 | $goal 还? (没 有? | 未) $hit]
    | [target.met: (已 经?)? (($hit | 达到) 了? $goal | 达标 | $goal $hit) 了?]
    | [target.below: (低于 | 没 有? 超 过?) $goal] | [target.above: (超 过?|超出|高于) 了? $goal 了? | [budget: 超支] 了?]
    | [target.behind: 进度 (落后|滞后|跟不上) 了? | 落后 于? 时间? 进度] | [target.on_track: 进度 (正常|跟得上)]
    | [target: [attainment: $condition [bareRate:]]]`,
};
