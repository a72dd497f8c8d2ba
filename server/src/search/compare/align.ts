// Gives two methods one signature, where their language passes globals and arrays by value and they use different ones.
import { assign, eq, use } from "../../trees/build";
import type { Variable } from "../../core/expressions";
import { spelled, written } from "../../core/origin";
import type { Method } from "../../core/program";
import { NameSupply } from "../transform/rename";
import { both, type Two } from "./product";

/** Above the numbers of front ends, and below those of the product. */
const FIRST_NUMBER = 900_000;

/** A parameter, and the result that has its final value if the method may change it. */
interface Passed {
  readonly input: number | string;
  readonly parameter: Variable;
  readonly result?: Variable;
}

function passedTo({ parameters, results, passing = [] }: Method): Passed[] {
  return passing.map(({ input, result }, index) => ({
    input,
    parameter: parameters[index],
    result: results.find(({ name }) => name === result),
  }));
}

/**
 * Copies of the two under new names. Each takes the globals that either uses, and returns all that either may change. Nothing if
 * they agree in that already.
 */
export function aligned(methods: Two<Method>): Two<Method> | undefined {
  const [first, second] = methods.map(({ passing }) => passing?.map(({ input, result }) => [input, result !== undefined]));
  if (!first || !second || JSON.stringify(first) === JSON.stringify(second)) return undefined;
  const supply = new NameSupply(FIRST_NUMBER);
  const all = methods.flatMap(passedTo);
  const globals = [...new Map(all.filter(({ input }) => typeof input === "string").map((each) => [each.input, each])).values()];
  const changed = new Map(all.flatMap(({ input, result }) => (result ? [[input, result] as const] : [])));
  const twin = (variable: Variable): Variable => ({
    ...variable,
    name: supply.name(variable.name),
    origin: written(spelled(variable)),
  });
  return both(methods, (method) => {
    const own = passedTo(method);
    const passed = [
      ...own.filter(({ input }) => typeof input === "number"),
      ...globals.map(
        ({ input, parameter }): Passed => own.find((each) => each.input === input) ?? { input, parameter: twin(parameter) },
      ),
    ];
    const outputs = passed.flatMap(({ input, parameter, result }) => {
      const other = changed.get(input);
      if (!other) return [];
      return [{ parameter, result: result ?? twin(typeof input === "number" ? parameter : other), kept: !result }];
    });
    const kept = outputs.filter((each) => each.kept);
    return {
      ...method,
      name: supply.name(method.name),
      origin: written(spelled(method)),
      parameters: passed.map(({ parameter }) => parameter),
      results: [
        ...method.results.filter((each) => !own.some(({ result }) => result === each)),
        ...outputs.map(({ result }) => result),
      ],
      passing: passed.map(({ input, parameter }) => ({
        input,
        result: outputs.find((each) => each.parameter === parameter)?.result.name,
      })),
      ensures: [...method.ensures, ...kept.map(({ parameter, result }) => eq(use(result), use(parameter)))],
      body: method.body && [...kept.map(({ parameter, result }) => assign(result, use(parameter))), ...method.body],
    };
  });
}
