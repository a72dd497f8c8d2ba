// The signature of the call that the cursor is in.
import type { Extent } from "../frontend/editing";
import { documentationOf } from "./declaration-hover";
import type { Cursor } from "./navigation";

export interface SignatureHelp {
  readonly signature: string;
  /** Places in the signature. */
  readonly parameters: readonly Extent[];
  /** Past the last parameter if there are too many arguments. */
  readonly active: number;
  /** In Markdown. */
  readonly documentation?: string;
}

export function signatureAt({ survey, file, offset }: Cursor, language: string): SignatureHelp | undefined {
  const call = survey.callAt(file, offset);
  if (!call) return undefined;
  const { signature, parameters = [] } = call.callee;
  let end = signature.indexOf("(");
  const places = parameters.map((text) => {
    const start = signature.indexOf(text, end);
    end = start + text.length;
    return { start, end };
  });
  return { signature, parameters: places, active: call.argument, documentation: documentationOf(call.callee, language) };
}
