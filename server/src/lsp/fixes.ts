// Quick fixes: connects the protocol's messages to the searches on the open documents.
import {
  type CancellationToken,
  CodeActionKind,
  LSPErrorCodes,
  RequestType,
  ResponseError,
  WorkspaceEdit,
} from "vscode-languageserver";
import type {
  ClientCapabilities,
  CodeAction,
  CodeActionParams,
  Command,
  Connection,
  ServerCapabilities,
} from "vscode-languageserver";
import { remember } from "../core/maps";
import { addToGroup, projectFileFor } from "../host/project";
import { memberAt } from "../ide/permission-hover";
import { RepairChecker } from "../service/repairs";
import {
  NEEDLESS_GHOSTS,
  type NeedlessGhostsReply,
  REPAIR,
  type RepairParams,
  type RepairReply,
  type VerifyParams,
} from "../protocol";
import { brokenElsewhere } from "./callers";
import { AFTER_FIX, CodeActions, FIX_ALL } from "./code-actions";
import type { OpenDocument } from "./document";
import { FixSearch } from "./fix-search";
import { ADD_TO_GROUP, groupings } from "./grouping";
import type { Programs } from "./programs";
import { fileOf } from "./workspace";

export const FIX_CAPABILITIES: ServerCapabilities = {
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
  executeCommandProvider: { commands: [AFTER_FIX, ADD_TO_GROUP] },
};

const STOPPED = "The search was stopped.";

export function serveFixes(connection: Connection, programs: Programs, client: ClientCapabilities): void {
  const { workspace } = programs;
  const fixes = new Fixes(programs, client.workspace?.workspaceEdit?.documentChanges ?? false);
  if (client.textDocument?.codeAction) workspace.onVerified = (document) => void fixes.prepare(document);
  const documentAt = (uri: string) => workspace.openDocuments.get(fileOf(uri));
  const ability = client.textDocument?.codeAction;
  const wantsCommands = ability && !ability.codeActionLiteralSupport && client.workspace?.applyEdit;

  connection.onCodeAction(async (params, token) => {
    const document = documentAt(params.textDocument.uri);
    const actions = document ? await fixes.codeActions(document, params, token) : [];
    return wantsCommands ? actions.flatMap(asCommand) : actions;
  });
  // As a save does, this verifies the documents that import it too, where further callers may be.
  connection.onExecuteCommand(async ({ command, arguments: given }) => {
    const args: unknown[] = given ?? [];
    const [uri, other] = args;
    if (typeof uri !== "string") return null;
    if (command === ADD_TO_GROUP && typeof other === "string") {
      const [file, partner] = [fileOf(uri), fileOf(other)];
      const problem = addToGroup(file, partner);
      if (problem)
        throw new ResponseError(LSPErrorCodes.RequestFailed, `Cannot write ${projectFileFor(file, partner)}: ${problem}.`);
    }
    const edit = command === AFTER_FIX && WorkspaceEdit.is(other) ? other : undefined;
    if (edit) await connection.workspace.applyEdit(edit);
    workspace.save(uri);
    return null;
  });
  connection.onRequest(new RequestType<RepairParams, RepairReply, void>(REPAIR), (params) => {
    const document = documentAt(params.uri);
    return document ? fixes.repair(document, params) : { message: "The document is not open." };
  });
  connection.onRequest(new RequestType<VerifyParams, NeedlessGhostsReply, void>(NEEDLESS_GHOSTS), ({ uri }) => {
    const document = documentAt(uri);
    return document ? fixes.markNeedlessGhosts(document) : null;
  });
}

/** For a client that takes no actions with edits. The server sends the edit when the command is run. */
function asCommand({ title, command, edit }: CodeAction): Command[] {
  if (!command) return [];
  const given: unknown[] = command.arguments ?? [];
  return [{ ...command, title, arguments: edit ? [...given, edit] : given }];
}

class Fixes {
  /** By the signal that ends them. */
  private readonly actions = new WeakMap<AbortSignal, CodeActions>();

  constructor(
    private readonly programs: Programs,
    private readonly versioned: boolean,
  ) {}

  async prepare(document: OpenDocument): Promise<void> {
    const reports = document.verification?.run.members() ?? [];
    if (reports.some(({ state }) => state === "failed")) await (await this.actionsOn(document))?.search.prepare(reports);
  }

  async codeActions(document: OpenDocument, params: CodeActionParams, token: CancellationToken): Promise<CodeAction[]> {
    const assistant = await this.programs.assistant(document.language);
    const actions = await this.actionsOn(document);
    if (!actions) return [];
    const { only } = params.context;
    const isWanted = (kind: string) => only?.some((each) => `${kind}.`.startsWith(`${each}.`));
    const found: CodeAction[] = [];
    if (isWanted(CodeActionKind.QuickFix) ?? true) {
      found.push(...actions.spellings(params, assistant));
      found.push(...(await groupings(this.programs, document, actions.search.revision.analysis, params)));
      const { verification } = document;
      if (verification && !verification.stale) found.push(...(await actions.repairs(params, verification.run.members())));
    }
    // Editors ask for all kinds at each move of the cursor, and this one may cost a whole verification.
    if (isWanted(FIX_ALL)) {
      const cancellation = new AbortController();
      token.onCancellationRequested(() => cancellation.abort());
      found.push(...(await actions.fixAll(cancellation.signal)));
    }
    return actions.search.signal.aborted ? [] : found;
  }

  async repair(document: OpenDocument, { position }: RepairParams): Promise<RepairReply> {
    const actions = await this.actionsOn(document);
    if (!actions) return { message: STOPPED };
    const { search } = actions;
    const { version } = document.text;
    const member = memberAt(search.revision.analysis, document.file, document.text.offsetAt(position));
    if (!member) return { message: "Put the cursor in the method, function or predicate whose proof is to be written." };
    const [report] = await search.reportsOn([member.name]);
    const fix = search.checker.canRepair(report) ? await search.forMember(report) : undefined;
    if (search.signal.aborted) return { message: STOPPED };
    if (fix) return { version, edits: actions.textEdits(fix.additions) };
    if (report.state === "verified") return { message: `${member.name} is verified, so there is nothing to repair.` };
    if (report.state === "invalid") return { message: `${member.name} has or uses something with a syntax or type error.` };
    return { message: `No proof of ${member.name} was found. Nothing was changed.` };
  }

  async markNeedlessGhosts(document: OpenDocument): Promise<NeedlessGhostsReply> {
    const search = (await this.actionsOn(document))?.search;
    const spans = await search?.needlessGhosts();
    if (!spans || search?.signal.aborted) return null;
    document.markNeedless(spans);
    return spans.length;
  }

  /** On the document's present text. Undefined if that is outdated before they are ready. */
  private async actionsOn(document: OpenDocument): Promise<CodeActions | undefined> {
    const assistant = await this.programs.assistant(document.language);
    const source = await document.opened();
    const signal = document.outdated;
    const analysis = await document.currentAnalysis();
    if (!analysis || signal.aborted) return undefined;
    return remember(this.actions, signal, () => {
      const checker = new RepairChecker(document.file, document.language.id, source, assistant, this.programs.workspace.verifier);
      const search = new FixSearch(checker, { text: document.text.getText(), analysis }, signal, (...found) =>
        brokenElsewhere(this.programs, document, ...found),
      );
      return new CodeActions(document, search, this.versioned);
    });
  }
}
