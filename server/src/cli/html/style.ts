// The page's style sheet, for light and dark.
import { Markup } from "./markup";

export const STYLE = new Markup(`
:root { color-scheme: light dark; --text: #1f2328; --dim: #59636e; --page: #fff; --panel: #f6f8fa; --rule: #d1d9e0; --link: #0969da;
  --good: #1a7f37; --bad: #cf222e; --open: #9a6700; --trust: #8250df; }
@media (prefers-color-scheme: dark) { :root { --text: #e6edf3; --dim: #9198a1; --page: #0d1117; --panel: #151b23; --rule: #3d444d;
  --link: #58a6ff; --good: #3fb950; --bad: #ff7b72; --open: #d29922; --trust: #bc8cff; } }
body { max-width: 72rem; margin: 0 auto; padding: 1rem 1.5rem 4rem; font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page); }
h1 { margin-bottom: 0; font-size: 1.6rem; }
h2 { margin-top: 2.5rem; padding-bottom: .3rem; border-bottom: 1px solid var(--rule); font-size: 1.3rem; overflow-wrap: anywhere; }
h3 { margin: 1.6rem 0 .4rem; font-size: 1.1rem; }
h4 { margin: 1rem 0 .2rem; font-size: 1rem; }
p, ul { margin: .3rem 0; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
code, .source { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; tab-size: 4; }
code, .text { white-space: pre-wrap; overflow-wrap: anywhere; }
.dim, th { color: var(--dim); font-weight: normal; }
.verified, .proved { --tone: var(--good); }
.failed, .invalid, .error { --tone: var(--bad); }
.inconclusive, .skipped, .partial, .warning { --tone: var(--open); }
.trusted { --tone: var(--trust); }
.badge { padding: 0 .55em; border: 1px solid; border-radius: 1em; font-size: 13px; font-weight: 600; color: var(--tone); white-space: nowrap; vertical-align: .08em; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .2rem .8rem .2rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
.narrow { width: 6.5rem; white-space: nowrap; }
.number { width: 5rem; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
summary { padding: .25rem 0; cursor: pointer; }
details > table { width: calc(100% - 1.1rem); margin: 0 0 1rem 1.1rem; }
.source { padding: .4rem 0; border: 1px solid var(--rule); border-radius: 6px; background: var(--panel); }
.line { display: flex; border-left: 4px solid var(--tone, transparent); }
.line > a { flex: none; width: 3.2em; padding-right: .5em; text-align: right; color: var(--dim); user-select: none; }
.line > .mark { flex: none; width: 1.6em; color: var(--tone); user-select: none; }
.line.failed, .line.inconclusive, .line.trusted { background: color-mix(in srgb, var(--tone) 12%, transparent); }
.line:target { outline: 2px solid var(--link); outline-offset: -2px; }
.finding { margin: .2rem 1rem .4rem 5.2rem; padding: .2rem .6rem; border-left: 3px solid var(--tone); background: var(--page); font: 14px/1.5 system-ui, sans-serif; }
`);
