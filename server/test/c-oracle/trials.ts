// Gives programs to gcc and to Krait, and compares.
import type { Diagnostic } from "../../src/core/diagnostics";
import { type Claim, claimOf } from "./claims";
import { type Driver, randomInput, wordsOf } from "./generator/drivers";
import { CLAIM, diceFor, type Program } from "./generator/programs";
import { forKrait } from "./generator/text";
import type { Job, Native, Run } from "./native";
import { inputsOf } from "./replay";
import type { Verifier } from "./verifier";

/** For each function. */
const RUNS = 32;
/** Of the programs that have gone wrong, Krait looks for a failing run in one of so many. In all others it always does. */
const CONFIRMED_ONE_IN = 4;

export interface Trial {
  readonly program: Program;
  /** As Krait has seen it. */
  readonly text: string;
  readonly verdict: "verified" | "failed" | "inconclusive" | "refused";
  /** Why the first of its runs to go wrong did. */
  readonly wrong?: string;
  readonly confirmed: number;
  /** Those whose message gives a whole input that a driver can make. */
  readonly replayed: number;
  readonly faults: readonly string[];
}

interface Judged {
  readonly trial: Trial;
  readonly claim: Claim;
  readonly replays: readonly (Job & { readonly message: string })[];
}

function failureOf(program: Program, claim: Claim, run: Run): { member: number; why: string } | undefined {
  if (run.kind === "wrong") return run;
  return run.observed.length === 0 || claim.holds(run.observed)
    ? undefined
    : { member: program.drivers.length - 1, why: "claim" };
}

function described(driver: Driver, run: Run): string {
  const words = wordsOf(driver, run.input);
  const isUnused = (slot: string) => {
    const [, pointer = "", index = "0"] = /^(\w+)\[(\d+)\]$/.exec(slot) ?? [];
    return BigInt(index) >= (run.input.get(`${pointer}.size`) ?? Infinity);
  };
  return `${driver.name} with ${[...driver.slots.keys()].flatMap((name, i) => (words[i] === 0n || isUnused(name) ? [] : `${name} = ${words[i]}`)).join(", ") || "zeros"}`;
}

/** Krait may refuse an expression whose order is open, and nothing else. */
const isExpected = ({ code, message }: Diagnostic): boolean => code === "unsupported" && message.startsWith("C leaves the order");

export async function tryOut(programs: readonly Program[], native: Native, verifier: Verifier): Promise<Trial[]> {
  native.compile(programs);
  const jobs = programs.flatMap(({ drivers, number }) => {
    const dice = diceFor(-number);
    return drivers.map((driver) => ({ driver, inputs: Array.from({ length: RUNS }, () => randomInput(dice, driver)) }));
  });
  const runs = new Map(native.run(jobs).map((each, i) => [jobs[i].driver, each]));
  const judged: Judged[] = [];
  for (const program of programs) judged.push(await judge(program, runs, verifier));
  const replays = judged.flatMap(({ replays }) => replays);
  const replayed = new Map(native.run(replays).map((each, i) => [replays[i], each]));
  return judged.map(({ trial, claim, replays: own }) => {
    const passed = own.filter((each) => !replayed.get(each)?.some((run) => failureOf(trial.program, claim, run)));
    const faults = passed.map(({ message }) => `A confirmed failure does not happen: ${message}`);
    return { ...trial, replayed: own.length, faults: [...trial.faults, ...faults] };
  });
}

async function judge(program: Program, runs: ReadonlyMap<Driver, readonly Run[]>, verifier: Verifier): Promise<Judged> {
  const { drivers, number } = program;
  const claim = claimOf(diceFor(number + 2 ** 30), program, runs.get(drivers[drivers.length - 1]) ?? []);
  const text = forKrait(program.text).replace(CLAIM, () => claim.text);
  const failures = drivers.flatMap((driver) =>
    (runs.get(driver) ?? []).flatMap((run) => {
      const failure = failureOf(program, claim, run);
      return failure ? { ...failure, input: described(driver, run) } : [];
    }),
  );
  const { refusals, members, crash } = await verifier.judge(
    text,
    drivers.map(({ name }) => name),
    failures.length === 0 || number % CONFIRMED_ONE_IN === 0,
  );
  const results = [...members.values()];
  const diagnostics = results.flatMap((each, i) => each.diagnostics.map((diagnostic) => ({ ...diagnostic, driver: drivers[i] })));
  // A proof relies on the contracts of the functions before it.
  const proved = results.findIndex(({ verdict }) => verdict !== "verified");
  const missed = failures.find(({ member }) => member < (proved < 0 ? results.length : proved));
  // No sanitizer sees two unsequenced writes to one cell.
  const confirmed = diagnostics.filter((each) => each.confirmed && !each.code.endsWith("order.unspecified"));
  const replays = confirmed.flatMap(({ driver, message }) => {
    const inputs = inputsOf(driver, message);
    return inputs ? { driver, inputs, message } : [];
  });
  const errors = [...refusals.filter((each) => !isExpected(each)), ...diagnostics.filter(({ code }) => /internal/.test(code))];
  const faults = [
    ...(crash ? [`Krait crashes: ${crash}`] : []),
    ...errors.map(({ code, message, span }) => `${code} at \`${text.slice(span.start, span.end)}\`: ${message}`),
    ...(missed
      ? [`${drivers[missed.member].name} is verified, but goes wrong (${missed.why}) in a run of ${missed.input}.`]
      : []),
  ];
  const verdicts = results.map(({ verdict }) => verdict);
  const verdict = (["failed", "inconclusive", "verified"] as const).find((each) => verdicts.includes(each)) ?? "refused";
  const trial: Trial = { program, text, verdict, wrong: failures.at(0)?.why, confirmed: confirmed.length, replayed: 0, faults };
  return { trial, claim, replays };
}
