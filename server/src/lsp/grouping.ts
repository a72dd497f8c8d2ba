// The quick fix for a name that another file declares: to verify the two together.
import { basename, dirname, isAbsolute, relative } from "node:path";
import { type CodeAction, CodeActionKind, type CodeActionParams } from "vscode-languageserver";
import { outermost } from "../core/span";
import type { Analysis } from "../frontend/language";
import { PROJECT_FILE } from "../host/project-file";
import { languageOf } from "../languages";
import type { OpenDocument } from "./document";
import type { Programs } from "./programs";

/** The server's command that writes the project's file, with the URIs of the document and of the other file. */
export const ADD_TO_GROUP = "krait.addToGroup";

const MOST_FILES = 3;

/** For the errors on the lines that are asked about, the nearest files first. */
export async function groupings(
  programs: Programs,
  { file, text, language }: OpenDocument,
  { diagnostics, sources }: Analysis,
  { range, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const { workspace } = programs;
  const asked = diagnostics.flatMap(({ span, unknownType, unknownCallee }) => {
    const [place, name] = [outermost(span), unknownType ?? unknownCallee];
    const { line } = text.positionAt(place.start);
    const isAsked = place.file === file && range.start.line <= line && line <= range.end.line;
    return isAsked && name !== undefined ? { name, line, isType: unknownType !== undefined } : [];
  });
  // A group of the settings takes the place of the project's.
  if (asked.length === 0 || !isAbsolute(file) || workspace.together(file).length > 0) return [];
  const distance = (other: string) => relative(dirname(file), other).split(/[/\\]/).length;
  return [...(await programs.declarations(dirname(file)))]
    .filter(([other]) => !sources.has(other) && isAbsolute(other) && languageOf(other) === language)
    .sort(([a], [b]) => distance(a) - distance(b))
    .flatMap(([other, { entities }]): CodeAction[] => {
      const global = entities.filter(({ scope }) => !scope);
      const found = asked.find(({ name, isType }) =>
        global.some((each) => each.name === name && (each.kind === "type") === isType),
      );
      if (!found) return [];
      const shown = distance(other) === 1 ? basename(other) : relative(dirname(file), other);
      const title = `Verify together with ${shown}, which declares ${found.name} (writes ${PROJECT_FILE})`;
      return [
        {
          title,
          kind: CodeActionKind.QuickFix,
          diagnostics: context.diagnostics.filter(({ range: { start } }) => start.line === found.line),
          command: { title, command: ADD_TO_GROUP, arguments: [text.uri, workspace.uriOf(other)] },
        },
      ];
    })
    .slice(0, MOST_FILES);
}
