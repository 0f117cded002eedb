import type { Standing } from '../../../src/admin/standing.js';
import type { Page } from './page.js';
import { agentsPage } from './pages/agents.js';
import { approvalsPage } from './pages/approvals.js';
import { auditPage } from './pages/audit.js';
import { botsPage } from './pages/bots.js';
import { datasourcesPage } from './pages/datasources.js';
import { keysPage } from './pages/keys.js';
import { knowledgePage } from './pages/knowledge.js';
import { modelsPage } from './pages/models.js';
import { reviewsPage } from './pages/reviews.js';
import { schedulesPage } from './pages/schedules.js';
import { usagePage } from './pages/usage.js';
import { viewAsPage } from './pages/view-as.js';

export const pages: readonly Page[] = [
  usagePage,
  auditPage,
  schedulesPage,
  viewAsPage,
  reviewsPage,
  approvalsPage,
  datasourcesPage,
  agentsPage,
  botsPage,
  modelsPage,
  knowledgePage,
  keysPage,
];

export function menuFor({ admin }: Standing): readonly Page[] {
  return pages.filter(({ forApprovers }) => admin || forApprovers);
}
