// `--format html`: one page for all files, which needs no network and no script.
import type { Condition } from "../../results/proof";
import { trustPhrases } from "../../protocol";
import { EMBEDDED } from "../../service/messages";
import type { MemberReport } from "../../service/results";
import { count, type Reporter, type Scope, shardText, tally, verdictText } from "../reporter";
import type { FileReport } from "../verify-file";
import { type Markup, markup } from "./markup";
import { badge, Places } from "./places";
import { findingText, sourceOf, toneOf } from "./source";
import { STYLE } from "./style";
import { trustOf } from "./trust";

export interface Tools {
  readonly version: string;
  readonly solver: string;
}

const time = (ms: number): string => (ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`);

/** From the code of its failure, such as `invariant.not.preserved:assertion.false`, to `invariant preserved`. */
const checkOf = (code: string): string =>
  code
    .split(":")[0]
    .split(".")
    .filter((word) => !/^(not|failed|violated)$/.test(word))
    .join(" ");

function verdictBadge(report: FileReport): Markup {
  return badge(report.verdict === "verified" && report.skipped.length > 0 ? "partial" : report.verdict, verdictText(report));
}

export function htmlReporter(tools: Tools, scope: Scope): Reporter {
  const [rows, sections]: Markup[][] = [[], []];
  const verdicts: string[] = [];
  const solver = tools.solver === EMBEDDED ? "the embedded Z3" : `the Z3 at ${tools.solver}`;
  return {
    file(report) {
      const places = new Places(report, `f${verdicts.push(verdictText(report))}`);
      rows.push(markup`<tr><td><a href="#${places.id}">${report.name}</a></td><td class="narrow">${verdictBadge(report)}</td>
<td class="number">${report.members.length}</td><td class="number">${report.trusted?.length}</td><td class="number">${time(report.ms)}</td></tr>\n`);
      sections.push(sectionOf(places, solver));
      return "";
    },
    end() {
      const summary = `${count(verdicts.length, "file")}${verdicts.length > 0 ? `: ${tally(verdicts)}` : ""}`;
      const index = markup`<table><tr><th>File</th><th>Verdict</th><th class="number">Members</th><th class="number">Trusted</th><th class="number">Time</th></tr>\n${rows}</table>`;
      return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Krait: ${summary}</title><style>${STYLE}</style></head>
<body><h1>Verification report</h1>
<p class="dim">${summary}. ${shardText(scope)} Krait ${tools.version}, with ${solver}.</p>
${rows.length > 1 && index}${sections}</body></html>\n`.source;
    },
  };
}

function sectionOf(places: Places, solver: string): Markup {
  const { report } = places;
  const findings = report.findings.map(
    (
      each,
    ) => markup`<tr><td class="narrow">${badge(toneOf(each), report.verdict === "invalid" ? each.severity : toneOf(each))}</td>
<td class="narrow">${report.readable && places.link(each.span)}</td><td>${findingText(places, each)}</td></tr>\n`,
  );
  const proofs = report.verdict !== "invalid" && [
    trustOf(places, solver),
    markup`<h3>Members and their conditions</h3>
<p class="dim">A condition's time is the solver's. Those that were proved together share theirs equally, and one that needed no solver has none. One that only follows from a failed one is skipped.</p>\n`,
    report.members.map((each) => memberOf(places, each)),
  ];
  const source = markup`<h3>Source</h3><p class="dim">✓ proved, ✗ failed, ? undecided, ! trusted</p>\n${places.files.map((each) => sourceOf(places, each))}`;
  return markup`<section id="${places.id}"><h2>${report.name} ${verdictBadge(report)} <span class="dim">${trustPhrases(report.trust).join("; ")}</span></h2>
${findings.length > 0 && markup`<table>${findings}</table>`}${proofs}${report.readable && source}</section>\n`;
}

function memberOf(places: Places, { outline, state, ms, cached, reliesOn, assumed }: MemberReport): Markup {
  const conditions = places.report.conditions?.get(outline.name) ?? [];
  const row = ({ outcome, span, focus, goal, code, ms }: Condition) =>
    markup`<tr><td class="narrow">${badge(outcome)}</td><td class="narrow">${places.link(span)}</td>
<td><code>${goal}</code>${places.lineOf(focus) !== places.lineOf(span) && markup` <span class="dim">from</span> ${places.link(focus)}`}</td><td class="dim narrow">${checkOf(code)}</td><td class="number">${ms > 0 ? time(ms) : "–"}</td></tr>\n`;
  const table =
    "problem" in conditions
      ? markup`<p>Its conditions cannot be listed. ${conditions.problem}</p>`
      : conditions.length > 0 &&
        markup`<table><tr><th>Result</th><th>Place</th><th>Condition</th><th>Check</th><th class="number">Time</th></tr>\n${conditions.map(row)}</table>`;
  const details = [
    outline.kind,
    "problem" in conditions ? [] : count(conditions.length, "condition"),
    cached ? "cached" : time(ms),
    assumed.length > 0 ? trustPhrases({ assumed }) : [],
  ].flat();
  const verdict = reliesOn.length > 0 ? badge("partial", `verified, relies on ${reliesOn.join(", ")}`) : badge(state);
  return markup`<details${state !== "verified" && markup` open`}><summary><code>${outline.name}</code> ${verdict} <span class="dim">${details.join(", ")}</span> ${places.link(outline.nameSpan)}</summary>${table}</details>\n`;
}
