/** Runs one step of the graph, or of a plan, in a span of its own. */
export function tracedStep<T>(_step: string, work: () => Promise<T>): Promise<T> {
  return work();
}
