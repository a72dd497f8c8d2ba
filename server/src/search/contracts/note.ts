// The hover on the name of a method with no contract shows the one that a fix would write.
import type { Program } from "../../core/program";
import type { EngineOptions } from "../../engine";
import type { Note } from "../../results/proof";
import { isNew } from "../blocks";
import { clauseLists, UNCHANGED } from "../draft";
import { DraftVerifier } from "../trial";
import { withWholeContract } from "./whole";

export function contractNotes(program: Program, name: string, options: EngineOptions, offset: number): Note[] {
  const method = program.methods.find((each) => each.name === name);
  if (!method || offset < method.nameSpan.start || method.nameSpan.end <= offset) return [];
  const proved = withWholeContract(new DraftVerifier(program, options), UNCHANGED, method)?.get(name);
  if (!proved) return [];
  const clauses = clauseLists(proved).flatMap(({ keyword, loop, clauses }) =>
    loop ? [] : clauses.filter(isNew).map((each) => ({ text: `\`${keyword} ${options.printer.expression(each)}\`` })),
  );
  return [{ span: method.nameSpan, remarks: [{ text: "Krait can write its proof with these clauses:" }, ...clauses] }];
}
