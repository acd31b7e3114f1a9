#include "render/html/ink.hpp"

#include <array>

namespace clgauge {

Html markerDefinitions() {
  return html(
      R"(<svg class="definitions" aria-hidden="true"><defs><circle id="mark0" r="3.6"/>)"
      R"(<path id="mark1" d="M-3.2-3.2h6.4v6.4h-6.4z"/><path id="mark2" d="M0-4.4 4.4 3.4h-8.8z"/>)"
      R"(<path id="mark3" d="M0-4.6 4.6 0 0 4.6-4.6 0z"/><path id="mark4" d="M0 4.4 4.4-3.4h-8.8z"/>)"
      R"(<path id="mark5" d="M-1.5-4.3h3v2.8h2.8v3H1.5v2.8h-3V1.5h-2.8v-3h2.8z"/></defs></svg>)");
}

Html marker(std::size_t ink) {
  return html(R"(<svg class="marker ink{0}" viewBox="-5 -5 10 10" aria-hidden="true">)"
              R"(<use href="#mark{0}"/></svg>)",
              ink % kInks);
}

std::string_view markerAsText(std::size_t ink) {
  constexpr std::array<std::string_view, kInks> kShapes = {"●", "■", "▲", "◆", "▼", "+"};
  return kShapes.at(ink % kInks);
}

}  // namespace clgauge
