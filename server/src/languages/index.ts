import { c as newC } from "./c";
import { c as oldC } from "./c-old";
import type { Language } from "../frontend/language";
import { pvl } from "./pvl";
import { qfis } from "./qfis";
import { viper } from "./viper";

export const languages: readonly Language[] = [viper, pvl, qfis, process.env.KRAIT_NEW_C ? newC : oldC];

export function languageOf(fileName: string): Language | undefined {
  const name = fileName.toLowerCase();
  return languages.find(({ extensions }) => extensions.some((extension) => name.endsWith(extension)));
}
