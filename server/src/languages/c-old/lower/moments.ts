// Earlier values of variables, for `\old` and `\at`.
import type { Variable } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import { encoding, spelled } from "../../../core/origin";
import type { Statement } from "../../../core/program";
import { nameAt } from "../printer";
import { illTyped } from "../problems";
import { useAt } from "./build";
import type { Code } from "./code";
import type { Moment } from "./scope";

/** Copies that are made at one point of the code, of those variables that turn out to be asked for. */
export class Snapshots {
  readonly statements: Statement[] = [];
  private readonly copies = new Map<string, Variable>();
  private readonly age: number;

  constructor(
    private readonly code: Code,
    private readonly label: string,
  ) {
    this.age = code.age;
  }

  readonly moment: Moment = ({ variable, age }, span) =>
    age > this.age ? illTyped(span, `${spelled(variable)} does not exist yet at ${this.label}.`) : this.of(variable);

  of(variable: Variable): Variable {
    return remember(this.copies, variable.name, () => {
      const { span, type } = variable;
      const copy = this.code.variable(nameAt(spelled(variable), this.label), type, span);
      this.statements.push(
        { kind: "declare", span, variable: copy, origin: encoding() },
        { kind: "assign", span, target: useAt(copy, span), value: useAt(variable, span), origin: encoding() },
      );
      return copy;
    });
  }
}

/** The start of the function that is verified. */
export const atEntry: Moment = ({ variable, entry }, span) =>
  entry ??
  illTyped(
    span,
    `${spelled(variable)} has no value at the start of the function. For its present value, write \\at(${spelled(variable)}, Here).`,
  );
