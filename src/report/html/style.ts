import { Markup } from "./markup.js";

export const STYLE = new Markup(`
:root { color-scheme: light dark; --ink: #1b1f27; --faint: #566072; --paper: #fff; --panel: #f3f5f8; --rule: #d5dae3;
  --total: #2f5fb3; --up: #b45309; --down: #17794f; --error: #b42318; }
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: #e7eaf0; --faint: #a3acbc; --paper: #14171d; --panel: #1f242d; --rule: #394150;
    --total: #7aa5f0; --up: #f0a95a; --down: #5cc79a; --error: #ff8a80; }
}
body { margin: 0 auto; padding: 2rem 1.25rem; max-width: 62rem; background: var(--paper); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
h1 { font-size: 1.45rem; line-height: 1.3; margin: .25rem 0 1rem; }
h2 { font-size: 1.1rem; margin: 2.25rem 0 .5rem; break-after: avoid; }
p { margin: .4rem 0; }
p, li, .name { overflow-wrap: anywhere; }
.faint, th, dt { color: var(--faint); font-weight: normal; }
.totals { display: flex; flex-wrap: wrap; gap: .75rem; margin: 1rem 0; }
.totals div { flex: 1 1 9rem; padding: .7rem 1rem; background: var(--panel); border-radius: 6px; }
.totals dd { margin: 0; font-size: 1.5rem; font-weight: 600; white-space: nowrap; }
.scrolls { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .3rem .5rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
tr, .finding { break-inside: avoid; }
.name { min-width: 7rem; }
.text, .figure { white-space: nowrap; }
.figure { text-align: right; }
.groups { display: flex; flex-wrap: wrap; gap: 1.25rem 2rem; }
.groups > div { flex: 1 1 auto; min-width: min(27rem, 100%); }
.waterfall td { border: 0; vertical-align: middle; }
.track { width: 58%; }
.bar { height: 1.1rem; min-width: 2px; border-radius: 2px; print-color-adjust: exact; }
.bar.total { background: var(--total); } .bar.up { background: var(--up); } .bar.down { background: var(--down); }
.tree, .tree ul { list-style: none; margin: 0; padding: 0; }
.tree ul { margin-left: .4rem; padding-left: 1rem; border-left: 2px solid var(--rule); }
.tree ul ul ul ul ul ul ul ul ul { margin: 0; padding: 0; border: 0; }
.tree li { margin-top: .4rem; }
.finding { margin: .6rem 0; padding: .4rem .8rem; background: var(--panel); border-left: 4px solid var(--rule); }
.finding.error { border-color: var(--error); } .finding.warning { border-color: var(--up); }
summary { cursor: pointer; color: var(--faint); }
@media print { body { padding: 0; font-size: 10pt; } .scrolls { overflow: visible; }
  details::details-content { content-visibility: visible; } }
`);
