/** JSON that outlives the process but can be made again, such as an index. */
export interface KeyValue {
  get<T>(key: string): Promise<T | undefined>;
  set(key: string, value: unknown, keepMs: number): Promise<void>;
}
