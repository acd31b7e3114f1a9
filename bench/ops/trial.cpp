#include "trial.hpp"

#include <fmt/format.h>

namespace clgauge::ops {
namespace {

Element heldAs(const Element& type, const Operation& operation, const Typing& typing) {
  return operation.traits.link == Link::Packed ? typing.type : typing.heldAs(type);
}

std::string linkOf(const Traits& traits) {
  switch (traits.link) {
    case Link::Negated:
      return "CALL(-x, y)";
    case Link::Lifted:
      return "CALL(x, y) + k";
    case Link::SharedFactor:
      return "CALL(x, k)";
    case Link::Packed:
      return traits.packedLink;
    default:
      return "CALL(x, y)";
  }
}

// An N after a function's name stands for the width, as in the specification's convert_intN.
std::string withWidth(std::string expression, std::uint32_t width) {
  for (std::size_t at = 1; at < expression.size(); ++at) {
    if (expression[at] != 'N' || std::islower(expression[at - 1]) == 0) continue;
    expression.replace(at, 1, width == 1 ? "" : std::to_string(width));
  }
  return expression;
}

class Trial {
 public:
  Trial(DeviceAccess& device, Kernel& kernel, const Operation& operation, const Typing& typing,
        const Conformance& conformance)
      : device_(device),
        kernel_(kernel),
        operation_(operation),
        typing_(typing),
        conformance_(conformance) {
    constexpr std::size_t kBytes = kTrialBatch * sizeof(Bits);
    for (cl::Buffer& buffer : operands_) buffer = device.buffer(kBytes);
    // What a kernel leaves unwritten shows as wrong.
    for (cl::Buffer* buffer : {&first_, &second_}) {
      *buffer = device.buffer(kBytes);
      device.write(*buffer, std::vector(kBytes, std::byte{0xA5}));
    }
  }

  std::optional<Accuracy> run(std::span<const TrialInput> inputs) {
    TrialResults results;
    for (std::size_t first = 0; first < inputs.size(); first += kTrialBatch) {
      runBatch(inputs.subspan(first, kTrialBatch), results);
    }
    return judgeResults(operation_, typing_.type, conformance_, inputs, results);
  }

  // Whether the input is right in a vector whose other lanes are the same.
  bool isRightAlone(const TrialInput& input) try {
    run(std::vector(kTrialBatch, input));
    return true;
  } catch (const Inaccuracy&) {
    return false;
  }

 private:
  void runBatch(std::span<const TrialInput> inputs, TrialResults& results) {
    const Signature& signature = typing_.signature;
    std::vector<Bits> values(kTrialBatch);
    for (std::size_t place = 0; place < operands_.size(); ++place) {
      if (!operation_.uses(kOperandNames[place])) continue;
      for (std::size_t i = 0; i < kTrialBatch; ++i) values[i] = inputs[i][place];
      device_.write(operands_[place],
                    heldAs(signature.operands[place], operation_, typing_).pack(values));
    }
    const auto& [x, y, k, s] = operands_;
    DeviceContext::wait({device_.launch(kernel_, kTrialBatch / typing_.width / kernel_.groupSize,
                                        first_, second_, x, y, k, s)});
    collect(first_, signature.result, results.first);
    if (operation_.reference.second != nullptr) collect(second_, signature.second, results.second);
  }

  void collect(const cl::Buffer& from, const Element& type, std::vector<Bits>& all) {
    const Element held = heldAs(type, operation_, typing_);
    for (const Bits bits : held.unpack(device_.read<std::byte>(from, kTrialBatch * held.bytes()))) {
      all.push_back(type.wrap(bits));
    }
  }

  DeviceAccess& device_;
  Kernel& kernel_;
  const Operation& operation_;
  const Typing& typing_;
  const Conformance& conformance_;
  std::array<cl::Buffer, 4> operands_;
  cl::Buffer first_;
  cl::Buffer second_;
};

}  // namespace

std::string expressionMacros(const Operation& operation, const Typing& typing) {
  const Traits& traits = operation.traits;
  std::string text = fmt::format(
      "#define EXPRESSION {}\n#define LINKED {}\n#define RESTORED {:d}\n#define OWN_Y {:d}\n",
      withWidth(operation.expression, typing.width), linkOf(traits), traits.link == Link::Restored,
      traits.y.has_value());
  const Signature& signature = typing.signature;
  for (const auto& [name, type] : {std::pair("X", signature.operands[0]),
                                   {"Y", signature.operands[1]},
                                   {"RESULT", signature.result},
                                   {"SECOND", signature.second}}) {
    const Element held = heldAs(type, operation, typing);
    text += fmt::format("#define {0}_TYPE {1}\n#define {0}_UNSIGNED {2}\n#define {0}_BITS {3}\n",
                        name, held.name, held.asUnsigned().name, held.bits);
  }
  return text;
}

std::optional<Accuracy> tryAccuracy(DeviceAccess& device, Kernel& kernel,
                                    const Operation& operation, const Typing& typing,
                                    const Conformance& conformance) {
  Trial trial(device, kernel, operation, typing, conformance);
  const std::vector<TrialInput> inputs = trialInputs(operation, typing.type, conformance);
  try {
    return trial.run(inputs);
  } catch (const Inaccuracy& wrong) {
    if (typing.width == 1 || operation.traits.acrossLanes) throw;
    // Whoever repeats it needs the same overload, and perhaps the same neighbours.
    const std::size_t lane = wrong.input % typing.width;
    std::string text =
        fmt::format("{}. This one is in lane {} of {}", wrong.complaint, lane, typing.vectorName());
    if (trial.isRightAlone(inputs[wrong.input])) {
      const auto lanes = std::span(inputs).subspan(wrong.input - lane, typing.width);
      text += ", and the other lanes matter: " +
              operandsText(CallOperands(operation, typing.type), lanes);
    }
    throw WrongResult(text);
  }
}

}  // namespace clgauge::ops
