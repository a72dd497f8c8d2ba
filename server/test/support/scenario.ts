// Reads an editor scenario: files with markers in them, then requests with the answers that they expect.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Scenario {
  /** By path, as if the files lay in the scenario's folder. */
  readonly texts: ReadonlyMap<string, string>;
  readonly markers: ReadonlyMap<string, { readonly file: string; readonly offset: number }>;
  readonly checks: readonly { readonly request: string; readonly expected: string }[];
}

/** By the name of their file. */
export function scenariosIn(folder: string): [string, Scenario][] {
  return readdirSync(folder)
    .sort()
    .map((name) => {
      const scenario = parse(readFileSync(join(folder, name), "utf8").replaceAll("\r\n", "\n"), folder);
      assert.ok(scenario.checks.length > 0, `${name} checks nothing`);
      return [name, scenario];
    });
}

function parse(scenario: string, folder: string): Scenario {
  const texts = new Map<string, string>();
  const markers = new Map<string, { file: string; offset: number }>();
  const checks: { request: string; expected: string }[] = [];
  for (const [, kind, heading, body] of scenario.matchAll(/^(===|---) (.*)\n((?:(?!=== |--- ).*\n)*)/gm)) {
    if (kind === "---") {
      checks.push({ request: heading, expected: body.trimEnd() });
      continue;
    }
    const file = join(folder, heading);
    let text = "";
    for (const [i, part] of body.split(/<#(\w+)>/).entries()) {
      if (i % 2 === 0) text += part;
      else markers.set(part, { file, offset: text.length });
    }
    texts.set(file, `${text.trimEnd()}\n`);
  }
  return { texts, markers, checks };
}
