import { readSource } from "../../src/host/files";
import { Grammar } from "../../src/frontend/parsing/grammar";
import { PvlDocument } from "../../src/languages/pvl/document";
import { ROOT } from "../support/setup";

export async function openPvl(file = "buffer.pvl"): Promise<PvlDocument> {
  return new PvlDocument(file, { root: ROOT, read: readSource }, await Grammar.open(ROOT, "pvl"));
}
