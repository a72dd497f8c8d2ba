// Answers the proof panel's requests.
import * as v from "valibot";
import type { CancellationToken, Connection } from "vscode-languageserver";
import type { Through } from "../results/proof";
import { analyzeSafely } from "../host/analysis";
import type { Host } from "../frontend/language";
import { isInLibrary } from "../frontend/library";
import { readSource } from "../host/files";
import { withProject } from "../host/project";
import { languageOf } from "../languages";
import { memberAt } from "../ide/permission-hover";
import { probeAssertion } from "../ide/probe";
import { conditionView, counterexampleView, profileView, stateView, stepView } from "../ide/proof-views";
import { Unanswered } from "../service/inspector";
import type { Question, QuestionKind } from "../service/questions";
import {
  PROOF,
  type Proof,
  type ProofKind,
  type ProofParams,
  type ProofReply,
  type ProofResults,
  type ProofTrial,
  type Route,
} from "../protocol";
import type { Subject, Subjects } from "./subjects";

/** How many handles stay usable. Each keeps an analysis alive. */
const MOST_HANDLES = 8;

const index = v.pipe(v.number(), v.integer(), v.minValue(0));
const position = v.object({ line: index, character: index });
const ofProof = v.object({ handle: v.string() });
const ofCondition = v.object({ ...ofProof.entries, condition: index });
const ofRoute = v.object({
  ...ofProof.entries,
  route: v.object({ condition: v.optional(index), position: v.optional(position) }),
});
const ofStep = v.object({ ...ofRoute.entries, step: v.number() });

/** Why a request has no answer, in a sentence for the user. */
class Refusal extends Error {}

export function serveProofs(connection: Connection, subjects: Subjects): void {
  const proofs = new Proofs(subjects);
  const serve = <Kind extends ProofKind>(
    kind: Kind,
    schema: v.GenericSchema<ProofParams[Kind]>,
    work: (params: ProofParams[Kind], signal: AbortSignal) => Promise<ProofResults[Kind]>,
  ) =>
    connection.onRequest(PROOF + kind, async (given: unknown, token: CancellationToken): Promise<ProofReply<Kind>> => {
      const params = v.safeParse(schema, given);
      if (!params.success) return { problem: `The request is malformed: ${params.issues[0].message}.` };
      try {
        return { value: await work(params.output, signalOf(token)) };
      } catch (error) {
        if (error instanceof Unanswered || error instanceof Refusal) return { problem: error.message };
        throw error;
      }
    });

  serve("open", v.object({ uri: v.string(), position }), (params) => proofs.open(params));
  serve("conditions", ofProof, async ({ handle }, signal) => {
    const proof = proofs.get(handle);
    return (await proof.ask({ kind: "conditions" }, signal)).map((each) => conditionView(each, proof.subject.placeOf));
  });
  serve("path", ofRoute, async ({ handle, route }, signal) => {
    const proof = proofs.get(handle);
    const { steps, target } = await proof.ask({ kind: "path", through: proof.through(route) }, signal);
    return { steps: steps.map((each) => stepView(each, proof.subject.placeOf)), target };
  });
  serve("state", ofStep, async ({ handle, route, step }, signal) => {
    const proof = proofs.get(handle);
    return stateView(await proof.ask({ kind: "state", through: proof.through(route), step }, signal));
  });
  serve("attempt", v.object({ ...ofStep.entries, assertion: v.string() }), (params, signal) =>
    proofs.get(params.handle).attempt(params, signal),
  );
  serve("counterexample", ofCondition, async ({ handle, condition }, signal) => {
    const found = await proofs.get(handle).ask({ kind: "counterexample", condition }, signal);
    return found && counterexampleView(found);
  });
  serve("profile", ofCondition, async ({ handle, condition }, signal) => {
    const proof = proofs.get(handle);
    return profileView(await proof.ask({ kind: "profile", condition }, signal), proof.subject.placeOf);
  });
}

export function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

class Proofs {
  /** The one used last comes last. */
  private readonly handles = new Map<string, OpenProof>();

  constructor(private readonly subjects: Subjects) {
    subjects.workspace.onStop = (isMeant) => {
      for (const proof of this.handles.values()) if (isMeant(proof.subject.file)) proof.stop();
    };
  }

  async open({ uri, position }: ProofParams["open"]): Promise<Proof | null> {
    const { workspace } = this.subjects;
    const subject = await this.subjects.at(uri);
    const member = subject && memberAt(subject.analysis, subject.file, subject.offsetAt(position));
    if (!member) return null;
    const { name, kind, valid, span } = member;
    if (!valid) throw new Refusal(`${name} has no proof until the syntax and type errors in it, or in what it uses, are mended.`);
    const handle = `${subject.job.text.key} ${name}`;
    this.keep(handle, this.handles.get(handle) ?? new OpenProof(subject, name, workspace.root));
    const sources = [...subject.analysis.sources.keys()].map((file) => workspace.uriOf(file));
    const word = kind === "method" ? (subject.language.methodWord ?? kind) : kind;
    return { handle, name, kind: word, sources, ...subject.placeOf(span) };
  }

  get(handle: string): OpenProof {
    const proof = this.handles.get(handle);
    if (!proof) throw new Refusal("This proof is no longer kept. Prove the member again.");
    this.keep(handle, proof);
    return proof;
  }

  private keep(handle: string, proof: OpenProof): void {
    this.handles.delete(handle);
    this.handles.set(handle, proof);
    for (const old of [...this.handles.keys()].slice(0, -MOST_HANDLES)) this.handles.delete(old);
  }
}

class OpenProof {
  private stopping = new AbortController();

  constructor(
    readonly subject: Subject,
    private readonly member: string,
    private readonly root: string,
  ) {}

  ask<Kind extends QuestionKind>(question: Question & { readonly kind: Kind }, signal: AbortSignal) {
    return this.subject.ask<Kind>(this.member, question, AbortSignal.any([signal, this.stopping.signal]));
  }

  /** Ends the questions that are under way. Later ones are answered. */
  stop(): void {
    this.stopping.abort();
    this.stopping = new AbortController();
  }

  through({ condition, position }: Route): Through {
    return { condition, offset: position && this.subject.offsetAt(position) };
  }

  async attempt({ route, step, assertion }: ProofParams["attempt"], signal: AbortSignal): Promise<ProofTrial> {
    const { file, language, analysis } = this.subject;
    // Imports are read as they were, so that a stale proof is tried against its own program.
    const texts = new Map(analysis.sources);
    const read = (path: string) => {
      const text = texts.get(path);
      return text === undefined ? readSource(path) : { text };
    };
    const isPartner = (each: string) =>
      languageOf(each) === language && !analysis.entrances?.has(each) && !isInLibrary(each, host);
    const together = () => [...analysis.sources.keys()].filter(isPartner);
    const host: Host = { ...withProject({ root: this.root, read }), together };
    const scope = await this.ask({ kind: "scope", step }, signal);
    const probe = language.probe(scope, assertion, { file, text: texts.get(file) ?? "", host, program: analysis.program });
    const scratch = await language.open(file, host);
    const changed = probe.site?.file ?? file;
    const probed = probeAssertion({ file: changed, text: texts.get(changed) ?? "" }, probe, assertion, (text) =>
      analyzeSafely(scratch, file, texts.set(changed, text).get(file) ?? ""),
    );
    scratch.dispose();
    if ("errors" in probed) return { outcome: "invalid", messages: probed.errors };
    const { outcome, message } = await this.ask({ kind: "attempt", through: this.through(route), step, ...probed }, signal);
    return { outcome, messages: message === undefined ? [] : [message] };
  }
}
