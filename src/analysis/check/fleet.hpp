#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/check/outliers.hpp"
#include "analysis/verdict/findings.hpp"
#include "results/result.hpp"

namespace clgauge {

// The figures of many results, by device model. It keeps nothing else of them.
class Fleet {
 public:
  void add(const Result& result, std::size_t origin);

  // Adds the outliers, and notes on what differs within a model.
  void reportTo(CheckReport& report) const;

 private:
  struct Series {
    Unit unit;
    Noise noise;
    std::vector<FleetFigure> figures;
  };
  using OriginsByValue = std::map<std::string, std::vector<std::size_t>>;
  struct Model {
    std::size_t results = 0;
    std::map<std::pair<std::string, std::string_view>, Series> series;  // by key and unit
    std::map<std::string_view, OriginsByValue> facts;                   // by what notes call them
  };

  static void addFigure(Model& model, const Result& result, std::string_view name, const Unit& unit,
                        const FleetFigure& figure);
  static void reportOutliers(const std::string& key, const Series& series, CheckReport& report);

  std::map<std::string, Model> models_;
};

}  // namespace clgauge
