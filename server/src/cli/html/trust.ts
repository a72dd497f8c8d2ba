// The section that lists all that a file's proofs take on trust.
import { ASSUMPTIONS, isAssumption } from "../../core/assumptions";
import { languageOf } from "../../languages";
import type { Trusted } from "../../service/trust";
import { shownName } from "../reporter";
import { type Markup, markup } from "./markup";
import type { Places } from "./places";

const KINDS: readonly (readonly [kind: Trusted["kind"], title: string, meaning: string])[] = [
  ["assumption", "Assumptions", "Each is taken to hold where it stands. One that is false proves anything after it."],
  ["axiom", "Axioms", "They are not proved. If they contradict each other, they prove anything."],
  ["bodiless", "Members with no body", "Their contracts are believed."],
  [
    "termination",
    "Loops or recursions whose termination is not checked",
    "A method is proved right only if it ends. A function that does not end can prove anything.",
  ],
  ["pair", "Inhale-exhale pairs", "The two sides of each are believed to mean the same."],
];

export function trustOf(places: Places, solver: string): Markup {
  const { report } = places;
  const groups = KINDS.map(([kind, title, meaning]) => ({
    title,
    meaning,
    items: report.trusted?.filter((each) => each.kind === kind) ?? [],
  }));
  const row = ({ kind, owner, span, detail }: Trusted) =>
    markup`<tr><td class="narrow">${places.link(span)}</td><td>${places.quote(span)} <span class="dim">${detail && `${detail}, `}${kind !== "bodiless" && `in ${owner}`}</span></td></tr>\n`;
  const listed = groups
    .filter(({ items }) => items.length > 0)
    .map(
      ({ title, meaning, items }) =>
        markup`<h4>${title} (${items.length})</h4><p class="dim">${meaning}</p><table>${items.map(row)}</table>\n`,
    );
  const absent = groups.filter(({ items }) => items.length === 0).map(({ title }) => title.toLowerCase());
  const list = (title: string, items: readonly (string | Markup)[]) =>
    items.length > 0 && markup`<h4>${title}</h4><ul>${items.map((each) => markup`<li>${each}</li>`)}</ul>\n`;
  return markup`<h3>What the proofs trust</h3>
${absent.length > 0 && markup`<p>There are no ${absent.join(", no ")}.</p>`}${listed}
${list(
  "Assumed with --assume",
  (report.trust.assumed ?? []).filter(isAssumption).map((name) => markup`<code>${name}</code>: ${ASSUMPTIONS[name]}.`),
)}
${list(
  "Members that were not checked in this run",
  report.skipped.map(({ name, nameSpan }) => markup`<code>${name}</code> ${places.link(nameSpan)}`),
)}
${list(
  "Imported files",
  places.files.slice(1).map((file) => markup`<a href="#${places.anchor(file, 0)}">${shownName(report, file)}</a>`),
)}
${list("The language and the tools", [...(languageOf(report.path)?.assumptions ?? []), `Krait itself and its solver, ${solver}. There is no proof certificate.`])}`;
}
