#include "kernel_file/program_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "kernel_file/build_options.hpp"
#include "kernel_file/spirv.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostProgramFiles = 1024;
constexpr std::uint64_t kMostProgramBytes = 4 * kMostKernelFileBytes;

std::string quotedPath(const fs::path& path) {
  std::ostringstream text;
  text << std::quoted(printable(path.string()));
  return text.str();
}

bool isFile(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

// What follows `#include`, if the line is one.
std::optional<std::string_view> operandOfInclude(std::string_view line) {
  constexpr std::string_view kInclude = "include";
  line = trimmed(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = trimmed(line.substr(1));
  if (!line.starts_with(kInclude)) return std::nullopt;
  return trimmed(line.substr(kInclude.size()));
}

// Follows every #include, whatever #if it stands in.
class HeaderSearch {
 public:
  HeaderSearch(ProgramText& program, const fs::path& ownFolder,
               const std::vector<std::string>& options)
      : program_(program), ownFolder_(ownFolder) {
    for (const std::string& each : options) {
      mentions_ += each;
      for (const fs::path& folder : includeFoldersOf(each)) {
        if (std::find(searched_.begin(), searched_.end(), folder) != searched_.end()) continue;
        searched_.push_back(folder);
      }
    }
  }

  std::string add(const fs::path& path) {
    seen_.insert(fs::weakly_canonical(path));
    program_.files.push_back(path);
    std::string text = withUnixLineEnds(readTextFile(path, kMostKernelFileBytes));
    bytes_ += text.size();
    if (program_.files.size() > kMostProgramFiles || bytes_ > kMostProgramBytes) {
      throw InputError(fmt::format("a program may have {} files, and {} in all", kMostProgramFiles,
                                   formatByteSize(kMostProgramBytes)));
    }
    return text;
  }

  // Drivers compile a copy of the text, and some look in the current folder first. So the text that
  // is given to them names its headers in full. A header's own are found beside it.
  std::string withFullPaths(const std::string& text, const fs::path& folder) {
    return follow(text, folder, true);
  }

  // Only a preprocessor knows what a macro includes. Any file that the code names may be it.
  void followMacros() {
    if (!includesByMacro_) return;
    program_.needsOwnFolder = true;
    searched_.push_back(ownFolder_);
    std::set<fs::path> candidates;
    std::error_code error;
    for (const fs::path& folder : searched_) {
      for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().extension() != ".npy" && isFile(entry)) candidates.insert(entry);
      }
    }
    std::size_t known = 0;
    do {
      known = program_.files.size();
      for (const fs::path& candidate : candidates) {
        const bool isNamed = candidate.has_extension() &&
                             mentions_.find(candidate.filename().string()) != std::string::npos;
        if (isNamed) visit(candidate);
      }
    } while (program_.files.size() > known);
  }

 private:
  std::string follow(const std::string& text, const fs::path& folder, bool isGivenToDriver) {
    std::string result;
    for (std::string& line : split(text, '\n')) {
      const auto operand = operandOfInclude(line);
      const bool isMacro = operand && !operand->starts_with('"') && !operand->starts_with('<');
      includesByMacro_ = includesByMacro_ || isMacro;
      if (isMacro || line.find("define") != line.npos) mentions_ += line;
      if (operand && !isMacro) {
        const std::size_t end = operand->find_first_of("\">", 1);
        const auto beside = find(operand->substr(1, end - 1), folder, isGivenToDriver);
        if (beside && end != operand->npos) {
          line.replace(operand->data() - line.data(), end + 1, '"' + beside->string() + '"');
        }
      }
      result += line + '\n';
    }
    result.pop_back();
    return result;
  }

  // Gives the header's full path, unless only an -I folder has it.
  std::optional<fs::path> find(const fs::path& name, const fs::path& folder, bool isGivenToDriver) {
    for (const fs::path& beside : {folder, ownFolder_}) {
      if (!isFile(beside / name)) continue;
      if (beside != folder && !isGivenToDriver) program_.needsOwnFolder = true;
      visit(beside / name);
      return fs::absolute(beside / name);
    }
    std::vector<fs::path> folders = searched_;
    folders.emplace_back(".");
    const auto holder = std::find_if(folders.begin(), folders.end(),
                                     [&](const fs::path& each) { return isFile(each / name); });
    if (holder != folders.end()) visit(*holder / name);
    return std::nullopt;
  }

  void visit(const fs::path& header) {
    if (seen_.contains(fs::weakly_canonical(header))) return;
    follow(add(header), header.parent_path(), false);
  }

  ProgramText& program_;
  fs::path ownFolder_;
  std::vector<fs::path> searched_;
  std::set<fs::path> seen_;
  std::string mentions_;  // the options, and the lines that may name a header for a macro
  std::uint64_t bytes_ = 0;
  bool includesByMacro_ = false;
};

}  // namespace

ProgramText ProgramText::read(const fs::path& path, const std::string& ownCode,
                              const std::vector<fs::path>& sources,
                              const std::vector<std::string>& options) {
  ProgramText program;
  const fs::path ownFolder = fs::absolute(path).parent_path();
  HeaderSearch search(program, ownFolder, options);
  const auto append = [&](const fs::path& file, const std::string& text) {
    const std::string line = fmt::format("#line 1 {}\n", quotedPath(file));
    if (program.firstLine.empty()) {
      program.firstLine = line;
    } else {
      program.code += '\n' + line;
    }
    program.code += search.withFullPaths(text, fs::absolute(file).parent_path());
  };
  for (const fs::path& source : sources) {
    if (fs::exists(source) && !isFile(source)) {
      throw InputError(fmt::format("cannot read '{}': it is no file", source.string()));
    }
    if (lowerCase(source.extension().string()) != ".spv") {
      append(source, search.add(source));
      continue;
    }
    if (sources.size() > 1) throw InputError("a SPIR-V module must be the only source");
    program.spirv = readSpirv(source, kMostKernelFileBytes);
    program.files.push_back(source);
  }
  append(path, ownCode);
  search.followMacros();
  return program;
}

}  // namespace clgauge
