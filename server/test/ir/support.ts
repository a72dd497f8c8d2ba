import { readSource } from "../../src/host/files";
import { Grammar } from "../../src/frontend/parsing/grammar";
import { JavaDocument } from "../../src/languages/java/document";
import { PvlDocument } from "../../src/languages/pvl/document";
import { ROOT } from "../support/setup";

export async function openJava(file: string): Promise<JavaDocument> {
  const grammars = { java: await Grammar.open(ROOT, "java", "dist"), annotations: await Grammar.open(ROOT, "pvl") };
  return new JavaDocument(file, { root: ROOT, read: readSource }, grammars);
}

export async function openPvl(file = "buffer.pvl"): Promise<PvlDocument> {
  return new PvlDocument(file, { root: ROOT, read: readSource }, await Grammar.open(ROOT, "pvl"));
}
