/** Whether a name is that of one version of the figures. Arithmetic cannot show that versions are not to be added. */
export function isScenarioName(name: string): boolean {
  return /\b(actuals?|budget|plan|targets?|forecast)\b|实际|预算|计划|目标|预测/i.test(name);
}
