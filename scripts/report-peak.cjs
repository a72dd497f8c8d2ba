// Preloaded by the benchmark: at exit, writes the peak resident set of all threads, in kilobytes, to descriptor 3.
const { writeSync } = require("node:fs");

process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS)));
