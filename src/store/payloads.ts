/**
 * The JSON values in a turn's row. The store names only the fields that it copies into columns; the layers above give
 * the full types.
 */
export interface TurnPayloads {
  readonly event: { readonly key: string; readonly chatId: string; readonly senderId: string };
  readonly state: unknown;
  readonly memory: unknown;
}

/** All the JSON values that the store keeps for the layers above. */
export interface StorePayloads {
  readonly turn: TurnPayloads;
  readonly outboxItem: unknown;
  readonly card: MessageFields;
  readonly approval: ApprovalFields;
  readonly decision: unknown;
  readonly auditRecord: AuditFields;
}

/** A message that was sent. */
export interface MessageRef {
  readonly chatId: string;
  readonly messageId: string;
}

export interface MessageFields extends MessageRef {
  readonly bot: string;
  readonly replyId: string;
  readonly turnId: string;
}

export interface ApprovalFields {
  readonly id: string;
  readonly agent: string;
  readonly expiresAt: number;
}

/** The fields of an audit record that can be searched or counted. */
export interface AuditFields {
  readonly traceId: string;
  readonly action: string;
  readonly person: string;
  readonly email?: string;
  readonly agent?: string;
  readonly about?: string;
  readonly outcome: string;
  readonly route?: string;
  readonly question?: string;
  readonly usage?: { readonly promptTokens: number; readonly completionTokens: number };
  readonly steps?: readonly { readonly ms: number }[];
}
