// Cuts docs/tutorial.md into the walkthrough's pages. A step is a section with a number, and its program is its first listing.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const ONWARD = "---\n\nTo get back to the list of steps, run **Krait: Open Tutorial**.\n";

export async function buildTutorial(source, folder) {
  const text = (await readFile(source, "utf8")).replaceAll("\r\n", "\n");
  await mkdir(folder, { recursive: true });
  for (const section of text.split(/^(?=## )/m)) {
    const step = /^## (\d+)\./.exec(section)?.[1];
    if (!step) continue;
    const program = /^```viper\n([^]*?)^```$/m.exec(section)?.[1];
    if (!program) throw new Error(`Step ${step} of ${source} has no program.`);
    await writeFile(join(folder, `step-${step}.md`), `${section}${ONWARD}`);
    await writeFile(join(folder, `step-${step}.vpr`), program);
  }
}
