#include "render/html/plot.hpp"

#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "render/html/ink.hpp"
#include "render/html/page.hpp"

namespace clgauge {
namespace {

// Across, places are percentages of whatever width the page gives; down, they are pixels.
constexpr double kHeight = 180;
constexpr std::size_t kMostMarkers = 24;

Axis axisOver(Scale scale, const std::vector<double>& values) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return {scale, *least, *most};
}

class Canvas {
 public:
  Canvas(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {}

  Html axes(const Plot& plot) const {
    Html svg;
    for (const Tick& tick : y_.ticks()) {
      svg += html(R"(<line class="grid" x2="100%" y1="{0:.1f}" y2="{0:.1f}"/>)"
                  R"(<text class="end" x="-8" y="{0:.1f}" dy="4">{1}</text>)",
                  down(tick.value), tick.label);
    }
    for (const Tick& tick : x_.ticks()) {
      svg += html(R"(<line class="axis" x1="{0:.1f}%" x2="{0:.1f}%" y1="{1}" y2="{2}"/>)"
                  R"(<text class="middle" x="{0:.1f}%" y="{2}" dy="16">{3}</text>)",
                  across(tick.value), kHeight, kHeight + 4, tick.label);
    }
    return svg + html(R"(<line class="axis" x2="100%" y1="{0}" y2="{0}"/>)"
                      R"(<text class="middle" x="50%" y="{0}" dy="37">{1}</text>)"
                      R"(<text x="-48" y="-16">{2}{3}</text>)",
                      kHeight, shortened(plot.x.title), plot.y.title,
                      y_.isLogarithmic() ? ", log scale" : "");
  }

  Html level(const Plot::Rule& rule) const {
    return html(R"(<line class="rule" x2="100%" y1="{0:.1f}" y2="{0:.1f}"/>)"
                R"(<text class="end remark" x="100%" y="{0:.1f}" dy="-5">{1}</text>)",
                down(rule.at), shortened(rule.label));
  }

  Html boundaries(const std::vector<Plot::Rule>& rules) const {
    constexpr double kPercentPerLetter = 3;
    Html svg;
    double taken = -100;
    for (const Plot::Rule& rule : rules) {
      const double x = across(rule.at);
      svg += html(R"(<line class="rule" x1="{0:.1f}%" x2="{0:.1f}%" y2="{1}"/>)", x, kHeight);
      const std::string label = shortened(rule.label);
      const double reach = kPercentPerLetter * static_cast<double>(columnsOf(label) + 1) / 2;
      if (x - reach < taken) continue;
      taken = x + reach;
      svg += html(R"(<text class="middle remark" x="{:.1f}%" y="-3">{}</text>)", x, label);
    }
    return svg;
  }

  // Paths take no percentages, so they lie in a box that stretches while their strokes do not.
  Html lines(const std::vector<Plot::Curve>& curves) const {
    Html svg;
    for (const Plot::Curve& curve : curves) {
      std::string middle;
      std::string band;
      for (const Plot::Point& point : curve.points) {
        middle += corner(point.x, point.y);
        band += corner(point.x, point.high);
      }
      std::for_each(curve.points.rbegin(), curve.points.rend(),
                    [&](const Plot::Point& point) { band += corner(point.x, point.low); });
      svg += html(R"(<polygon class="band ink{0}" points="{2}"/>)"
                  R"(<polyline class="curve ink{0} dash{1}" points="{3}"/>)",
                  curve.ink % kInks, curve.dash % kDashes, band, middle);
    }
    return html(R"(<svg viewBox="0 0 100 {}" preserveAspectRatio="none">{}</svg>)", kHeight, svg);
  }

  // The points that get a marker or a dot. One that would hide under its neighbour gets none.
  std::vector<Plot::Point> marked(const Plot::Curve& curve, bool asDots) const {
    const std::size_t count = curve.points.size();
    const std::size_t every = asDots || count <= kMostMarkers ? 1 : 2 * count / kMostMarkers;
    std::vector<Plot::Point> points;
    for (std::size_t index = 0; index < count; index += every) {
      const Plot::Point& point = curve.points[index];
      const bool hides = asDots && index > 0 && across(point.x) - across(points.back().x) < 1.5 &&
                         std::abs(down(point.y) - down(points.back().y)) < 4;
      if (!hides) points.push_back(point);
    }
    return points;
  }

  Html mark(const Plot::Point& point, std::size_t ink, bool asDot) const {
    if (asDot) {
      return html(R"(<circle cx="{:.2f}%" cy="{:.1f}" r="2.2"><title>{}</title></circle>)",
                  across(point.x), down(point.y), point.tip);
    }
    return html(R"(<use href="#mark{}" x="{:.2f}%" y="{:.1f}"><title>{}</title></use>)",
                ink % kInks, across(point.x), down(point.y), point.tip);
  }

  // `roomAbove` is how near the top a name may still go above its place.
  Html note(const Plot::Note& note, double roomAbove) const {
    const double x = across(note.x);
    const double y = down(note.y);
    const Html ring = html(R"(<circle class="ring" cx="{:.2f}%" cy="{:.1f}" r="6.5"/>)", x, y);
    const auto name = [&](const char* anchor, int dx, int dy) {
      return html(R"(<text class="remark {}" x="{:.2f}%" y="{:.1f}" dx="{}" dy="{}">{}</text>)",
                  anchor, x, y, dx, dy, shortened(note.label));
    };
    if (!note.onCurve) return ring + (x > 50 ? name("end", -11, 4) : name("start", 11, 4));
    const int dy = y < roomAbove ? 20 : -11;
    if (x < 10) return ring + name("start", -4, dy);
    return ring + (x > 90 ? name("end", 8, dy) : name("middle", 0, dy));
  }

 private:
  // SVG does not wrap text.
  static std::string shortened(const std::string& text) {
    constexpr std::size_t kMostLetters = 24;
    if (columnsOf(text) <= kMostLetters) return text;
    const auto lines = wrapped(text, kMostLetters - 1);
    return lines.empty() ? "" : lines.front() + "…";
  }

  double across(double value) const { return 100 * x_.place(value); }
  double down(double value) const { return kHeight * (1 - y_.place(value)); }
  std::string corner(double x, double y) const {
    return fmt::format("{:.2f},{:.1f} ", across(x), down(y));
  }

  Axis x_;
  Axis y_;
};

}  // namespace

Html draw(const Plot& plot) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Plot::Curve& curve : plot.curves) {
    for (const Plot::Point& point : curve.points) {
      xs.push_back(point.x);
      ys.insert(ys.end(), {point.y, point.high, point.low > 0 ? point.low : point.y});
    }
  }
  if (xs.empty()) return {};
  for (const Plot::Rule& rule : plot.levels) ys.push_back(rule.at);
  for (const Plot::Rule& rule : plot.boundaries) xs.push_back(rule.at);

  const Canvas canvas(axisOver(plot.x.scale, xs), axisOver(plot.y.scale, ys));
  Html svg = canvas.axes(plot) + canvas.boundaries(plot.boundaries) + canvas.lines(plot.curves);
  Html values;  // what hovering shows, for those who touch or type
  for (const Plot::Curve& curve : plot.curves) {
    if (curve.guide) continue;
    Html marks;
    for (const Plot::Point& point : canvas.marked(curve, plot.dots)) {
      marks += canvas.mark(point, curve.ink, plot.dots);
      values += html("<li>{}</li>", point.tip);
    }
    svg += html(R"(<g class="points ink{} dash{}">{}</g>)", curve.ink % kInks, curve.dash % kDashes,
                marks);
  }
  for (const Plot::Rule& rule : plot.levels) svg += canvas.level(rule);
  for (const Plot::Note& note : plot.notes)
    svg += canvas.note(note, plot.boundaries.empty() ? 0 : 22);
  const Html picture =
      html(R"(<div class="plot"><svg height="{}" role="img" aria-label="{}">{}</svg></div>)",
           kHeight, plot.description, svg);
  if (values.empty()) return picture + plot.legend;
  return html(R"({}{}<div class="values{}">{}</div>)", picture, plot.legend,
              plot.isTabulated ? " tabulated" : "",
              fold(html("Values"), html("<ul>{}</ul>", values)));
}

Html dashSample(std::size_t dash) {
  return html(R"(<svg class="sample" aria-hidden="true">)"
              R"(<line class="curve dash{}" x2="100%" y1="50%" y2="50%"/></svg>)",
              dash % kDashes);
}

}  // namespace clgauge
