// Hovers, which join a name's declaration with the notes on permissions, and inlay hints.
import { setTimeout as sleep } from "node:timers/promises";
import { basename } from "node:path";
import type { ClientCapabilities, Connection, MarkupKind, ServerCapabilities } from "vscode-languageserver";
import type { Hover, HoverParams, InlayHint, InlayHintParams } from "vscode-languageserver";
import { outermost } from "../core/span";
import { declarationHover } from "../ide/declaration-hover";
import { balanceHints, type Linker, memberAt, permissionHover } from "../ide/permission-hover";
import type { Position, Range } from "../protocol";
import { markup } from "./abilities";
import { rangeOf } from "./conversions";
import { ask } from "./language-features";
import type { Programs } from "./programs";
import { signalOf } from "./proofs";
import type { Subject, Subjects } from "./subjects";

export const HOVER_CAPABILITIES: ServerCapabilities = { hoverProvider: true, inlayHintProvider: true };

export function serveHovers(connection: Connection, programs: Programs, subjects: Subjects, client: ClientCapabilities): void {
  connection.onHover((params, token) =>
    hover(programs, subjects, params, signalOf(token), client.textDocument?.hover?.contentFormat),
  );
  connection.languages.inlayHint.on((params) => inlayHints(subjects, params));
}

/** Most files are verified in this time. */
const HEAD_START_MS = 500;

/** A longer method would keep a core from the verification, and warm the worker no better. */
const LONGEST_REHEARSED = 2000;

/** Starts the worker and runs it once, so that the first hover is as quick as the others. The file's verification goes first. */
export async function prepareHovers(subjects: Subjects, uri: string): Promise<void> {
  await subjects.workspace.started();
  await sleep(HEAD_START_MS, undefined, { ref: false });
  if (subjects.isRehearsed) return;
  const subject = await subjects.at(uri);
  const member = subject?.analysis.members.find(
    ({ valid, kind, span }) => valid && kind === "method" && span.end - span.start <= LONGEST_REHEARSED,
  );
  if (!member) return;
  subjects.isRehearsed = true;
  await subject?.balancesOf(member.name);
}

async function hover(
  programs: Programs,
  subjects: Subjects,
  params: HoverParams,
  abandoned: AbortSignal,
  formats?: readonly MarkupKind[],
): Promise<Hover | null> {
  const subject = await subjects.at(params.textDocument.uri);
  // The worker is asked first, and works while the declaration is looked up.
  const [permissions, declaration] = await Promise.all([
    subject && permissionsAt(subject, params.position, abandoned),
    declarationAt(programs, params),
  ]);
  const parts = [declaration?.markdown, permissions].flatMap((part) => part ?? []);
  if (parts.length === 0) return null;
  // The editor keeps a hover while the mouse stays in its range, so a note's span, in which other notes may lie, is none.
  return { contents: markup(parts.join("\n\n---\n\n"), formats), range: declaration?.range };
}

async function declarationAt(programs: Programs, params: HoverParams): Promise<{ markdown: string; range: Range } | undefined> {
  const asked = await ask(programs, params);
  const found = asked && declarationHover(asked, asked.document.language.id);
  return found && { markdown: found.markdown, range: rangeOf(asked.lines, found.span) };
}

async function permissionsAt(subject: Subject, position: Position, abandoned: AbortSignal): Promise<string | undefined> {
  const [file, offset] = [subject.file, subject.offsetAt(position)];
  const member = memberAt(subject.analysis, file, offset);
  if (!member?.valid) return undefined;
  const link: Linker = (span) => {
    const { uri, range } = subject.placeOf(span);
    const line = range.start.line + 1;
    const label = span.file === file ? `line ${line}` : `line ${line} of ${basename(span.file)}`;
    return { label, href: `${uri}#L${line},${range.start.character + 1}` };
  };
  // The note on a method's name takes many verifications, for which the next hover must not wait. Others are not worth a new worker.
  const isOnName = member.nameSpan.start <= offset && offset < member.nameSpan.end;
  return permissionHover(await subject.notesAt(member.name, offset, isOnName ? abandoned : undefined), { file, offset }, link);
}

async function inlayHints(subjects: Subjects, { textDocument, range }: InlayHintParams): Promise<InlayHint[]> {
  const subject = subjects.workspace.settings.inlayHints ? await subjects.at(textDocument.uri) : undefined;
  if (!subject) return [];
  const { file, lines, analysis } = subject;
  const isVisible = (first: number, last = first) => first <= range.end.line && range.start.line <= last;
  const members = analysis.members.filter(({ valid, span }) => {
    const { start, end } = subject.placeOf(span).range;
    return valid && outermost(span).file === file && isVisible(start.line, end.line);
  });
  const balances = await Promise.all(members.map(({ name }) => subject.balancesOf(name)));
  return balanceHints(balances.flat(), file, lines.of(file))
    .filter(({ position }) => isVisible(position.line))
    .map(({ position, label, whole }) => ({ position, label, tooltip: whole, paddingLeft: true }));
}
