#pragma once

#include <map>
#include <string>
#include <vector>

namespace clgauge::intercept {

using Files = std::map<std::string, std::string>;  // contents by name

// `source` as kSourceFile, and every header that it includes, for one folder. Each #include that
// was found now names its file there. `given` are the headers that the application passed itself.
Files withHeaders(const std::string& source, const std::vector<std::string>& options,
                  const Files& given);

}  // namespace clgauge::intercept
