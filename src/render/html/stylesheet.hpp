#pragma once

#include <string_view>

namespace clgauge {

// The inks follow Okabe and Ito's palette for colour-blind readers, lightened for a dark page.
constexpr std::string_view kStylesheet = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --text: #191c21; --soft: #5a616c; --line: #e2e0da; --axis: #a9abaf;
  --bad: #a82a12; --bad-ground: #fce6e0; --warn: #735000; --warn-ground: #fbefc9;
  --good: #0b6146; --good-ground: #d9f2e7;
  --ink0: #0072b2; --ink1: #d55e00; --ink2: #009e73; --ink3: #c068a0; --ink4: #e69f00; --ink5: #6b7280;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #111317; --card: #1a1d23; --text: #eceef1; --soft: #a0a8b4; --line: #2c313a; --axis: #5a626e;
    --bad: #ffa896; --bad-ground: #47201a; --warn: #f2d27c; --warn-ground: #3b3114;
    --good: #86e0bd; --good-ground: #143a2d;
    --ink0: #4aa5de; --ink1: #ec7d33; --ink2: #1fb58b; --ink3: #d990bb; --ink4: #e0cf3c; --ink5: #98a1af;
  }
}
.ink0 { color: var(--ink0) } .ink1 { color: var(--ink1) } .ink2 { color: var(--ink2) }
.ink3 { color: var(--ink3) } .ink4 { color: var(--ink4) } .ink5 { color: var(--ink5) }

* { box-sizing: border-box; margin: 0; min-width: 0 }
body {
  max-width: 1240px; margin: auto; padding: clamp(24px, 4vw, 48px) clamp(14px, 3vw, 36px);
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.5 Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
  -webkit-text-size-adjust: 100%;
}
code { font: .92em ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace }
small { color: var(--soft); font-size: 12px; font-weight: 400 }
b { font-weight: 620 }
ul, ol { padding: 0; list-style: none }
h1 { margin: 8px 0 16px; font-size: clamp(25px, 3.6vw, 38px); font-weight: 720; line-height: 1.12; letter-spacing: -.025em }
h1 span { color: var(--soft); font-weight: 400 }
h2 { font-size: 23px; font-weight: 680; letter-spacing: -.015em }
h3 { font-size: 15px; font-weight: 620 }
h3 code { font-weight: 700 }
.dateline { color: var(--soft); font-size: 13px }
.dateline b { color: var(--text); letter-spacing: .02em }
.dateline .tag { margin-left: 2px; font-size: 11px }
.answer { padding-top: 14px; border-top: 2px solid var(--text) }
.answer + .answer { margin-top: 32px }
.answer h2 { display: flex; flex-wrap: wrap; gap: 8px 14px; align-items: baseline; font-size: clamp(19px, 2.4vw, 26px); font-weight: 620; line-height: 1.25 }
.answer h2 > span { flex: 1 1 14em; max-width: 46em }
.stamp { padding: 2px 12px; border: 3px solid; font-weight: 760; letter-spacing: .03em; white-space: nowrap }
.stamp svg { width: .72em; height: .72em; margin-right: .35em; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round }
.stamp.failed { border-color: var(--bad); background: var(--bad); color: var(--card) }
.stamp.no_answer { border-style: dashed; color: var(--warn) }
.stamp.passed { border-width: 1.5px; border-radius: 2em; color: var(--good) }
.answer em { font-style: normal; text-decoration: underline 2px var(--axis); text-underline-offset: .18em }
.answer > p, .answer > .folded > p { max-width: 62em; margin-top: 6px; color: var(--soft) }
.answer > details { margin-top: 6px }
.answer > details > summary { font-size: 14px; font-weight: 500 }
.answer > p:not(.application) code { white-space: nowrap }
.answer .application { color: var(--text); font-weight: 560 }
.aside { grid-row: span 2 }
.aside > .panel { margin: 0 }
.signing { display: none }
a { color: inherit }
nav { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 26px }
nav a { padding: 5px 13px; border: 1px solid var(--line); border-radius: 20px; font-size: 13px; text-decoration: none }
nav a:hover { background: var(--card); border-color: var(--axis) }
section { margin-top: 40px; scroll-margin-top: 16px }
section > p { max-width: 70em; margin-top: 2px; color: var(--soft) }
section > h3 { margin-top: 26px; font-size: 17px }
section > h3 small { display: block; font-size: 13px }
footer { margin-top: 48px; padding-top: 14px; border-top: 1px solid var(--line); color: var(--soft); font-size: 13px }

