// One line on a terminal that says what is being verified.
import { harmless } from "../ide/harmless";
import type { Run } from "../service/run";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const ERASE_LINE = "\r\x1b[K";
const DEFAULT_COLUMNS = 80;

export class Progress {
  private timer?: NodeJS.Timeout;
  private followed?: Run;
  private frame = 0;

  constructor(private readonly terminal: NodeJS.WriteStream) {}

  /** Follows the run until it ends, or until `clear`. */
  follow(name: string, run: Run): void {
    if (!this.followed?.finished && this.timer) return;
    clearInterval(this.timer);
    this.followed = run;
    this.timer = setInterval(() => this.draw(name, run), FRAME_MS);
  }

  clear(): void {
    clearInterval(this.timer);
    if (this.frame > 0) this.terminal.write(ERASE_LINE);
    this.timer = undefined;
    this.frame = 0;
  }

  private draw(name: string, run: Run): void {
    const members = run.members();
    const running = members.filter((member) => member.state === "running").map((member) => member.outline.name);
    const settled = members.filter((member) => member.state !== "waiting").length - running.length;
    const line = `${FRAMES[this.frame++ % FRAMES.length]} ${settled}/${members.length} ${name}: ${running.join(", ")}`;
    this.terminal.write(ERASE_LINE + harmless(line).slice(0, (this.terminal.columns || DEFAULT_COLUMNS) - 1));
  }
}
