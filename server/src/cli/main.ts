// The entry point of `krait`.
import { constants } from "node:os";
import { dirname } from "node:path";
import { messageOf } from "../host/files";
import { installationAt } from "../host/installation";
import { harmless } from "../ide/harmless";
import { HELP, parseCommand, UsageError } from "./arguments";
import { print, verifyCommand } from "./verify";

/** Returns the exit status, or nothing if the process lives on as a server. */
async function main(): Promise<number | undefined> {
  const command = parseCommand(process.argv.slice(2), process.env);
  const installation = installationAt(dirname(__dirname));
  switch (command.kind) {
    case "help":
      await print(HELP);
      return 0;
    case "version":
      await print(`krait ${installation.version}\n`);
      return 0;
    case "verify":
      return verifyCommand(command, installation);
    case "dump":
      return (await import("./dump")).dumpCommand(command, installation);
    case "fix":
      return (await import("./fix")).fixCommand(command, installation);
    case "compare":
      return (await import("./compare")).compareCommand(command, installation);
    case "lsp":
      // Loaded on demand, to keep the protocol's library out of the start-up of `verify`.
      (await import("../lsp/server")).serve(installation);
      return undefined;
  }
}

async function complain(error: unknown): Promise<number> {
  const message = harmless(messageOf(error));
  if (process.env.KRAIT_DEBUG) console.error(error);
  const usage = error instanceof UsageError;
  await print(usage ? `krait: ${message}\nSee krait --help.\n` : `krait: internal error: ${message}\n`, process.stderr);
  return usage ? 2 : 1;
}

// Leaving through `process.exit` runs the handlers that kill native solvers.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
// The reader has gone, as in `krait verify ... | head`, or the disk is full.
process.stdout.on("error", () => process.exit(2));

void main()
  .catch(complain)
  .then((status) => {
    if (status !== undefined) process.exit(status);
  });
