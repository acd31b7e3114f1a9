#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/json.hpp"
#include "results/result.hpp"

namespace clgauge {

// To the list, and to the context's "warnings". False if the result has it already.
bool addWarning(Result& result, Warning warning);

// A run so far, kept so that its file can be written whole at any moment.
class ResultDocument {
 public:
  // `hostContext` is what Google Benchmark says of the host.
  explicit ResultDocument(Json hostContext = Json::object()) : host_(std::move(hostContext)) {}

  // Rows come through `add`. All else may be changed here, and rows taken out.
  Result result;

  void add(Row row, Json entries);

  const Json& entriesOf(const Row& row, bool aggregatesOnly) const;
  std::string json(bool aggregatesOnly = false) const;

 private:
  // Entries are turned into text once, since the file is written again after every row.
  struct Written {
    Json entries = Json::array();
    std::string text;
  };
  struct Family {
    std::size_t index = 0;
    std::size_t rows = 0;
  };

  const Written& written(const Row& row, bool aggregatesOnly) const;

  Json host_;
  std::map<std::string, Written> all_;  // this and the next by the row's name
  std::map<std::string, Written> aggregates_;
  std::map<std::string, Family> families_;
};

// The file of a result whose rows have only their samples: each becomes a repetition.
std::string resultJson(const Result& result);

}  // namespace clgauge
