// A plugin of esbuild. For `{ ...a, b }`, where `a` lacks `b`, the V8 of Node 20 makes a new hidden class each time, so that every
// later read of the object misses its inline cache. It does not if the spread comes second, and `...null` adds nothing.
import { readFile } from "node:fs/promises";
import ts from "typescript";

export function stabilized(path, source) {
  const places = [];
  const visit = (node) => {
    const { properties } = node;
    if (ts.isObjectLiteralExpression(node) && properties.length > 1 && ts.isSpreadAssignment(properties[0]))
      places.push(properties.pos);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, source, ts.ScriptTarget.Latest));
  return [0, ...places].map((start, index) => source.slice(start, places[index])).join("...null,");
}

export const stableSpreads = {
  name: "stable-spreads",
  setup: (build) =>
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: stabilized(path, await readFile(path, "utf8")),
      loader: "ts",
    })),
};
