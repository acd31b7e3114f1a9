#include "render/html/bars.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge {
namespace {

// In percent. The smallest bar stays visible, and marks that would only blot it are left out.
constexpr double kThinnest = 0.8;

Html whiskerOf(double from, double to) {
  if (std::abs(to - from) < kThinnest) return {};
  return html(R"(<g class="whisker"><line x1="{0:.2f}%" x2="{1:.2f}%" y1="9" y2="9"/>)"
              R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y1="6" y2="12"/>)"
              R"(<line x1="{1:.2f}%" x2="{1:.2f}%" y1="6" y2="12"/></g>)",
              from, to);
}

Html pictureOf(const std::string& colour, const Html& shapes) {
  return html(R"(<svg class="bar {}" aria-hidden="true">{}</svg>)", colour, shapes);
}

Html shapesOf(const Bar::Extent& extent, double fullWidth) {
  const auto percent = [&](double value) { return fullWidth > 0 ? 100 * (value / fullWidth) : 0; };
  Html svg = html(R"(<rect class="value" y="3" height="12" width="{:.2f}%"/>)",
                  extent.value > 0 ? std::max(percent(extent.value), kThinnest) : 0);
  if (extent.limit && percent(*extent.limit) > 3 * kThinnest) {
    svg = html(R"(<rect class="track" y="3" height="12" width="{0:.2f}%"/>{1})"
               R"(<line class="limit" x1="{0:.2f}%" x2="{0:.2f}%" y2="18"/>)",
               percent(*extent.limit), svg);
  }
  return svg + whiskerOf(percent(extent.low), percent(extent.high));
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
      item += pictureOf(fmt::format("ink{}", bar.ink % kInks), shapesOf(*bar.extent, fullWidth));
    }
    item += html(R"(<span class="figure">{}</span>)", bar.figure);
    if (!bar.remark.empty()) item += html("<small>{}</small>", bar.remark);
    items += html("<li>{}</li>", item);
  }
  return html(R"(<ul class="bars">{}</ul>)", items);
}

Html draw(const std::vector<Line>& lines) {
  Html items;
  for (const Line& line : lines) {
    items += html(R"(<li><span class="name">{}</span> {} <b>{}</b> <small>{}</small>{}</li>)",
                  line.name, line.picture, line.figure, line.remark,
                  line.below.empty() ? Html() : html(R"(<div class="below">{}</div>)", line.below));
  }
  return items.empty() ? items : html(R"(<ul class="lines panel">{}</ul>)", items);
}

Html shareBar(const Bar::Extent& extent, double reach, Tone tone) {
  Bar::Extent within = extent;
  within.high = std::min(extent.high, reach);
  return pictureOf(tone == Tone::Bad ? "loss" : "ink0", shapesOf(within, reach));
}

Html changeBar(const Bar::Extent& extent, double reach, Tone tone) {
  const auto percent = [&](double value) { return 50 + 50 * std::clamp(value / reach, -1.0, 1.0); };
  const double band = percent(extent.limit.value_or(0)) - 50;
  const double end = percent(extent.value);
  return pictureOf(tone == Tone::Bad    ? "loss"
                   : tone == Tone::Good ? "ink2"
                                        : "ink5",
                   html(R"(<rect class="track ink5" x="{:.2f}%" height="18" width="{:.2f}%"/>)"
                        R"(<rect class="value" x="{:.2f}%" y="3" height="12" width="{:.2f}%"/>)"
                        R"(<line class="whisker" x1="50%" x2="50%" y2="18"/>{})",
                        50 - band, 2 * band, std::min(50.0, end), std::abs(end - 50),
                        whiskerOf(percent(extent.low), percent(extent.high))));
}

}  // namespace clgauge
