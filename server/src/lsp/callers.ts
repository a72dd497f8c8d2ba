// A changed contract can break callers in files that import this one. Those are not in its program, so no search has seen them.
import { basename } from "node:path";
import { Dependencies } from "../trees/dependencies";
import { outermost } from "../core/span";
import { analyzeSafely } from "../host/analysis";
import { openInProject } from "../host/project";
import type { Fix, Revision } from "../service/repairs";
import type { OpenDocument } from "./document";
import type { FixSearch } from "./fix-search";
import type { Programs } from "./programs";

/** Such as "main in app.vpr": the members of other programs that verify with the text as it is, and not with the fix. */
export async function brokenElsewhere(
  programs: Programs,
  document: OpenDocument,
  { checker, revision: before, limits }: FixSearch,
  fix: Fix,
): Promise<string[]> {
  const { workspace } = programs;
  const { file, language } = document;
  const { sources, members } = before.analysis;
  const changed = fix.repair.changedContracts;
  const names = members
    .filter(({ name }) => changed.includes(name))
    .map(({ nameSpan }) => sources.get(nameSpan.file)?.slice(nameSpan.start, nameSpan.end) ?? "");
  const own = (await programs.assistant(language)).survey(file, document.source);
  const surveys = (await Promise.all(names.map((name) => programs.others(document, own, name)))).flat();
  const mains = new Map(surveys.flatMap(({ files }) => (files.has(file) ? [...files].slice(0, 1) : [])));

  const broken = new Set<string>();
  for (const [main, { text }] of mains) {
    if (limits.signal?.aborted) break;
    const analyzeWith = async (revision: Revision) => {
      const read = (path: string) => (path === file ? { text: revision.analysis.sources.get(file) ?? "" } : workspace.read(path));
      const host = { root: workspace.root, read, together: workspace.together };
      const source = await openInProject(language, main, host, () => workspace.settings.assume);
      const analysis = analyzeSafely(source, main, text);
      source.dispose();
      return { text, analysis };
    };
    const after = await analyzeWith(fix.result);
    const dependencies = new Dependencies(after.analysis.program);
    const callers = after.analysis.members.flatMap(({ name, span }) => {
      const declaration = sources.has(outermost(span).file) ? undefined : dependencies.declaration(name);
      return declaration && dependencies.assumedBy(declaration).some((each) => changed.includes(each)) ? name : [];
    });
    if (callers.length === 0) continue;
    const failed = (await checker.verify(after, callers, limits)).flatMap(({ state, outline }) =>
      state === "failed" ? outline.name : [],
    );
    if (failed.length === 0) continue;
    for (const { state, outline } of await checker.verify(await analyzeWith(before), failed, limits))
      if (state === "verified") broken.add(`${outline.name} in ${basename(outermost(outline.span).file)}`);
  }
  return [...broken];
}
