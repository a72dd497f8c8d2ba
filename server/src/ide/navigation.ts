// From a name to its declaration and to its other uses.
import type { Span } from "../core/span";
import { type Entity, type Occurrence, type Survey, touches } from "../frontend/editing";

/** A place in one file of a program. */
export interface Cursor {
  readonly survey: Survey;
  readonly file: string;
  readonly offset: number;
}

/** The same in every program that has the file. */
export function keyOf({ file, start }: Span): string {
  return `${file}:${start}`;
}

export function occurrenceAt({ survey, file, offset }: Cursor): Occurrence | undefined {
  return survey.occurrenceAt(file, offset);
}

/** The path of an import leads to the start of its file. */
export function definitionsAt(cursor: Cursor): Span[] {
  const imported = cursor.survey.files.get(cursor.file)?.imports.find(({ span }) => touches(span, cursor.offset));
  if (imported) return [{ file: imported.file, start: 0, end: 0 }];
  return occurrenceAt(cursor)?.entities.map(({ nameSpan }) => nameSpan) ?? [];
}

/** Of any of the entities in any of the programs. A place that is in several programs comes once for each. */
export function occurrencesOf(entities: readonly Entity[], programs: readonly Survey[]): Occurrence[] {
  const keys = new Set(entities.map(({ nameSpan }) => keyOf(nameSpan)));
  const names = new Set(entities.map(({ name }) => name));
  return programs
    .filter(({ files }) => entities.some(({ nameSpan }) => files.has(nameSpan.file)))
    .flatMap((survey) => [...survey.files.keys()].flatMap((file) => survey.occurrences(file)))
    .filter((each) => each.entities.some(({ name, nameSpan }) => names.has(name) && keys.has(keyOf(nameSpan))));
}

export function distinct(occurrences: readonly Occurrence[]): Occurrence[] {
  return [...new Map(occurrences.map((each) => [keyOf(each.span), each])).values()];
}

/** `others` are further programs, which may share files with that of the cursor. */
export function referencesAt(cursor: Cursor, others: readonly Survey[]): Occurrence[] {
  return distinct(occurrencesOf(occurrenceAt(cursor)?.entities ?? [], [cursor.survey, ...others]));
}
