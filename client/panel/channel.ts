// The panel's requests to the language server, which the editor passes on.
import type { FromPanel, ProofKind, ProofParams, ProofReplies, ProofReply } from "../../server/src/protocol";

export class Channel {
  private readonly waiting = new Map<number, (replies: ProofReplies) => void>();
  private lastId = 0;

  constructor(readonly send: (message: FromPanel) => void) {}

  request<Kind extends ProofKind>(request: Kind, params: ProofParams[Kind]): Promise<ProofReply<Kind>> {
    const id = ++this.lastId;
    return new Promise((resolve) => {
      this.waiting.set(id, (replies) => resolve(replies[request] ?? { problem: "The server gave no answer." }));
      this.send({ kind: "request", id, request, params });
    });
  }

  receive(id: number, replies: ProofReplies): void {
    this.waiting.get(id)?.(replies);
    this.waiting.delete(id);
  }
}
