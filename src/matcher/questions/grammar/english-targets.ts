import type { GrammarRules } from './notation.js';

/** Questions about a metric's target. One that names no metric is about those that have a target. */
export const englishTargetRules: GrammarRules = {
  goal: `(the|our|their|its|[me: my])? ($periods "'s"?)? $goalName`,
  goalName: '$goalWord | [measure: <goal>]',
  goalWord: 'target | targets | quota | quotas | goal | goals | [budget: budget|budgets]',
  // It stands wherever a metric can, so it can rank and be tested.
  attainment: `[target: [attainment: [measure: <metric>]? $goalName? attainment
    | [measure: <metric>]? $goalName (achievement|completion|progress) rate?
    | (percent|percentage|"%"|progress) (of|to|toward|towards) $goal]]`,
  againstGoal: '[target: ($versus | relative_to | as a? (percent|percentage|"%") of) $goal]',

  // "Are we on track", "how far is the East from quota".
  targetQuestion: `($when ","?)? ($gap | $pace | $progress) $tails
    | ($when ","?)? ($whichSubject | [group.which: <who>] | [which: which] ones?) $scope $standing $scope
    | ($when ","?)? [which: which|what] [measure: <goalStem>] [group.which: $field] $scope $standing $scope
    | $request? the? $subject $scope (that|who|which)? $standing $scope`,
  gap: `[target.gap: how (far|much) $is $doer (from|off|away_from|short_of) $goal
    | $request? the? $doer? (gap|shortfall) (to|$versus) $goal | (how_much more? (is left | $did $doer still? need) | (what's|what is) left) to $hit $goal]`,
  pace: `[target.pace: $is $doer (on_track|on_pace) (for $goal | to $hit $goal)? | (will $doer | $is $doer going_to) $hit $goal]`,
  progress: `[target: $did $doer $hit $goal | $is $doer (on|above|below|over|under|within) $goal
    | how $is $doer (doing|tracking|performing) ($versus|to|on) $goal | how_much of $goal $did $doer $hit
    | [budget:] how_much of $goal $did $doer (use|used|spend|spent)]`,
  doer: `[ours: we] | it | [me: i] | the? [filter: $names <noun>?] | (the|our)? $modifier* $measures | [group.each: each $field]`,
  hit: 'hit | meet | met | reach | reached | make | made | achieve | achieved | attain | attained',
  standing: `[target.missed: ($did? (miss|missed) | $didNot $hit | failed_to $hit | (fell|$is) short_of) $goal]
    | [target.met: $did? $hit $goal]
    | [target.below: ($is|came_in|stayed)? (below|under|[budget: within]) $goal]
    | [target.above: (($is|came_in|went)? (above|over) | exceeded | beat) $goal]
    | [target.behind: $is? (behind (on? $goal | pace)? | off_track | not_on_track)] | [target.on_track: $is? (on_track | ahead (of ($goal|pace))?)]
    | [target: [attainment: $is? $condition (of $goal | [bareRate:])]]`,
};
