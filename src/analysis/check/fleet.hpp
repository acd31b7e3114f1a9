#pragma once

#include <map>
#include <set>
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

  // Adds the outliers, and notes on what differs within a model. Gives the origins that had a
  // figure held against their peers.
  std::set<std::size_t> reportTo(CheckReport& report) const;

 private:
  struct Series {
    Unit unit;
    Noise noise;
    std::vector<FleetFigure> figures;
  };
  using OriginsByValue = std::map<std::string, std::vector<std::size_t>>;
  // The results that measured a row, and those that call it unsupported.
  struct Support {
    std::vector<std::size_t> having;
    std::vector<std::size_t> lacking;
  };
  struct Model {
    std::set<DeviceId> devices;
    std::map<std::pair<std::string, std::string_view>, Series> series;  // by key and unit
    std::map<std::string, Support> support;                             // by row
    std::map<std::string_view, OriginsByValue> facts;                   // by what notes call them
  };

  static void addFigure(Model& model, const Result& result, std::string_view name, const Unit& unit,
                        const FleetFigure& figure);
  std::vector<FleetFigure> withOneVoteEach(const Series& series, const CheckReport& report) const;
  void reportOutliers(const std::string& key, const Series& series, CheckReport& report,
                      std::set<std::size_t>& judged) const;
  static void reportUnsupported(const Model& model, CheckReport& report);

  std::map<std::size_t, std::optional<double>> timesByOrigin_;
  std::map<std::string, Model> models_;
};

}  // namespace clgauge
