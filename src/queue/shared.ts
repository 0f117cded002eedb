/** What the processes of one deployment have in common besides the store. */
export type Shared = Record<string, never>;
