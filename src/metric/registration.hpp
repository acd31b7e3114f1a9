#pragma once

#include <fmt/format.h>

#include <initializer_list>

#include "metric/fixture.hpp"
#include "metric/metric.hpp"
#include "results/chart_kinds.hpp"

// Registers a fixture as a metric, as BENCHMARK_REGISTER_F does. Any further arguments go to the
// fixture's constructor, after the DeviceAccess and the row's name.
//
//   CLGAUGE_REGISTER_F(Read, my_readbw, Family::Memory)->Args("width", {1, 4})->Headline();
#define CLGAUGE_REGISTER_F(FixtureClass, name, ...)   \
  [[maybe_unused]] const Registration name##_metric = \
      registerFixture<FixtureClass>(#name, __FILE__, __VA_ARGS__)

namespace clgauge {

// Fills in a Metric, whose comments say what each setting means. The methods are named as Google
// Benchmark's are.
class Registration {
 public:
  Registration(std::string name, std::string file, Family family, Metric::Factory make);

  const Registration* operator->() const { return this; }
  using Self = const Registration&;

  // Repeats every row so far for each value of one more parameter.
  template <typename Value>
  Self Args(const std::string& name, std::initializer_list<Value> values) const {
    return multiplyRows(parametersOf(name, values));
  }
  Self Args(const std::string& name, const std::vector<std::uint64_t>& values) const {
    return multiplyRows(parametersOf(name, values));
  }
  // For rows that are no such product.
  Self Rows(std::vector<RowSpec> rows) const { return set(&Metric::rows, std::move(rows)); }
  // The headline is the best of all rows so far, or of those with one of these values.
  Self Headline() const { return markHeadlines({}); }
  template <typename Value>
  Self Headline(const std::string& name, std::initializer_list<Value> values) const {
    return markHeadlines(parametersOf(name, values));
  }
  Self SampleRows(std::vector<std::size_t> rows) const {
    return set(&Metric::sampleRows, std::move(rows));
  }

  // Part of the default run, whose summary calls it by a title of two or three plain words.
  Self Level0(std::string title) const {
    set(&Metric::title, std::move(title));
    return set(&Metric::inclusion, Inclusion::Level0);
  }
  Self Unit(const clgauge::Unit& unit) const { return set(&Metric::unit, unit); }
  Self WorkPerIteration(double work) const { return set(&Metric::workPerIteration, work); }
  Self WorkParameter(std::string name) const {
    return set(&Metric::workParameter, std::move(name));
  }
  Self LimitedBy(Resource resource) const { return set(&Metric::limitedBy, resource); }
  Self PerCycle() const { return set(&Metric::clocking, Clocking::SecondsAndCycles); }
  Self FixedSize() const { return set(&Metric::memory, MemoryUse::Fixed); }
  Self OnlyByName() const { return set(&Metric::inclusion, Inclusion::ByName); }
  Self NeedsOwnProcess() const { return set(&Metric::turn, TurnUnit::Process); }
  Self WholeMemory() const { return set(&Metric::memory, MemoryUse::Whole); }
  Self Windows(double seconds) const { return set(&Metric::windowSeconds, seconds); }
  Self ShareOf(std::string metric) const { return set(&Metric::shareOf, std::move(metric)); }
  Self Derive(decltype(Metric::derive) derive) const {
    return set(&Metric::derive, std::move(derive));
  }

  // `check` fails a headline below this share of its peak. Choose it below what healthy devices
  // reach, and above what is left of that with half the clock or half the link.
  Self PassMark(double share) const { return set(&MetricTraits::passMark, share); }
  // Something other than the peak sets the rate, such as a stride.
  Self NoPassMark() const { return PassMark(0); }
  // For the rows so far with one of these values, where a run has no headline to judge.
  template <typename Value>
  Self RowPassMark(const std::string& name, std::initializer_list<Value> values,
                   double share) const {
    return markRows(parametersOf(name, values), share);
  }
  Self Chart(std::string_view kind) const { return set(&MetricTraits::chart, kind); }
  // Metrics of Family::Api are so without saying it.
  Self HostBound() const { return set(&MetricTraits::hostBound, true); }
  Self MultiplyAdds() const { return set(&MetricTraits::multiplyAdds, true); }
  Self Instruction(std::string operation) const {
    return set(&MetricTraits::operation, std::move(operation));
  }

  Self Measures(std::string text) const { return set(&Metric::measures, std::move(text)); }
  Self Method(std::string text) const { return set(&Metric::method, std::move(text)); }
  Self VersusShoc(std::string text) const { return set(&Metric::versusShoc, std::move(text)); }

  // Settings that several metrics share.
  Self Apply(const std::function<void(Self)>& settings) const {
    settings(*this);
    return *this;
  }

 private:
  template <typename Field, typename Value>
  Self set(Field Metric::*field, Value value) const {
    metric_->*field = std::move(value);
    return *this;
  }

  template <typename Field, typename Value>
  Self set(Field MetricTraits::*field, Value value) const {
    metric_->traits.*field = std::move(value);
    return *this;
  }

  template <typename Values>
  static Parameters parametersOf(const std::string& name, const Values& values) {
    Parameters parameters;
    for (const auto& value : values) parameters.emplace_back(name, fmt::to_string(value));
    return parameters;
  }

  Self multiplyRows(const Parameters& choices) const;
  Self markHeadlines(const Parameters& anyOf) const;
  Self markRows(const Parameters& anyOf, double passMark) const;

  Metric* metric_;
};

// `FixtureClass` may have a static `make` in place of a constructor, to choose among subclasses.
template <typename FixtureClass, typename... More>
Registration registerFixture(std::string name, std::string file, Family family, More... more) {
  return {std::move(name), std::move(file), family,
          [more...](DeviceAccess& device, const RowName& row) -> std::unique_ptr<Fixture> {
            if constexpr (requires { FixtureClass::make(device, row, more...); }) {
              return FixtureClass::make(device, row, more...);
            } else {
              return std::make_unique<FixtureClass>(device, row, more...);
            }
          }};
}

}  // namespace clgauge
