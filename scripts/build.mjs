// Builds dist/: the command line and language server, the worker, the VS Code client with its panel, and the embedded solver.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildTutorial } from "./build-tutorial.mjs";
import { buildZ3 } from "./build-z3.mjs";
import { thirdPartyNotices } from "./notices.mjs";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const dist = join(root, "dist");
// Files are made here and then moved, so that a Krait that is running never sees half of one.
const staging = join(dist, `.staging-${process.pid}`);
const require = createRequire(import.meta.url);

function bundle(name, entry, options = {}) {
  return build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: join(dist, `${name}.js`),
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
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
    bundle("krait", "server/src/cli/main.ts", { banner: { js: "#!/usr/bin/env node" } }),
    bundle("worker", "server/src/service/worker.ts"),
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
  await writeFile(join(staging, "tree-sitter-c.wasm"), await readFile(require.resolve("tree-sitter-c/tree-sitter-c.wasm")));
  const inputs = bundles.flatMap((each) => Object.keys(each.metafile.inputs));
  await writeFile(
    join(staging, "THIRD-PARTY-NOTICES.txt"),
    await thirdPartyNotices(root, [...inputs, "node_modules/z3-solver/", "node_modules/tree-sitter-c/"]),
  );

  const solverFiles = (await readdir(join(staging, "z3"))).sort().map((name) => join("z3", name));
  const hash = createHash("sha256");
  for (const name of ["krait.js", "worker.js", ...solverFiles]) hash.update(await readFile(join(staging, name)));
  const { version } = require("../package.json");
  await writeFile(join(staging, "build.json"), `${JSON.stringify({ version, build: hash.digest("hex") })}\n`);
  return [...solverFiles, ...(await readdir(staging)).filter((name) => name !== "z3")];
}

try {
  await mkdir(join(dist, "z3"), { recursive: true });
  for (const name of await stage()) await rename(join(staging, name), join(dist, name));
} catch (error) {
  // esbuild has printed its own errors.
  if (!error.errors) console.error(error);
  process.exitCode = 1;
} finally {
  await rm(staging, { recursive: true, force: true });
}
