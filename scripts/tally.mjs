// Counts the files of a public test suite on which Krait's verdict is right: node scripts/tally.mjs PATTERN FOLDER [OPTION...]
// A file whose path or text matches the pattern must not verify, and any other must. The options go to `krait verify`.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const [pattern, folder, ...options] = process.argv.slice(2);
const krait = fileURLToPath(new URL("../dist/krait.js", import.meta.url));
const command = [krait, "verify", "--format", "json", "--no-cache", "--timeout", "60", ...options, folder];
const { stdout } = spawnSync(process.execPath, command, {
  encoding: "utf8",
  maxBuffer: Infinity,
  stdio: ["ignore", "pipe", "inherit"],
});

const counts = { right: 0, "false alarm": 0, "wrongly verified": 0 };
for (const { file, verdict } of stdout
  .split("\n")
  .filter(Boolean)
  .map((line) => JSON.parse(line))) {
  const isWrong = new RegExp(pattern).test(`${file}\n${readFileSync(file, "utf8")}`);
  const outcome = isWrong !== (verdict === "verified") ? "right" : isWrong ? "wrongly verified" : "false alarm";
  counts[outcome]++;
  if (outcome !== "right") console.log(`${outcome}: ${file}`);
}
console.log(counts);
