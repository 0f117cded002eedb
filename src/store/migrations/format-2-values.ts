// How each stored value changes from format 1 to format 2. Each edit follows a known path, because other parts of a
// value have keys and text that people chose, such as the names of metrics.
import { dropKey, editFields, inOrder, type JsonEdit, type JsonObject, renameKeys, renameValue } from './json-edit.js';

export const upgradeOutcome: JsonEdit = (outcome) => {
  switch (outcome.kind) {
    case 'answer':
    case 'analysis':
      return editFields({ notes: renameKeys({ least: 'minGroupSize' }) })(outcome);
    case 'explanation':
    case 'file':
    case 'double_check':
      return editFields({ answer: upgradeOutcome, first: upgradeOutcome, second: upgradeOutcome })(outcome);
    case 'report':
      return editFields({ findings: upgradeOutcome })(outcome);
    case 'sql':
      return renameKeys({ work: 'queryRun' })(outcome);
    case 'clarify':
      return renameKeys({ lacks: 'missing' })(outcome);
    case 'approval':
      return editFields({ steps: renameKeys({ works: 'queryRuns' }) })(outcome);
    default:
      return outcome;
  }
};

export const upgradeHistory = editFields({
  recent: inOrder(dropKey('sources'), editFields({ shown: renameKeys({ phrase: 'periodPhrase' }) })),
});

const upgradeGrantedApproval = renameKeys({ own: 'selfApproved', standing: 'recurring' });

const renameStateFields = inOrder(
  dropKey('sources'),
  editFields({
    errand: inOrder(renameKeys({ wish: 'request' }), editFields({ first: upgradeOutcome })),
    history: upgradeHistory,
    approved: upgradeGrantedApproval,
    outcome: upgradeOutcome,
  }),
  renameValue('step', {
    think: 'generate',
    vet: 'validate_plan',
    errand: 'apply_intent',
    analyse: 'run_plan',
    compare: 'double_check',
  }),
  dropKey('lookedFor'),
  renameKeys({
    errand: 'intent',
    drafted: 'modelWritten',
    sentBack: 'repairRequested',
    mends: 'repairCount',
    looks: 'extensionCount',
    phrase: 'periodPhrase',
    applied: 'appliedPreferences',
    mustApprove: 'requiredReasons',
    approved: 'granted',
    reuse: 'reuseTurnId',
    outcome: 'waitingFor',
  }),
);

const stateGroups = {
  request: ['question', 'language', 'asOf', 'intent', 'directOnly', 'clarifications', 'revisions'],
  thread: ['history', 'preferences'],
  generation: [
    'modelWritten',
    'lastReply',
    'attempts',
    'problem',
    'failed',
    'repairRequested',
    'repairCount',
    'extensionCount',
  ],
  interpretation: [
    'query',
    'plan',
    'route',
    'periodPhrase',
    'followUp',
    'widened',
    'title',
    'assumption',
    'chart',
    'findings',
    'appliedPreferences',
    'cited',
  ],
  approval: ['requiredReasons', 'granted'],
  result: ['reuseTurnId', 'fresh', 'fetched'],
};

export function upgradeState(state: JsonObject): JsonObject {
  if ('request' in state) return state;
  const fields = Object.entries(renameStateFields(state));
  const grouped = Object.values(stateGroups).flat();
  const groups = Object.entries(stateGroups).map(([group, keys]) => [
    group,
    Object.fromEntries(fields.filter(([key]) => keys.includes(key))),
  ]);
  return Object.fromEntries([...fields.filter(([key]) => !grouped.includes(key)), ...groups]);
}

export const upgradeSchedule = inOrder(
  editFields({
    carried: inOrder(
      dropKey('sources'),
      editFields({ approved: upgradeGrantedApproval }),
      renameKeys({ approved: 'approval' }),
    ),
  }),
  renameKeys({ moving: 'relativePeriod', carried: 'savedState' }),
);

export const upgradeApproval = inOrder(renameKeys({ fetched: 'polled' }), editFields({ request: upgradeOutcome }));

export const upgradeCard = editFields({ actions: renameValue('kind', { regardless: 'answer_without_file' }) });

const upgradeReply = inOrder(
  upgradeCard,
  editFields({
    content: inOrder(upgradeOutcome, editFields({ schedules: upgradeSchedule })),
    schedule: upgradeSchedule,
  }),
);

const renameEventKind = renameValue('kind', {
  canvass: 'ask_approvers',
  announce: 'update_cards',
  fire: 'schedule_due',
});

export function upgradeEvent(event: JsonObject): JsonObject {
  const next = inOrder(renameEventKind, renameKeys({ errand: 'intent' }), editFields({ reply: upgradeReply }))(event);
  if (next.kind === event.kind) return next;
  // The key starts with the kind, and it is what stops a schedule's run from being stored twice.
  return { ...next, key: String(event.key).replace(String(event.kind), String(next.kind)) };
}

const upgradeCardItem = editFields({ reply: upgradeReply, message: upgradeCard });

export const upgradeOutboxItem = inOrder(
  upgradeCardItem,
  renameValue('kind', { aside: 'private_reply' }),
  editFields({
    private: upgradeCardItem,
    note: upgradeCardItem,
    ifUnreached: upgradeReply,
    turn: editFields({ event: upgradeEvent }),
  }),
);
