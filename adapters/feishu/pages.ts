export interface FeishuListPage {
  readonly has_more?: boolean;
  readonly page_token?: string;
}

export async function fetchPages<T extends FeishuListPage>(
  get: (token?: string) => Promise<{ data?: T }>,
): Promise<T[]> {
  const found: T[] = [];
  let token: string | undefined;
  do {
    const { data } = await get(token);
    if (!data || (data.has_more && !data.page_token)) throw new Error('Feishu gave an incomplete list');
    found.push(data);
    token = data.has_more ? data.page_token : undefined;
  } while (token);
  return found;
}
