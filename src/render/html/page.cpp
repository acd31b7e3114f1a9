#include "render/html/page.hpp"

#include "common/text.hpp"
#include "render/html/ink.hpp"
#include "render/html/stylesheet.hpp"

namespace clgauge {
namespace {

Html optionalParagraph(const std::string& text) {
  return text.empty() ? Html() : html("<p>{}</p>", withCode(text));
}

Html foldedIn(Html (*wrap)(const Html&), const std::vector<Html>& parts, std::size_t unfolded) {
  Html first;
  Html rest;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    (index < unfolded ? first : rest) += parts[index];
  }
  if (rest.empty()) return wrap(first);
  return wrap(first) + fold(html("{} more", parts.size() - unfolded), wrap(rest));
}

}  // namespace

std::string page(const std::string& title, const Html& header, const std::vector<Section>& sections,
                 const Html& footer) {
  Html links;
  Html content;
  for (const Section& section : sections) {
    if (section.body.empty()) continue;
    links += html(R"(<a href="#{}">{}</a>)", section.id, section.title);
    content += html("<section id=\"{}\"><h2>{}</h2>{}\n{}</section>\n", section.id, section.title,
                    optionalParagraph(section.introduction), section.body);
  }
  return html(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
</head>
<body>{}
<header>{}</header>
<nav aria-label="Sections">{}</nav>
<main>
{}</main>
<footer>{}</footer>
</body>
</html>
)",
              title, Html{std::string(kStylesheet)}, markerDefinitions(), header, links, content,
              footer)
      .markup;
}

Html card(const Html& title, const std::string& hint, const std::string& description,
          const Html& chart) {
  return html(
      "<figure><figcaption><h3>{}</h3><small>{}</small>{}</figcaption><div>{}</div></figure>\n",
      title, hint, optionalParagraph(description), chart);
}

Html cardGrid(const Html& cards) {
  return cards.empty() ? Html() : html(R"(<div class="cards">{}</div>)", cards);
}

// The content follows the element, because most browsers let no style print what a closed one
// holds.
Html fold(const Html& summary, const Html& content) {
  if (content.empty()) return {};
  return html(R"(<details><summary>{}</summary></details><div class="folded">{}</div>)", summary,
              content);
}

Html withCode(const std::string& text) {
  Html content;
  bool isCode = false;
  for (const std::string& part : split(text, '`')) {
    content += isCode ? html("<code>{}</code>", part) : html("{}", part);
    isCode = !isCode;
  }
  return content;
}

Html entry(const Html& lead, const Html& text) {
  return html("<li><div>{}</div><div>{}</div></li>", lead, text);
}

Html entryList(const std::vector<Html>& entries, std::size_t unfolded) {
  const auto list = [](const Html& items) {
    return items.empty() ? items : html(R"(<ul class="entries panel">{}</ul>)", items);
  };
  return foldedIn(list, entries, unfolded);
}

Html folded(const std::vector<Html>& parts, std::size_t unfolded) {
  return foldedIn([](const Html& items) { return items; }, parts, unfolded);
}

}  // namespace clgauge
