// Preloaded by the build into one run of Krait. Writes V8's code cache of each script that `requireCached` has loaded,
// with all the functions that the run has compiled by its end.
const { renameSync, writeFileSync } = require("node:fs");
const v8 = require("node:v8");
const vm = require("node:vm");
const threads = require("node:worker_threads");

const writers = [];
const writeAll = () => writers.forEach((write) => write());

vm.Script = class extends vm.Script {
  constructor(source, { filename }) {
    super(source, { filename });
    const stamp = Buffer.from(source.split("\n").at(-2));
    writers.push(() => {
      // A Krait that is running must never see half a cache.
      writeFileSync(`${filename}.${process.pid}`, Buffer.concat([stamp, this.createCachedData()]));
      renameSync(`${filename}.${process.pid}`, `${filename}.cache`);
    });
  }
};
// A cache holds for one setting of V8's flags, and the scripts are loaded before any is changed.
v8.setFlagsFromString = () => undefined;

if (threads.isMainThread) {
  threads.Worker = class extends threads.Worker {
    constructor(file, options) {
      super(file, { ...options, execArgv: ["--require", __filename] });
    }
  };
  process.on("exit", writeAll);
} else {
  // A worker is ended with no notice.
  const post = threads.parentPort.postMessage.bind(threads.parentPort);
  threads.parentPort.postMessage = (reply) => {
    if (reply.kind === "result") writeAll();
    post(reply);
  };
}