.cards { display: grid; gap: 14px; margin-top: 16px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 330px), 1fr)) }
figure, .panel { border: 1px solid var(--line); border-radius: 10px; background: var(--card) }
figure { display: grid; grid-row: span 2; grid-template-rows: subgrid; gap: 12px; padding: 16px 18px; break-inside: avoid }
figcaption { display: grid; grid-template-columns: 1fr auto; gap: 3px 10px; align-items: baseline; align-content: start }
figcaption p { grid-column: 1 / -1; color: var(--soft); font-size: 13px; line-height: 1.4 }
.panel { margin-top: 14px }
div.panel { width: fit-content; min-width: min(100%, 480px); max-width: 100% }
.cards.filling { grid-template-columns: repeat(auto-fit, minmax(min(100%, 330px), 1fr)) }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(45%, 190px), 1fr)); gap: 8px 16px; font-size: 13px; line-height: 1.35 }
figure details { margin-top: 8px }
figure .folded dl { grid-template-columns: 1fr }
figure summary { color: var(--soft); font-size: 13px; font-weight: 400 }
dt { color: var(--soft); font-size: 12px }
.qualifier, .dateline > span { display: inline-block }
.steps span:not(.tag) { display: inline-block; margin: 4px 12px 0 0; font-size: 13px }
.tag { padding: 1px 7px; border-radius: 4px; background: var(--line); color: var(--text); font-size: 12px; font-weight: 550; white-space: nowrap }
.tag.warn { background: var(--warn-ground); color: var(--warn) }
.tag.good { background: var(--good-ground); color: var(--good) }
.tag.bad { background: var(--bad-ground); color: var(--bad) }

svg { overflow: visible; fill: currentColor }
.definitions { position: absolute; width: 0; height: 0 }
.marker { width: 11px; height: 11px; margin-right: 6px; vertical-align: -.5px }
.bars { display: grid; grid-template-columns: 1fr auto; gap: 11px 10px }
.bars li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; row-gap: 0; align-items: center; font-size: 13px; line-height: 1.35 }
.bars li > .name, .bars li > small { grid-column: 1 / -1 }
.bars .figure { min-width: 104px; text-align: right; font-variant-numeric: tabular-nums }
.bars .figure b { font-size: 16px }
.bars .name + .figure { min-height: 22px; text-align: left }
.bar { width: 100%; height: 18px }
.bar .track { opacity: .17 }
.bar .limit { stroke: var(--text); stroke-width: 2 }
.bar .whisker { stroke: var(--text); stroke-width: 1.2 }
.loss { color: var(--bad) }
.lines { display: grid; grid-template-columns: fit-content(42%) 1fr auto auto; gap: 0 16px; padding: 8px 18px }
.lines li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center; padding: 5px 0; font-size: 14px; font-variant-numeric: tabular-nums }
.lines .name small { margin-left: 6px }
.lines b { font-size: 16px; text-align: right; white-space: nowrap }
.lines li > small { font-size: 13px }
.below { grid-column: 1 / -1; width: 100%; color: var(--soft); font-size: 13px }
#code .folded > p { color: var(--soft); font-size: 13px }
h4 { margin-top: 10px; font-size: 14px }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 12px }
.sides pre { max-height: 40em; padding: 8px; overflow: auto; border: 1px solid var(--line); background: var(--card); font-size: 12px }
.sides mark { background: var(--warn-ground); color: var(--warn) }

.plot { padding: 28px 14px 42px 48px }
.plot > svg { display: block; width: 100% }
.plot text { fill: var(--soft); font-size: 11px }
.plot .middle { text-anchor: middle } .plot .end { text-anchor: end }
.plot .remark { fill: var(--text); font-weight: 600; paint-order: stroke; stroke: var(--card); stroke-width: 3 }
.grid { stroke: var(--line) } .axis { stroke: var(--axis) }
.rule { stroke: var(--soft); stroke-dasharray: 3 3 }
.ring { fill: none; stroke: var(--text); stroke-width: 1.3 }
.band { opacity: .16 }
.curve { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke }
.curve.dash1 { stroke-dasharray: 6 4 } .curve.dash2 { stroke-dasharray: 2 3 }
.points:not(.dash0) { fill: var(--card); stroke: currentColor; stroke-width: 1.3 }
.sample { width: 26px; height: 10px; margin-right: 6px }
.values details { margin-top: 2px }
.values ul { columns: 190px; color: var(--soft); font-size: 12px; font-variant-numeric: tabular-nums }
.values li { break-inside: avoid }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin-top: 8px; font-size: 12px }

