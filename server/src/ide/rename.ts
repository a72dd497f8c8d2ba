// Renames an entity in all programs that know it, unless one of them would then mean something else.
import { basename } from "node:path";
import { append } from "../core/maps";
import type { Span } from "../core/span";
import { applyReplacements, type Entity, type Occurrence, type Replacement, type Survey, touches } from "../frontend/editing";
import type { Host, Language } from "../frontend/language";
import { type Cursor, distinct, keyOf, occurrencesOf } from "./navigation";

export interface Refusal {
  readonly refusal: string;
}

/** By file, each in the order of the text. */
export type Changes = ReadonlyMap<string, readonly Replacement[]>;

export interface Renaming {
  readonly name: string;
  readonly others: readonly Survey[];
  readonly language: Language;
  readonly host: Host;
}

/** The text that a rename at the cursor starts from. */
export function renameTarget(cursor: Cursor): { readonly span: Span; readonly entities: readonly Entity[] } | Refusal {
  // One of all, since its entities are compared with the others.
  const occurrence = cursor.survey.occurrences(cursor.file).find(({ span }) => touches(span, cursor.offset));
  if (!occurrence) return { refusal: "There is no declared name here to rename." };
  const { entities } = occurrence;
  const fixed = entities.find(({ nameSpan }) => cursor.survey.files.get(nameSpan.file)?.isLibrary);
  return fixed ? inLibrary(fixed.name, fixed.nameSpan) : { span: nameIn(occurrence), entities };
}

export async function rename(cursor: Cursor, renaming: Renaming): Promise<{ readonly changes: Changes } | Refusal> {
  const target = renameTarget(cursor);
  if ("refusal" in target) return target;
  const { name } = renaming;
  const oldName = target.entities[0].name;
  if (name === oldName) return { changes: new Map() };

  const programs = [cursor.survey, ...renaming.others];
  const { entities, occurrences } = tiedTo(target.entities, programs);
  const changes = new Map<string, Replacement[]>();
  for (const span of occurrences.map(nameIn).sort((a, b) => a.start - b.start)) {
    if (programs.some(({ files }) => files.get(span.file)?.isLibrary)) return inLibrary(oldName, span);
    append(changes, span.file, { start: span.start, end: span.end, text: name });
  }

  for (const survey of programs) {
    const known = entities.filter(({ nameSpan }) => survey.files.has(nameSpan.file));
    if (![...changes.keys()].some((file) => survey.files.has(file))) continue;
    const refusal = known.map((each) => survey.objection(each, name)).find(Boolean) ?? (await harm(survey, changes, renaming));
    if (refusal !== undefined) return { refusal };
  }
  return { changes };
}

function nameIn({ span, prefix = "" }: Occurrence): Span {
  return { ...span, start: span.start + prefix.length };
}

function inLibrary(name: string, { file }: Span): Refusal {
  return { refusal: `${name} cannot be renamed: it stands in ${basename(file)}, which is part of Krait's library.` };
}

/** Entities that one name in a macro stands for can only be renamed together. */
function tiedTo(start: readonly Entity[], programs: readonly Survey[]): { entities: Entity[]; occurrences: Occurrence[] } {
  for (let entities = [...start]; ;) {
    const occurrences = occurrencesOf(entities, programs);
    const all = new Map(
      [...entities, ...occurrences.flatMap((each) => each.entities)].map((each) => [keyOf(each.nameSpan), each]),
    );
    if (all.size === entities.length) return { entities, occurrences: distinct(occurrences) };
    entities = [...all.values()];
  }
}

/** Tries the changes out. Every name must mean what it did, and no error may be added. */
async function harm(survey: Survey, changes: Changes, { name, language, host }: Renaming): Promise<string | undefined> {
  const before = new Map([...survey.files].map(([file, { text }]) => [file, text]));
  const after = new Map([...before].map(([file, text]) => [file, applyReplacements(text, changes.get(file) ?? [])]));
  const [main] = survey.files.keys();
  const over = (texts: ReadonlyMap<string, string>): Host => ({
    root: host.root,
    together: host.together,
    read: (path) => {
      const text = texts.get(path);
      return text === undefined ? host.read(path) : { text };
    },
  });
  const errorsIn = async (texts: ReadonlyMap<string, string>) => {
    const document = await language.open(main, over(texts));
    try {
      return document.analyze(texts.get(main) ?? "").diagnostics.filter(({ severity }) => severity === "error");
    } finally {
      document.dispose();
    }
  };

  const errors = await errorsIn(after);
  const known = errors.length > 0 ? (await errorsIn(before)).map(({ message }) => message) : [];
  if (errors.length > known.length) {
    const { message, span } = errors.find((each) => !known.includes(each.message)) ?? errors[0];
    return `The name ${name} would cause an error in ${basename(span.file)}: ${message}`;
  }
  const assistant = await language.assist(over(after));
  const renamed = assistant.survey(main, after.get(main) ?? "");
  assistant.dispose();
  if (bindingsOf(renamed) === bindingsOf(survey)) return undefined;
  return `The name ${name} is already in use in ${basename(main)} or its imports, and that use would change its meaning.`;
}

/** Which occurrences mean the same, whatever they are called. */
function bindingsOf(survey: Survey): string {
  const numbers = new Map<Entity, number>();
  const numberOf = (entity: Entity) => numbers.get(entity) ?? numbers.set(entity, numbers.size).size - 1;
  return [...survey.files.keys()]
    .flatMap((file) => survey.occurrences(file).map(({ entities }) => entities.map(numberOf)))
    .join(" ");
}
