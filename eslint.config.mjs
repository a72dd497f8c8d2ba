import { readdirSync } from "node:fs";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** The folders of server/src, each with the others that it may import. */
const LAYERS = {
  core: [],
  trees: ["core"],
  results: ["core"],
  logic: ["core"],
  solver: ["core", "logic"],
  engine: ["core", "logic", "solver"],
  frontend: ["core", "trees", "results"],
  ir: ["core", "trees", "results", "frontend"],
  vercors: ["core", "trees", "results", "frontend", "ir"],
  languages: ["core", "trees", "results", "frontend", "ir", "vercors"],
  concrete: ["core", "trees"],
  explain: ["core", "trees", "results", "logic", "solver", "engine", "concrete"],
  search: ["core", "trees", "results", "logic", "solver", "engine", "concrete", "explain"],
  host: ["core", "results", "frontend", "languages"],
  service: ["core", "trees", "results", "solver", "engine", "explain", "search", "frontend", "vercors", "languages", "host"],
  ide: ["core", "trees", "results", "frontend", "languages"],
  lsp: ["core", "trees", "results", "frontend", "languages", "host", "service", "ide"],
  cli: ["core", "trees", "results", "frontend", "languages", "host", "service", "ide", "lsp"],
};
/** These know no source language, file system, process or editor. */
const PURE = ["core", "trees", "results", "logic", "solver", "engine", "concrete", "explain", "search"];

const NO_VSCODE = { regex: "^vscode$|^vscode-languageclient|(^|/)client/", message: "Only the client knows VS Code." };
const NO_LSP = { regex: "^vscode-(languageserver|jsonrpc)", message: "Only lsp knows the protocol's library." };
const NO_PACKAGES = { regex: "^[^.]", message: "This layer imports no package, and nothing of Node." };
const NO_PROTOCOL = { regex: "/protocol$", message: "This layer knows no editor." };
const NO_ENGINE_PARTS = { regex: "/engine/", message: "Other layers see the engine through engine/index.ts." };
const NO_SERVER = { regex: "/server/src/(?!protocol$)", message: "The client shares only protocol.ts with the server." };

const LANGUAGES = readdirSync(new URL("server/src/languages", import.meta.url), { withFileTypes: true })
  .filter((each) => each.isDirectory())
  .map(({ name }) => name);
const NO_OTHER_LANGUAGE = {
  regex: `^(\\.\\./)+(languages/)?(${LANGUAGES.join("|")})(/|$)`,
  message: "No language imports another. What they share is in frontend/.",
};

const forbid = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });

function layerRule([layer, allowed]) {
  const others = Object.keys(LAYERS).filter((each) => each !== layer && !allowed.includes(each));
  const order = {
    regex: `^(\\.\\./)+(src/)?(${others.join("|")})(/|$)`,
    message: `${layer} may import: ${allowed.join(", ") || "nothing"}.`,
  };
  const pure = PURE.includes(layer);
  return {
    files: [`server/src/${layer}/**`],
    rules: {
      ...forbid(
        order,
        NO_ENGINE_PARTS,
        NO_VSCODE,
        ...(layer === "languages" ? [NO_OTHER_LANGUAGE] : []),
        ...(layer === "lsp" ? [] : [NO_LSP]),
        ...(pure ? [NO_PACKAGES, NO_PROTOCOL] : []),
      ),
      "no-restricted-globals": ["error", ...(pure ? ["process", "require", "Buffer"] : [])],
    },
  };
}

export default defineConfig(
  { ignores: ["dist/"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs,cjs}"], languageOptions: { globals: { ...globals.node, WebAssembly: "readonly" } } },
  {
    files: ["grammars/*/grammar.js"],
    languageOptions: {
      globals: Object.fromEntries(
        "alias blank choice field grammar optional prec repeat repeat1 reserved seq token"
          .split(" ")
          .map((name) => [name, "readonly"]),
      ),
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/consistent-type-assertions": ["error", { assertionStyle: "never" }],
      "@typescript-eslint/no-confusing-void-expression": [
        "error",
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowAny: false, allowNullish: false, allowRegExp: false }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  ...Object.entries(LAYERS).map(layerRule),
  { files: ["server/src/protocol.ts"], rules: forbid({ regex: ".", message: "The protocol is plain data." }) },
  { files: ["client/**"], ignores: ["client/test/**"], rules: forbid(NO_LSP, NO_SERVER) },
  { files: ["client/panel/**"], rules: forbid(NO_LSP, NO_SERVER, NO_VSCODE) },
  {
    files: ["client/panel/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(Identifier, JSXIdentifier)[name=/(inner|outer|Adjacent)HTML$/i]",
          message: "The user's text stays text.",
        },
      ],
    },
  },
);
