// Stands in for the worker. A member's name says what becomes of it.
const { parentPort, threadId } = require("node:worker_threads");

const reply = (message) => parentPort.postMessage(message);
const diagnostic = (code, message) => ({ severity: "error", code, message, span: { file: "f", start: 0, end: 1 } });
const spin = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
let programs = 0;

parentPort.on("message", ({ member, job, question }) => {
  if (job) programs++;
  // Its name has the thread that is the last to lack memory.
  if (member.startsWith("starve ") && threadId <= Number(member.slice("starve ".length))) {
    return reply({ kind: "failure", interruption: { why: "memory" } });
  }
  if (question && member !== "hang") {
    return reply({ kind: "answer", answers: { [question.kind]: threadId }, spent: false, swollen: member === "swell" });
  }
  const hoard = [];
  switch (member) {
    case "hang":
      reply({ kind: "diagnostic", diagnostic: diagnostic("early", "") });
      return spin();
    case "exit":
      return process.exit(7);
    case "hoard":
      hoard.push(Buffer.alloc(400 * 2 ** 20, 1));
      return spin();
    default: {
      const diagnostics = [diagnostic("note", JSON.stringify({ threadId, programs }))];
      reply({ kind: "result", result: { verdict: "failed", diagnostics }, spent: member === "spend" });
    }
  }
});
reply({ kind: "ready", identity: "scripted" });
