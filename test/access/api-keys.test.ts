import { describe, expect, it } from 'vitest';
import { openApiKeys } from '../../src/access/api-keys.js';
import { openShelf } from '../knowledge/shelf.js';

describe('API keys', () => {
  it('are shown once, kept as a hash, and work until revoked', async () => {
    const { store } = await openShelf();
    const keys = openApiKeys(store, () => 5);
    const { key, ...about } = await keys.create({ name: ' BI ', person: 'Ana@Example.com', agents: ['sales'] });
    expect(about).toMatchObject({ name: 'BI', person: 'ana@example.com', agents: ['sales'], createdAt: 5 });
    const [{ revision, ...listed }] = await keys.list();
    expect([await keys.verify(key), listed]).toEqual([about, about]);
    expect(JSON.stringify([...(await store.records('api-key').all())])).not.toContain(key.slice(-20));
    for (const wrong of ['', about.id, key.slice(0, -1), `${key}x`]) expect(await keys.verify(wrong)).toBeUndefined();

    await expect(keys.create({ name: 'bi', person: 'ben@example.com' })).rejects.toThrow('already a key named');
    await expect(keys.create({ name: 'x', person: 'finance' })).rejects.toThrow('email address');
    await expect(keys.create({ name: 'x', person: 'ben@example.com', agents: [] })).rejects.toThrow('at least one');
    expect([await keys.revoke(about.id, revision), await keys.revoke(about.id, revision)]).toEqual([true, false]);
    await keys.create({ name: 'BI', person: 'ben@example.com' });
    expect(await keys.verify(key)).toBeUndefined();
    expect(await keys.revoke(about.id, revision)).toBe(false);
  });
});
