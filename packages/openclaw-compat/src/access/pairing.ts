import type { PluginPairing } from "@oc/channel";
import { normalizeAccountId } from "@oc/core";

export interface Challenge {
  senderId: string;
  senderIdLine: string;
  meta?: Record<string, string | undefined>;
  sendPairingReply(text: string): Promise<unknown>;
  buildReplyText?(request: { code: string; senderIdLine: string }): string;
  onCreated?(request: { code: string }): void;
  onReplyError?(error: unknown): void;
}

export interface ChallengeIssuerParams {
  channel: string;
  upsertPairingRequest(request: { id: string; meta?: Challenge["meta"] }): Promise<{ code: string; created: boolean }>;
}

/** A challenge replies only to a new request, so that an unpaired sender cannot trigger unlimited replies. */
const bindChallengeIssuer =
  ({ buildPairingReply }: PluginPairing) =>
  ({ channel, upsertPairingRequest }: ChallengeIssuerParams) =>
  async (challenge: Challenge): Promise<{ created: boolean; code?: string }> => {
    const { code, created } = await upsertPairingRequest({ id: challenge.senderId, meta: challenge.meta });
    if (!created) return { created };
    challenge.onCreated?.({ code });
    try {
      const { senderIdLine } = challenge;
      await challenge.sendPairingReply(
        challenge.buildReplyText?.({ code, senderIdLine }) ??
          buildPairingReply({ channel, idLine: senderIdLine, code }),
      );
    } catch (error) {
      challenge.onReplyError?.(error);
    }
    return { created, code };
  };

function createChannelPairingController(params: {
  core: { channel: { pairing: PluginPairing } };
  channel: string;
  accountId?: string;
}) {
  const { pairing } = params.core.channel;
  const scope = { channel: params.channel, accountId: normalizeAccountId(params.accountId) };
  const upsertPairingRequest = (request: { id: string; meta?: Challenge["meta"] }) =>
    pairing.upsertPairingRequest({ ...request, ...scope });

  return {
    accountId: scope.accountId,
    readAllowFromStore: () => pairing.readAllowFromStore(scope),
    readStoreForDmPolicy: (channel: string, accountId: string) =>
      pairing.readAllowFromStore({ channel, accountId: normalizeAccountId(accountId) }),
    removeAllowFromStoreEntry: (entry: string) => pairing.removeAllowFromStoreEntry({ ...scope, entry }),
    upsertPairingRequest,
    issueChallenge: bindChallengeIssuer(pairing)({ ...scope, upsertPairingRequest }),
  };
}

export function createPairingExports(pairing: PluginPairing) {
  return {
    buildPairingReply: pairing.buildPairingReply,
    upsertChannelPairingRequest: pairing.upsertPairingRequest,
    readChannelAllowFromStore: (channel: string, _env?: unknown, accountId?: string) =>
      pairing.readAllowFromStore({ channel, accountId }),
    /** Approvals count only under the `pairing` policy. */
    async readChannelIngressStoreAllowFromForDmPolicy(params: {
      provider: string;
      accountId: string;
      dmPolicy?: string | null;
      shouldRead?: boolean | null;
      readStore?(provider: string, accountId: string): Promise<string[]>;
    }): Promise<string[]> {
      const { provider: channel, accountId } = params;
      if (params.shouldRead === false || (params.dmPolicy ?? "pairing") !== "pairing") return [];
      return params.readStore?.(channel, accountId) ?? pairing.readAllowFromStore({ channel, accountId });
    },
    createChannelPairingChallengeIssuer: bindChallengeIssuer(pairing),
    createChannelPairingController,
  };
}
