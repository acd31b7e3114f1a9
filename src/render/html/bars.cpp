#include "render/html/bars.hpp"

#include <algorithm>

#include "render/html/ink.hpp"

namespace clgauge {
namespace {

Html shapesOf(const Bar::Extent& extent, double fullWidth) {
  const auto percent = [&](double value) { return fullWidth > 0 ? 100 * (value / fullWidth) : 0; };
  // The smallest bar stays visible, and marks that would only blot it are left out.
  constexpr double kThinnest = 0.8;
  Html svg = html(R"(<rect class="value" y="3" height="12" width="{:.2f}%"/>)",
                  extent.value > 0 ? std::max(percent(extent.value), kThinnest) : 0);
  if (extent.limit && percent(*extent.limit) > 3 * kThinnest) {
    svg = html(R"(<rect class="track" y="3" height="12" width="{0:.2f}%"/>{1})"
               R"(<line class="limit" x1="{0:.2f}%" x2="{0:.2f}%" y2="18"/>)",
               percent(*extent.limit), svg);
  }
  if (percent(extent.high - extent.low) < kThinnest) return svg;
  return svg + html(R"(<g class="whisker"><line x1="{0:.2f}%" x2="{1:.2f}%" y1="9" y2="9"/>)"
                    R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y1="6" y2="12"/>)"
                    R"(<line x1="{1:.2f}%" x2="{1:.2f}%" y1="6" y2="12"/></g>)",
                    percent(extent.low), percent(extent.high));
}

}  // namespace

Html draw(const std::vector<Bar>& bars) {
  double fullWidth = 0;
  for (const Bar& bar : bars) {
    if (!bar.extent) continue;
    fullWidth =
        std::max({fullWidth, bar.extent->value, bar.extent->high, bar.extent->limit.value_or(0)});
  }
  Html items;
  for (const Bar& bar : bars) {
    Html item;
    if (!bar.name.empty()) item = html(R"(<span class="name">{}</span>)", bar.name);
    if (bar.extent) {
      item += html(R"(<svg class="bar ink{}" aria-hidden="true">{}</svg>)", bar.ink % kInks,
                   shapesOf(*bar.extent, fullWidth));
    }
    item += html(R"(<span class="figure">{}</span>)", bar.figure);
    if (!bar.remark.empty()) item += html("<small>{}</small>", bar.remark);
    items += html("<li>{}</li>", item);
  }
  return html(R"(<ul class="bars">{}</ul>)", items);
}

}  // namespace clgauge
