// What the names of classes and of static members mean in each file (JLS 6.4 and 7.5).
import type { Scope } from "../../../frontend/scopes";
import type { Meaning } from "../../../vercors/check/context";
import type { Home } from "../../../vercors/check/globals";
import { UNKNOWN } from "../../../vercors/check/types";
import type { Import, Unit } from "../syntax/read-declarations";

const lastOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);
const restOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("."), 0));

/** Gives a further name to something. No editor follows the names of Java, so it needs no description. */
export function alias(scope: Scope<Meaning>, text: string, meaning: Meaning): void {
  scope.declare({ text, span: { file: "", start: 0, end: 0 } }, meaning, () => ({ kind: "type", signature: text }));
}

/** `classes` has all classes by their qualified names. The file's own are in its scope already, and the first of a name counts. */
export function importClasses(scope: Scope<Meaning>, unit: Unit, classes: ReadonlyMap<string, Home>): void {
  const add = (name: string, home: Home | undefined) => {
    if (scope.own(name).length === 0) alias(scope, name, { kind: "owner", type: home?.type ?? UNKNOWN });
  };
  for (const { path, isStatic, isOnDemand } of unit.imports)
    if (!isOnDemand && (!isStatic || classes.has(path))) add(lastOf(path), classes.get(path));
  for (const prefix of [
    unit.package,
    ...unit.imports.filter(({ isOnDemand }) => isOnDemand).map(({ path }) => path),
    "java.lang",
  ]) {
    for (const [path, home] of classes) {
      const isVisible =
        prefix === unit.package || home.owner.java?.outer !== undefined || home.owner.java?.modifiers.includes("public");
      if (restOf(path) === prefix && isVisible) add(lastOf(path), home);
    }
  }
}

/** A field that is imported by its name hides those that come with a `*`. Methods of one name are overloads. Returns the imports that lead nowhere. */
export function importMembers(scope: Scope<Meaning>, unit: Unit, classes: ReadonlyMap<string, Home>): Import[] {
  const imports = unit.imports.filter(({ isStatic }) => isStatic).toSorted((a, b) => Number(a.isOnDemand) - Number(b.isOnDemand));
  return imports.filter(({ path, isOnDemand }) => {
    const members = classes.get(isOnDemand ? path : restOf(path))?.members;
    for (const { name, meaning } of (isOnDemand ? members?.declarations() : members?.own(lastOf(path))) ?? []) {
      const others = scope.own(name).map((each) => each.meaning);
      const isField = meaning.kind === "field" && meaning.field.isStatic && !others.some(({ kind }) => kind === "field");
      const isMethod =
        meaning.kind === "routine" && meaning.signature.callable.modifiers.includes("static") && !others.includes(meaning);
      if (isField || isMethod) alias(scope, name, meaning);
    }
    return !members;
  });
}
