// Checks the library and the solutions of VerifyThis 2017, or the files given: they take nothing on trust, they verify under other
// solver seeds and with their members in other orders, and each bug that twins.json plants in them is caught.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { require } from "tsx/cjs/api";

const load = (path) => require(`../server/src/${path}.ts`, import.meta.url);
const { verifyFile } = load("cli/verify-file");
const { readSource } = load("host/files");
const { installationAt } = load("host/installation");
const { languageOf } = load("languages/index");
const { withoutComments } = load("frontend/tokens");
const { Cache } = load("service/cache");
const { defaultSolver } = load("service/defaults");
const { Verifier } = load("service/verifier");

const root = fileURLToPath(new URL("..", import.meta.url));
const SOLUTIONS = join(root, "examples/verifythis-2017");
const TWINS = JSON.parse(readFileSync(join(SOLUTIONS, "twins.json"), "utf8"));
const TRUSTING = /\b(?:assume|inhale|axiom)\b/;
const LIMIT_MS = 60_000;
/** The twins come last, so that the members which they leave alone are cached. */
const TRIALS = [
  { seed: 1, order: "reversed", arrange: (members) => members.toReversed() },
  {
    seed: 2,
    order: "rotated",
    arrange: (members) => [...members.slice(members.length >> 1), ...members.slice(0, members.length >> 1)],
  },
  { seed: 3, order: "as written", arrange: (members) => members, withTwins: true },
];

function complain(file, problem) {
  console.error(`${relative(".", file)}: ${problem}`);
  process.exitCode = 1;
}

async function open(file) {
  const { text, problem } = readSource(file);
  const language = languageOf(file);
  if (problem || !language) {
    complain(file, problem ?? "not a program");
    process.exit(2);
  }
  const document = await language.open(file, { root, read: readSource });
  const analysis = document.analyze(text);
  document.dispose();
  return { file, text, analysis };
}

function checkTrust({ file, text, analysis: { program, members } }) {
  const word = TRUSTING.exec(withoutComments(text));
  if (word) complain(file, `it has an ${word[0]}`);
  for (const member of [...program.predicates, ...program.functions, ...program.methods]) {
    if (!members.some(({ name }) => name === member.name)) continue;
    const ends = member.decreases?.some(({ kind, condition }) => kind === "measure" && !condition) ?? true;
    if (!member.body) complain(file, `${member.name} has no body`);
    if (!ends) complain(file, `${member.name} does not prove that it terminates`);
  }
}

/** The members change places with each other: those of one class, and those outside all classes. */
function reordered({ file, text, analysis }, arrange) {
  const code = withoutComments(text);
  const spans = new Map(analysis.members.filter(({ span }) => span.file === file).map(({ span }) => [span.start, span.end]));
  const groups = new Map();
  for (const [from, end] of spans) {
    const start = from - /(?:@\w+\([^()]*\)\s*)*$/.exec(code.slice(Math.max(0, from - 200), from))[0].length;
    const braces = [];
    for (const { 0: brace, index } of code.slice(0, start).matchAll(/[{}]/g)) {
      if (brace === "{") braces.push(index);
      else braces.pop();
    }
    groups.set(braces.at(-1), [...(groups.get(braces.at(-1)) ?? []), { start, end }]);
  }
  return [...groups.values()]
    .flatMap((places) => arrange(places).map(({ start, end }, index) => ({ ...places[index], member: text.slice(start, end) })))
    .sort((a, b) => b.start - a.start)
    .reduce((whole, { start, end, member }) => whole.slice(0, start) + member + whole.slice(end), text);
}

async function checkTwins({ file, text }, verify) {
  const twins = TWINS[relative(SOLUTIONS, file)] ?? [];
  if (twins.length === 0 && file.startsWith(SOLUTIONS)) complain(file, "twins.json plants no bug in it");
  for (const { bug, right, wrong, error } of twins) {
    if (text.split(right).length !== 2) {
      complain(file, `"${right}" must occur exactly once`);
      continue;
    }
    const { findings, verdict } = await verify(file, text.split(right).join(wrong));
    const codes = findings.map(({ code }) => code);
    if (codes.includes(error)) console.log(`caught: ${basename(file)}, ${bug}`);
    else complain(file, `"${bug}" should give ${error}, but the verdict is ${verdict} ${codes.join(" ")}`);
  }
}

const shipped = [join(root, "library/krait"), SOLUTIONS].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => languageOf(name))
    .map((name) => join(folder, name)),
);
const programs = [];
for (const file of process.argv.length > 2 ? process.argv.slice(2) : shipped) programs.push(await open(resolve(file)));
programs.forEach(checkTrust);

for (const { seed, order, arrange, withTwins } of TRIALS) {
  process.env.KRAIT_SEED = String(seed);
  const verifier = new Verifier({ installation: installationAt(root), solver: defaultSolver(process.env), cache: new Cache() });
  const verify = (file, text) => verifyFile(file, { root, verifier, text, timeoutMs: LIMIT_MS });
  const started = performance.now();
  for (const program of programs) {
    const { verdict, findings } = await verify(program.file, reordered(program, arrange));
    if (verdict !== "verified" || findings.length > 0)
      complain(
        program.file,
        `${verdict} with seed ${seed} and its members ${order}\n  ${findings.map(({ message }) => message).join("\n  ")}`,
      );
  }
  console.log(
    `seed ${seed}, members ${order}: ${programs.length} files in ${((performance.now() - started) / 1000).toFixed(1)} s`,
  );
  for (const program of withTwins ? programs : []) await checkTwins(program, verify);
  await verifier.dispose();
}
