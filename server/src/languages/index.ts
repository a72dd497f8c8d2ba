import { c } from "./c";
import type { Language } from "../frontend/language";
import { java } from "./java";
import { pvl } from "./pvl";
import { qfis } from "./qfis";
import { viper } from "./viper";

export const languages: readonly Language[] = [viper, pvl, qfis, c, java];

export function languageOf(fileName: string): Language | undefined {
  const name = fileName.toLowerCase();
  return languages.find(({ extensions }) => extensions.some((extension) => name.endsWith(extension)));
}
