// Drives a headless Neovim with the very configuration that the manual shows. Usage: check-neovim.mjs [NVIM]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [, configuration] = /```lua\n(.*?)```/s.exec(readFileSync(inRoot("docs/neovim.md"), "utf8"));

const home = mkdtempSync(join(tmpdir(), "krait-neovim-"));
try {
  mkdirSync(join(home, "bin"));
  symlinkSync(inRoot("dist/krait.js"), join(home, "bin", "krait"));
  writeFileSync(join(home, "init.lua"), configuration);
  const env = { HOME: home, PATH: join(home, "bin") + delimiter + process.env.PATH, KRAIT_CACHE_DIR: join(home, "cache") };
  const args = ["--headless", "-n", "-u", "init.lua", "-l", inRoot("scripts/check-neovim.lua")];
  const { status, error } = spawnSync(process.argv[2] ?? "nvim", args, { cwd: home, env, stdio: "inherit", timeout: 180_000 });
  if (error) console.error(`Neovim did not run to its end: ${error.message}`);
  process.exitCode = status ?? 1;
} finally {
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
}
