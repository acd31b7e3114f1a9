#include "lockstep/side_code.hpp"

#include <fmt/format.h>

#include "code/listing.hpp"
#include "code/timed_kernels.hpp"
#include "common/text.hpp"
#include "supervisor/console.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

std::filesystem::path dumpOf(const Side& side) { return side.request().run.settings.dumpFolder; }

// One worker launches each row once more, as it was timed. The files are read here, so that two
// builds of clgauge cannot differ in how they do it.
CodeByRow codeOfRows(const Side& side, const Side& other, const RowNames& rows) {
  const TemporaryFolder scratch;
  const bool dumps = !dumpOf(side).empty();
  const std::filesystem::path folder = dumps ? dumpOf(side) : scratch.path();
  CodeByRow code;
  std::unique_ptr<Session> session;
  for (const std::string& row : rows) {
    // A side whose result is wrong may never have come to choose a launch.
    const std::optional<Launch> launch = (side.gaveWrongResult(row) ? other : side).launchOf(row);
    std::string trouble = launch ? "" : "no launch was timed";
    try {
      if (launch && !session) session = side.sessionAside();
      if (launch)
        session->ask(row,
                     {{"request", "dump_code"}, {"code", CodeRequest{*launch, folder, dumps}}});
    } catch (const Interrupted&) {
      throw;
    } catch (const RowOmitted&) {
      trouble = session->result().omitted.back().reason;
      session.reset();
    } catch (const std::exception& error) {
      trouble = printable(error.what());
      session.reset();
    }
    // Only a part of the dump may have failed, such as the kernel file.
    const bool isListed = launch && exists(folder / folderOfRow(row) / kTimedKernelsFile);
    code[row] = isListed ? readDumpedCode(folder / folderOfRow(row))
                         : RowCode{.missing = fmt::format("on side {}, {}", side.name(), trouble)};
    if (isListed && !trouble.empty()) {
      printMessage(
          fmt::format("warning: the dump of {} is not whole: {}", briefName(row), trouble));
    }
  }
  return code;
}

void keepListings(const RowComparison& row, const std::filesystem::path& root) try {
  writeListings(*row.code, root / "code" / folderOfRow(row.name));
} catch (const std::system_error& error) {
  printMessage(
      fmt::format("warning: the code of {} was not kept: {}", briefName(row.name), error.what()));
}

}  // namespace

void addCode(const Side& a, const Side& b, std::vector<RowComparison>& rows,
             const std::filesystem::path& keptIn) {
  const std::filesystem::path dump = dumpOf(b).empty() ? dumpOf(a) : dumpOf(b);
  RowNames wanted;
  for (const RowComparison& row : rows) {
    const bool wasLaunched = a.launchOf(row.name) || b.launchOf(row.name);
    if (wasLaunched && (row.changed() || !dump.empty())) wanted.push_back(row.name);
  }
  if (wanted.empty()) return;
  CodeByRow before = codeOfRows(a, b, wanted);
  CodeByRow after = codeOfRows(b, a, wanted);
  for (RowComparison& row : rows) {
    if (!before.contains(row.name)) continue;
    row.code = compareCode(std::move(before[row.name]), std::move(after[row.name]));
    if (!dump.empty()) keepListings(row, dump.parent_path());
    if (!keptIn.empty()) keepListings(row, keptIn);
  }
}

}  // namespace clgauge
