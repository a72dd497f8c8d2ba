// How much of one location a heap holds. No single entry tells: others may be the same location, or have been subtracted.
import type { Heap } from "../engine";
import { rebuild } from "../logic/substitution";
import { isOperation, Real, type Term } from "../logic/term";
import type { Amount } from "./claims";
import type { Location } from "./history";
import { evidentAmount } from "./provenance";
import type { Viewpoint } from "./viewpoint";

/** The exact amount, with each choice in it made that the solver can make. */
export function amountIn(at: Viewpoint, heap: Heap, location: Location): Term {
  const { run, path } = at;
  const { t } = run;
  const { family, args } = location;
  const total = at.context.history.resolve(run.amountAt(heap, family, args, path));
  if (total.kind === "number") return total;
  const evident = at.context.history.resolve(evidentAmount(run, heap, path, location));
  if (evident.kind === "number" && at.proves(t.eq(total, evident))) return evident;
  const settled = settle(at, total);
  return settled.kind === "number" ? settled : ([t.zero, t.one].find((each) => at.proves(t.eq(total, each))) ?? settled);
}

function settle(at: Viewpoint, amount: Term): Term {
  const { t } = at.run;
  if (amount.kind !== "operation" || amount.sort !== Real) return amount;
  if (isOperation(amount, "ite") && at.proves(amount.args[0])) return settle(at, amount.args[1]);
  if (isOperation(amount, "ite") && at.proves(t.not(amount.args[0]))) return settle(at, amount.args[2]);
  return rebuild(
    t,
    amount,
    amount.args.map((each) => settle(at, each)),
  );
}

/** The most that can be said of the amount `exact`, which is held of the location. */
export function describeAmount(at: Viewpoint, location: Location, exact: Term): Amount | undefined {
  const { run, state, path } = at;
  const { t } = run;
  // In a function an amount counts only as zero or positive.
  if (run.member.kind !== "function" || exact === t.zero) {
    const evident = at.context.history.resolve(evidentAmount(run, state.heap, path, location));
    const isBound = exact.kind !== "number" && evident.kind === "number" && evident.value.sign > 0;
    const least = isBound && at.proves(t.le(evident, exact)) ? at.say(evident) : undefined;
    const amount = least ?? at.say(exact);
    if (amount) return { is: least ? "at least" : "exactly", amount };
  }
  return at.proves(t.positive(exact)) ? { is: "positive" } : undefined;
}
