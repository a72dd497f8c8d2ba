import type { Host, Language } from "../../frontend/language";
import { Grammar } from "../../frontend/parsing/grammar";
import { JAVA_SPECIFICATION } from "../../protocol";
import { javaPrinter } from "../../vercors/printer";
import { pvlProbe } from "../../vercors/probe";
import { javaAssistant } from "./assistant";
import { JavaDocument } from "./document";
import type { Grammars } from "./syntax/read-declarations";

async function grammars({ root }: Host): Promise<Grammars> {
  return { java: await Grammar.open(root, "java", "dist"), annotations: await Grammar.open(root, "pvl") };
}

export const java: Language = {
  id: "java",
  extensions: [".java"],
  assumptions: [
    "Each caller and each subclass keeps the contracts, and no array is used as one of a supertype.",
    "Memory and the stack do not run out, and deadlock is not an error.",
    "The rules by which Java's objects, exceptions, threads and locks are lowered are trusted, and so are the contracts of the JDK's classes.",
  ],
  printer: javaPrinter,
  verifiesPartly: true,
  asksForProof: (text) => JAVA_SPECIFICATION.test(text),
  probe(scope, assertion) {
    const probe = pvlProbe(scope, assertion);
    return { ...probe, before: `\n/*@${probe.before}`, after: `${probe.after}@*/\n` };
  },
  open: async (file, host) => new JavaDocument(file, host, await grammars(host)),
  assist: async (host) => javaAssistant(await grammars(host)),
};
