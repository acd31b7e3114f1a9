#pragma once

#include "kernel_file/memory_reader.hpp"

namespace clgauge {

// Reads the `args` of one row's launches, and collects the memory that they take.
class ArgumentReader {
 public:
  // Reads the description's [buffers] into `memory`.
  ArgumentReader(const Field& description, DataFiles files, std::vector<KernelMemory>& memory);

  // `owner` tells launches apart in messages, as " of launch 2"; it may be empty.
  std::vector<KernelArgument> read(const Field& list, const std::string& owner);

 private:
  KernelArgument argumentOf(const Field& entry, const std::string& name);
  KernelArgument ownMemory(const Field& entry, const std::string& name);
  KernelArgument namedMemory(const Field& name) const;
  KernelArgument partOfBuffer(const Field& entry) const;
  KernelArgument wholeOf(std::size_t index) const;

  DataFiles files_;
  std::vector<KernelMemory>& memory_;
  std::vector<std::string> names_;  // of the first entries of `memory_`
  std::uint64_t argumentsRead_ = 0;
};

}  // namespace clgauge
