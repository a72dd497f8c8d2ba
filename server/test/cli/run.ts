// Runs the built command in a scratch folder.
import { spawnSync } from "node:child_process";
import * as v from "valibot";
import { KRAIT, type Scratch } from "../support/setup";

const PLACE = {
  message: v.string(),
  file: v.optional(v.string()),
  line: v.number(),
  column: v.number(),
  endLine: v.number(),
  endColumn: v.number(),
};
const JsonLine = v.strictObject({
  file: v.string(),
  verdict: v.string(),
  partial: v.optional(v.strictObject({ checked: v.array(v.string()), skipped: v.array(v.string()) })),
  assumed: v.optional(v.array(v.string())),
  trusted: v.optional(v.record(v.string(), v.number())),
  ms: v.number(),
  diagnostics: v.array(
    v.strictObject({
      severity: v.string(),
      code: v.string(),
      ...PLACE,
      confirmed: v.optional(v.literal(true)),
      related: v.optional(v.array(v.strictObject(PLACE))),
    }),
  ),
});

export function krait(scratch: Scratch, args: string[], environment: NodeJS.ProcessEnv = {}) {
  const env = { ...scratch.environment, ...environment };
  return spawnSync(process.execPath, [KRAIT, ...args], { cwd: scratch.path, env, encoding: "utf8", timeout: 100_000 });
}

export function resultsOf(stdout: string) {
  const lines = stdout.split("\n").slice(0, -1);
  return lines.map((line) => v.parse(JsonLine, JSON.parse(line)));
}

export function verifyJson(scratch: Scratch, args: string[], environment?: NodeJS.ProcessEnv) {
  const { status, stdout } = krait(scratch, ["verify", "--format", "json", ...args], environment);
  return {
    status,
    results: resultsOf(stdout),
  };
}
