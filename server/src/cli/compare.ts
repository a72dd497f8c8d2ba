// `krait compare`.
import type { Comparison } from "../results/comparison";
import { Dependencies } from "../trees/dependencies";
import type { Installation } from "../host/installation";
import type { Analysis } from "../frontend/language";
import { MEMBER_TIMEOUT_S } from "../service/defaults";
import { jobOf, Unanswered } from "../service/inspector";
import { openEnded, type Trusted, trustedIn } from "../service/trust";
import { type CompareCommand, UsageError } from "./arguments";
import { comparisonJson, comparisonText } from "./compare-output";
import { isNamed, suggestion } from "./selection";
import { colorsFor, print, reporterFor, startSession, statusOf } from "./verify";
import { loadFile, reportOn } from "./verify-file";

/** Agreement up to a bound has a status of its own, so that no script takes it for a proof. */
const STATUS = { proved: 0, different: 1, inconclusive: 1, invalid: 2, bounded: 3 } as const;

/** Returns the exit status. */
export async function compareCommand(command: CompareCommand, installation: Installation): Promise<number> {
  const started = performance.now();
  const [name] = command.files;
  const options = (await startSession(command, installation)).optionsFor(name);
  const loaded = await loadFile(name, { ...options, entries: command.members });
  const { analysis, language } = loaded;
  const report = () => reportOn(loaded, [], performance.now() - started);
  if (!language) {
    await print(reporterFor(command, installation, process.stdout).file(report()));
    return statusOf(report());
  }

  const [first, second] = command.members.map((each) => fullName(analysis, each, name));
  const deadline = started + (command.timeoutMs ?? MEMBER_TIMEOUT_S * 1000);
  const job = jobOf(analysis, language.id);
  const ask = async (invariants: boolean): Promise<Comparison> => {
    try {
      const question = { kind: "compare", first, second, bound: command.bound, invariants } as const;
      return await options.verifier.inspector.ask(job, first, question, { limitMs: Math.max(1, deadline - performance.now()) });
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      return { verdict: "inconclusive", caveats: [{ message: `${error.message} A smaller --bound may help.` }] };
    }
  };
  const plain = await ask(false);
  const searched = plain.verdict === "bounded" || plain.verdict === "inconclusive" ? await ask(true) : plain;
  const comparison = searched.verdict === "proved" ? searched : plain;
  const trusted =
    comparison.verdict === "proved" || comparison.verdict === "bounded" ? trustedBy(analysis, [first, second], comparison) : [];
  const result = { report: report(), first, second, comparison, trusted };
  await print(command.format === "json" ? comparisonJson(result) : comparisonText(result, colorsFor(process.stdout)));
  return STATUS[comparison.verdict];
}

function fullName({ members }: Analysis, wanted: string, file: string): string {
  const names = members.filter(({ kind }) => kind !== "predicate").map(({ name }) => name);
  const matching = names.includes(wanted) ? [wanted] : names.filter((name) => isNamed({ name }, wanted));
  if (matching.length === 0)
    throw new UsageError(`${file} has no function or method named ${wanted}.${suggestion(wanted, names)}`);
  if (matching.length > 1) throw new UsageError(`${wanted} could mean ${matching.join(" or ")}. Give the name in full.`);
  return matching[0];
}

/** What the two members and all that they reach take on trust. Loops and methods need not end: only runs that do are compared. */
function trustedBy({ program }: Analysis, names: readonly string[], { assumed }: Comparison): Trusted[] {
  const reached = new Dependencies(program).closure(names);
  return [...trustedIn(reached), ...openEnded(reached, () => assumed !== undefined)].filter(
    ({ kind, owner }) => kind !== "termination" || reached.functions.some(({ name }) => name === owner),
  );
}
