// What the panel shows, and how the cursor and the user's moves change it. It knows nothing of the page.
import type { Highlight, PanelMove, Position, Proof, ProofCondition, ProofPath, Route, ToPanel } from "../../server/src/protocol";
import type { Channel } from "./channel";
import { allSteps, coversLine, destination, stepAtLine, trailTo } from "./steps";

/** A path, and the step of it that is shown. */
export interface Walk {
  readonly route: Route;
  readonly path: ProofPath;
  readonly step?: number;
}

export interface View {
  readonly proof?: Proof;
  /** Absent while they are being proved. */
  readonly conditions?: readonly ProofCondition[];
  readonly walk?: Walk;
  readonly notice?: string;
  readonly errors?: readonly string[];
  readonly stale?: boolean;
}

/** What is in the assertion box, and what was last tried. */
export interface Draft {
  text: string;
  tried: string;
}

export function isOpen({ outcome }: ProofCondition): boolean {
  return outcome === "failed" || outcome === "inconclusive";
}

export class Model {
  view: View = {};
  onChange: () => void = () => undefined;
  /** Counts what the user has asked for, so that a late reply to an earlier wish is dropped. */
  private wish = 0;
  private proving: Promise<void> = Promise.resolve();
  private readonly drafts = new Map<string, Draft>();

  constructor(readonly channel: Channel) {}

  /** It belongs to the member, and so outlasts the proof of one text. */
  draftFor({ uri, name }: Proof): Draft {
    const draft = this.drafts.get(`${uri} ${name}`) ?? { text: "", tried: "" };
    this.drafts.set(`${uri} ${name}`, draft);
    return draft;
  }

  async receive(message: ToPanel): Promise<void> {
    switch (message.kind) {
      case "show":
        return this.show(message.proof, message.position);
      case "move":
        return this.move(message.move);
      case "notice":
        this.wish++;
        {
          this.set({ notice: message.text });
          return;
        }
      case "stale": {
        this.set({ ...this.view, stale: true });
        return;
      }
      case "errors":
        this.set({ ...this.view, errors: message.messages });
        return;
      case "reply": {
        this.channel.receive(message.id, message.replies);
        return;
      }
    }
  }

  async move(move: PanelMove): Promise<void> {
    const { walk, conditions = [] } = this.view;
    if (move === "nextFailure" || move === "previousFailure") {
      const open = conditions.filter(isOpen);
      const at = open.findIndex(({ id }) => id === walk?.route.condition);
      const next = open.at(move === "nextFailure" ? (at + 1) % open.length : Math.max(at, 0) - 1);
      if (next) await this.choose(next.id);
    } else if (walk) {
      this.stepTo(destination(walk.path, walk.step, move));
    }
  }

  stepTo(step: number | undefined): void {
    if (!this.view.walk || step === undefined) return;
    this.wish++;
    this.go({ ...this.view.walk, step }, true);
  }

  async choose(condition: number): Promise<void> {
    const wish = ++this.wish;
    const walk = await this.fetch({ condition });
    if (walk && wish === this.wish) this.go(walk, true);
  }

  private async show(proof: Proof, position: Position): Promise<void> {
    const wish = ++this.wish;
    if (proof.handle !== this.view.proof?.handle || this.view.notice !== undefined) {
      this.set({ proof });
      this.proving = this.prove(proof);
    } else if (this.view.stale) {
      this.set({ ...this.view, stale: false });
    }
    await this.proving;
    if (wish !== this.wish || !this.view.conditions) return;
    const walk = await this.walkAt(proof, this.view.conditions.filter(isOpen), position);
    if (walk && wish === this.wish) this.go(walk, false);
  }

  private async prove(proof: Proof): Promise<void> {
    const reply = await this.channel.request("conditions", { handle: proof.handle });
    if (this.view.proof !== proof) return;
    this.set({ ...this.view, ...("value" in reply ? { conditions: reply.value } : { notice: reply.problem }) });
  }

  /** A failure on the cursor's line comes first, then the path that is shown, and only then another path. */
  private async walkAt({ uri, range }: Proof, open: readonly ProofCondition[], position: Position): Promise<Walk | undefined> {
    const { line, character } = position;
    const here = open.filter(({ place, focus }) => coversLine(place, uri, line) || coversLine(focus, uri, line));
    const pointedAt = here.findLast(({ focus: { range } }) => range.start.line === line && range.start.character <= character);
    const failure = pointedAt ?? here.at(0);
    if (failure) return this.fetch({ condition: failure.id });

    const usual = { condition: open.at(0)?.id };
    if (line === range.start.line) return this.fetch(usual);
    const atLine = (walk: Walk | undefined) => {
      const step = walk && stepAtLine(walk.path.steps, uri, line);
      return step && { ...walk, step: step.id };
    };
    const shown = this.view.walk ?? (await this.fetch(usual));
    return atLine(shown) ?? atLine(await this.fetch({ position })) ?? shown;
  }

  private async fetch(route: Route): Promise<Walk | undefined> {
    const { proof } = this.view;
    if (!proof) return undefined;
    const reply = await this.channel.request("path", { handle: proof.handle, route });
    if ("value" in reply) return { route, path: reply.value, step: destination(reply.value, undefined, "target") };
    if (this.view.proof === proof) this.set({ ...this.view, notice: reply.problem });
    return undefined;
  }

  private go(walk: Walk, scroll: boolean): void {
    this.set({ ...this.view, walk, notice: undefined });
    this.channel.send({ kind: "highlight", highlight: highlightOf(walk, this.view.conditions ?? []), scroll });
  }

  private set(view: View): void {
    this.view = view;
    this.onChange();
  }
}

function highlightOf({ route, path, step }: Walk, conditions: readonly ProofCondition[]): Highlight {
  const chosen = conditions.find(({ id }) => id === route.condition);
  const trail = trailTo(path.steps, step);
  return {
    step: trail.at(-1)?.place,
    whole: trail.length > 1 ? trail[0].place : undefined,
    failure: chosen && isOpen(chosen) && step === path.target ? chosen.focus : undefined,
    branches: allSteps(path.steps).flatMap(({ place, title, branch }) => (branch ? [{ place, title }] : [])),
  };
}
