// Builds dist/: the command line and language server, the worker, the VS Code client with its panel, and the embedded solver.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFile, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildTutorial } from "./build-tutorial.mjs";
import { buildZ3 } from "./build-z3.mjs";
import { thirdPartyNotices } from "./notices.mjs";
import { stableSpreads } from "./stable-spreads.mjs";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const dist = join(root, "dist");
// Files are made here and then moved, so that a Krait that is running never sees half of one.
const staging = join(dist, `.staging-${process.pid}`);
const require = createRequire(import.meta.url);
/** The scripts that `host/code-cache.ts` loads. */
const CACHED = ["main.js", "engine.js"];
const sha256 = (parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

function bundle(name, entry, options = {}) {
  return build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: join(dist, `${name}.js`),
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    // A script that is loaded with a code cache has no `import()`.
    supported: { "dynamic-import": false },
    sourcemap: "linked",
    sourcesContent: false,
    metafile: true,
    write: false,
    logLevel: "warning",
    alias: {
      // Their ES modules use `import.meta`, which a CommonJS bundle lacks.
      "web-tree-sitter": require.resolve("web-tree-sitter"),
      fdir: require.resolve("fdir"),
      // Its UMD module hides its `require` calls from a bundler.
      "jsonc-parser": require.resolve("jsonc-parser/lib/esm/main.js"),
    },
    // fdir wants it only for glob patterns.
    external: ["picomatch"],
    ...options,
  });
}

async function stage() {
  const bundles = await Promise.all([
    bundle("krait", "server/src/cli/launch.ts", { banner: { js: "#!/usr/bin/env node" } }),
    bundle("main", "server/src/cli/main.ts", { plugins: [stableSpreads] }),
    bundle("worker", "server/src/service/launch.ts"),
    bundle("engine", "server/src/service/worker.ts", { plugins: [stableSpreads] }),
    bundle("extension", "client/extension.ts", { external: ["vscode"] }),
    bundle("panel", "client/panel/main.tsx", { platform: "browser", target: "es2023", format: "iife" }),
    bundle("panel", "client/panel/styles/index.css", { outfile: join(dist, "panel.css"), target: "es2023", sourcemap: false }),
  ]);
  await buildZ3(join(staging, "z3"));
  await buildTutorial(join(root, "docs", "tutorial.md"), join(dist, "tutorial"));
  for (const { path, contents } of bundles.flatMap((each) => each.outputFiles)) {
    await writeFile(join(staging, basename(path)), contents, { mode: basename(path) === "krait.js" ? 0o755 : 0o644 });
  }
  await writeFile(join(staging, "web-tree-sitter.wasm"), await readFile(require.resolve("web-tree-sitter/web-tree-sitter.wasm")));
  await writeFile(
    join(staging, "tree-sitter-java.wasm"),
    await readFile(require.resolve("tree-sitter-java/tree-sitter-java.wasm")),
  );
  const inputs = bundles.flatMap((each) => Object.keys(each.metafile.inputs));
  await writeFile(
    join(staging, "THIRD-PARTY-NOTICES.txt"),
    await thirdPartyNotices(root, [...inputs, "node_modules/z3-solver/", "node_modules/tree-sitter-java/"]),
  );

  const solverFiles = (await readdir(join(staging, "z3"))).sort().map((name) => join("z3", name));
  const hashOf = async (names) => sha256(await Promise.all(names.map((name) => readFile(join(staging, name)))));
  for (const name of CACHED) await appendFile(join(staging, name), `\n// ${await hashOf([name])}`);
  const hash = await hashOf(["main.js", "engine.js", ...solverFiles]);
  const { version } = require("../package.json");
  await writeFile(join(staging, "build.json"), `${JSON.stringify({ version, build: hash })}\n`);
  return [...solverFiles, ...(await readdir(staging)).filter((name) => name !== "z3")];
}

/** Krait runs without these caches too, so a failure here is none of the build. */
function recordCodeCaches() {
  const run = [join(dist, "krait.js"), "verify", "--no-cache", "--solver", "embedded", join(root, "scripts", "warm-up.vpr")];
  spawnSync(process.execPath, ["--require", join(root, "scripts", "record-code-cache.cjs"), ...run], { timeout: 60_000 });
}

try {
  await mkdir(join(dist, "z3"), { recursive: true });
  for (const name of await stage()) await rename(join(staging, name), join(dist, name));
  recordCodeCaches();
} catch (error) {
  // esbuild has printed its own errors.
  if (!error.errors) console.error(error);
  process.exitCode = 1;
} finally {
  await rm(staging, { recursive: true, force: true });
}
