// The settings, which come as `initializationOptions` and as the section `krait` of a configuration change.
import { isAbsolute } from "node:path";
import * as v from "valibot";
import { type Assumption, ASSUMPTIONS, isAssumption } from "../core/assumptions";
import { canonical } from "../host/paths";
import { defaultSolver, MEMBER_TIMEOUT_S } from "../service/defaults";

export interface Settings {
  readonly cache: "disk" | "memory" | "off";
  readonly solver: string;
  /** In seconds. */
  readonly memberTimeout: number;
  readonly inlayHints: boolean;
  readonly verifyOn: "save" | "type";
  readonly assume: readonly Assumption[];
  /** Groups of absolute paths, each of which is one program. */
  readonly together: readonly (readonly string[])[];
}

const GROUPS = v.array(
  v.array(
    v.pipe(
      v.string(),
      v.check(isAbsolute),
      v.transform((path) => canonical(path)),
    ),
  ),
);

/** A value that is not valid is left at its default, and `complain` is told. */
export function readSettings(given: unknown, complain: (message: string) => void): Settings {
  const values = v.parse(v.fallback(v.record(v.string(), v.unknown()), {}), given);
  const read = <Value>(name: keyof Settings, schema: v.GenericSchema<Value>, standard: Value, wanted: string): Value => {
    const result = v.safeParse(schema, values[name] ?? standard);
    if (!result.success) complain(`The setting krait.${name} must be ${wanted}. Krait uses its default.`);
    return result.success ? result.output : standard;
  };
  return {
    cache: read<Settings["cache"]>("cache", v.picklist(["disk", "memory", "off"]), "disk", '"disk", "memory" or "off"'),
    solver: read("solver", v.string(), "", '"embedded" or a path') || defaultSolver(process.env),
    memberTimeout: read("memberTimeout", v.pipe(v.number(), v.gtValue(0)), MEMBER_TIMEOUT_S, "a positive number of seconds"),
    inlayHints: read("inlayHints", v.boolean(), false, "true or false"),
    verifyOn: read<Settings["verifyOn"]>("verifyOn", v.picklist(["save", "type"]), "save", '"save" or "type"'),
    assume: read("assume", v.array(v.custom<Assumption>(isAssumption)), [], `a list of ${Object.keys(ASSUMPTIONS).join(", ")}`),
    together: read("together", GROUPS, [], "a list of lists of absolute paths"),
  };
}

/** Undefined if the notification does not carry Krait's section. */
export function changedSettings(configuration: unknown): unknown {
  return v.is(v.object({ krait: v.unknown() }), configuration) ? configuration.krait : undefined;
}
