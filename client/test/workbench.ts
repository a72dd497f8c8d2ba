// Real VS Code with the packaged extension: code-server on loopback, seen through Chromium.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { type Browser, chromium, type Page } from "playwright-core";

const VSIX = resolve(__dirname, "../../krait.vsix");

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "editor.minimap.enabled": false,
  "editor.hover.above": false,
  "editor.occurrencesHighlight": "off",
  "files.autoSave": "off",
};

const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export class Workbench {
  private readonly home = mkdtempSync(join(tmpdir(), "krait-editor-"));
  readonly folder = join(this.home, "project");
  private server?: ChildProcess;
  private browser?: Browser;
  private page?: Page;

  /** Starts everything, and returns the window with this file open. */
  async open(name: string, text: string, viewport = { width: 1100, height: 680 }): Promise<Page> {
    this.configure({});
    writeFileSync(join(this.folder, name), text);
    const host = await this.startServer();
    this.browser = await chromium.launch({ executablePath: findChromium(), args: OFFLINE });
    const page = await this.browser.newPage({ viewport });
    this.page = page;
    page.setDefaultTimeout(90_000);
    const payload = JSON.stringify([["openFile", `vscode-remote://${host}${join(this.folder, name)}`]]);
    await page.goto(`http://${host}/?${new URLSearchParams({ folder: this.folder, payload }).toString()}`);
    return page;
  }

  /** Installs an extension that does nothing, under this name. To be done before `open`. */
  pretendInstalled(publisher: string, name: string): void {
    const folder = join(this.home, "extensions", `${publisher}.${name}-1.0.0`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ publisher, name, version: "1.0.0", engines: { vscode: "*" } }));
  }

  /** Sets the folder's settings, which the window picks up by itself. */
  configure(settings: object): void {
    mkdirSync(join(this.folder, ".vscode"), { recursive: true });
    writeFileSync(join(this.folder, ".vscode/settings.json"), JSON.stringify(settings));
  }

  /** Leaves a picture of the window, if `KRAIT_SCREENSHOTS` names a folder for it. */
  async photograph(title = ""): Promise<void> {
    const folder = process.env.KRAIT_SCREENSHOTS;
    if (folder) await this.page?.screenshot({ path: join(folder, `${title}.png`), animations: "disabled" });
  }

  async close(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid !== undefined && this.server.exitCode === null) {
      // The server leads a process group, which holds its extension host and Krait.
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private startServer(): Promise<string> {
    const prefix = process.env.KRAIT_CODE_SERVER;
    if (!prefix) throw new Error("Set KRAIT_CODE_SERVER to a conda environment that holds code-server: see docs/development.md.");
    const inHome = (name: string) => join(this.home, name);
    mkdirSync(inHome("data/User"), { recursive: true });
    writeFileSync(inHome("data/User/settings.json"), JSON.stringify(SETTINGS));
    // Extensions run only under the Node that code-server was built for.
    const node = join(prefix, "bin/node");
    const common = [
      join(prefix, "share/code-server/out/node/entry.js"),
      ...["--config", inHome("config.yaml"), "--user-data-dir", inHome("data"), "--extensions-dir", inHome("extensions")],
      ...["--disable-telemetry", "--disable-update-check"],
    ];
    const env = { PATH: process.env.PATH, HOME: this.home, EXTENSIONS_GALLERY: "{}" };
    execFileSync(node, [...common, "--install-extension", VSIX], { env, stdio: "pipe" });
    const serving = [
      "--bind-addr",
      "127.0.0.1:0",
      "--auth",
      "none",
      "--disable-workspace-trust",
      "--disable-getting-started-override",
    ];
    const server = spawn(node, [...common, ...serving, "--disable-proxy", this.folder], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    return addressIn(server.stdout);
  }
}

function addressIn(log: Readable): Promise<string> {
  return new Promise((found, failed) => {
    createInterface({ input: log })
      .on("line", (line) => {
        const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line);
        if (address) found(address[1]);
      })
      .on("close", () => failed(new Error("code-server ended before it listened")));
  });
}

function findChromium(): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const path = process.env.KRAIT_CHROMIUM ?? onPath.find((each) => existsSync(each));
  if (!path) throw new Error("Put chromium on PATH, or set KRAIT_CHROMIUM to its path.");
  return path;
}
