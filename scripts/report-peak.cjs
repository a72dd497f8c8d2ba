// Preloaded by the benchmark: at exit, writes what all threads have used to descriptor 3.
const { writeSync } = require("node:fs");

process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));