.entries li { display: grid; grid-template-columns: 150px 1fr; gap: 4px 14px; padding: 11px 18px; font-size: 14px }
.suspects .entries li { grid-template-columns: 210px 1fr }
.entries li + li { border-top: 1px solid var(--line) }
.entries p { margin-top: 2px; color: var(--soft); font-size: 13px }
.entries div + div, .entries p + div { margin-top: 4px }
.entries li > div + div, .entries details { margin-top: 0 }
.entries summary { color: var(--soft); font-size: 13px; font-weight: 400 }
details { margin-top: 14px }
@media screen { details:not([open]) + .folded { display: none } }
summary { padding: 4px 0; font-weight: 600; cursor: pointer }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 7px 14px; text-align: right; vertical-align: baseline }
td { overflow-wrap: normal }
td small { display: inline-block }
.prose { text-align: left; overflow-wrap: anywhere }
thead tr > :first-child { font-weight: 700 }
thead th { position: sticky; top: 0; border-radius: 10px; background: var(--card); vertical-align: bottom }
tbody tr { border-top: 1px solid var(--line) }
tr > :first-child { min-width: 11em; font-weight: 400; text-align: left }
.published { background: var(--page); font-style: italic }
.published .tag, .published small { font-style: normal }
.readings { margin-top: 10px; padding-top: 8px; border-top: 1px solid var(--line); font-size: 12px }
.readings dl { grid-template-columns: repeat(auto-fill, minmax(min(45%, 130px), 1fr)); gap: 6px 12px }
.matrix th, .matrix td { padding: 4px 7px; overflow-wrap: normal }
.matrix tr > :first-child { min-width: 9.5em; padding-left: 12px; overflow-wrap: anywhere }
.matrix thead th { font-weight: 620 }
.matrix .marker { margin: 0 }
.matrix .opens { border-left: 1px solid var(--line) }
.matrix td { min-width: 3.4em; line-height: 1.25 }
.matrix td small { display: block; font-size: 11px }
.matrix .tag { font-size: 11px; white-space: normal }
.matrix hr { margin-top: 2px; border: 0; border-top: 3px solid }

@media screen and (max-width: 820px) {
  .lines { padding: 6px 14px }
  .lines li { display: flex; flex-wrap: wrap; gap: 0 10px; justify-content: space-between }
  .lines .name { order: -2 }
  .lines li > small:last-of-type { order: -1; font-size: 12px }
  .lines .bar { width: calc(100% - 84px) }
  .lines b { width: 74px }
}
@media screen and (max-width: 1000px) {
  div.panel { width: auto }
  .stacks, .stacks tbody { display: block }
  .stacks thead, .stacks td:empty { display: none }
  .stacks tbody tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(135px, 1fr)); gap: 4px 10px; padding: 8px 12px }
  .matrix .stacks tbody tr { grid-template-columns: repeat(auto-fill, minmax(80px, 1fr)) }
  .stacks tbody tr:first-child { border: 0 }
  .stacks tbody tr > :is(th, td), .matrix .stacks .opens { padding: 0; border: 0; text-align: left }
  .stacks tbody tr > :first-child { grid-column: 1 / -1; padding: 0; font-weight: 620 }
  .stacks td::before { content: attr(data-head); display: block; color: var(--soft); font-size: 11px; overflow-wrap: anywhere }
}
@media screen and (max-width: 560px) {
  .entries li, .suspects .entries li, .sides { grid-template-columns: 1fr }
  .lines .name small { display: none }
  figure { padding: 14px }
  th, td { padding: 7px 9px }
}
@page { margin: 14mm 12mm; @bottom-right { content: counter(page) " of " counter(pages); font: 9pt sans-serif } }
@media print {
  body { zoom: .85; padding: 0; background: none; print-color-adjust: exact; -webkit-print-color-adjust: exact }
  nav, .values.tabulated { display: none }
  h2, h3, h4, details, section > p, section > .legend { break-after: avoid }
  tr, .entries li, .lines li, .signing, section > p { break-inside: avoid }
  summary { list-style: none }
  footer { margin-top: 16px; break-before: avoid }
  thead th { position: static }
  th, td { padding: 3px 7px }
  .matrix th, .matrix td { min-width: 0; padding: 2px 3px; font-size: 12px }
  .matrix tr > :first-child { min-width: 8em; padding-left: 6px }
  .sides pre { max-height: none; overflow: visible; font-size: 11px; white-space: pre-wrap }
  .signing { display: flex; gap: 24px; margin-top: 64px }
  .signing li { flex: 1; border-top: 1px solid; font-size: 12px }
}
)css";

}  // namespace clgauge
