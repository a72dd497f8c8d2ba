// The licences of the packages whose code ends up in dist/.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/** `inputs` are paths of bundled files, relative to the root. */
export async function thirdPartyNotices(root, inputs) {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = await Promise.all([...packages].sort().map((path) => notice(join(root, path))));
  return ["Krait contains the following packages.\n", ...notices].join(`\n${"-".repeat(80)}\n\n`);
}

async function notice(directory) {
  const { name, version, license } = JSON.parse(await readFile(join(directory, "package.json"), "utf8"));
  const file = (await readdir(directory)).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version} (${license})\n\n${file ? await readFile(join(directory, file), "utf8") : ""}`;
}
