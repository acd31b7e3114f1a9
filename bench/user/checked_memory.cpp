#include "checked_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "kernel_file/contents.hpp"
#include "metric/expect.hpp"

namespace clgauge {
namespace {

// Another for each buffer, so that copying one's band to another's shows. As reals of any width
// these are moderate numbers, so that adding to them shows too.
void fillGuard(std::span<std::byte> band, std::size_t offset, std::mt19937_64& random) {
  for (std::size_t at = 0; at < band.size(); ++at) {
    const std::uint64_t bits = random();
    band[at] = static_cast<std::byte>((offset + at) % 2 == 0 ? bits : 0x3F + bits % 2);
  }
}

void copyBytes(ByteView from, std::span<std::byte> to) {
  std::memcpy(to.data(), from.data(), from.size());
}

// The first and the last place where they differ. They must.
std::pair<std::size_t, std::size_t> rangeOfChange(ByteView one, ByteView other) {
  const auto first = std::mismatch(one.begin(), one.end(), other.begin()).first;
  const auto last = std::mismatch(one.rbegin(), one.rend(), other.rbegin()).first;
  return {first - one.begin(), one.rend() - last - 1};
}

}  // namespace

std::span<std::byte> hostBytes(DeviceAccess& device, std::uint64_t bytes) {
  constexpr std::uint64_t kWord = sizeof(std::uint32_t);
  const auto words = device.pageableWords((bytes + kWord - 1) / kWord * kWord);
  return std::as_writable_bytes(words).first(bytes);
}

CheckedMemory::CheckedMemory(DeviceAccess& device, const KernelMemory& memory)
    : memory_(&memory),
      onDevice_(device, memory),
      first_(hostBytes(device, onDevice_.wholeBytes())) {
  if (!memory.isOutput()) return;
  wanted_ = hostBytes(device, memory.bytes);
  accepted_ = hostBytes(device, memory.bytes);
}

std::span<std::byte> CheckedMemory::inside(std::span<std::byte> whole) const {
  return whole.subspan(onDevice_.guardBytes(), memory_->bytes);
}

void CheckedMemory::fill(std::span<std::byte> staging) {
  staging_ = staging.first(first_.size());
  std::mt19937_64 random(~memory_->seed);
  fillGuard(first_.first(onDevice_.guardBytes()), 0, random);
  fillGuard(first_.last(onDevice_.guardBytes()), memory_->bytes, random);
  fillMemory(*memory_, inside(first_));
  restore();
}

void CheckedMemory::restore() {
  onDevice_.write(first_);
  // A driver that drops this write and the next launch would leave the last launch's right result.
  const std::size_t bytes = memory_->layout.bytes;
  for (const std::size_t index : witnesses_) {
    const auto seen = staging_.first(bytes);
    copyBytes(accepted_.subspan(index * bytes, bytes), seen);
    onDevice_.readElement(index, seen);
    if (areSameBytes(seen, first().subspan(index * bytes))) continue;
    throw WrongResult(fmt::format("{} was not reset before a launch", memory_->name));
  }
}

void CheckedMemory::replace(ByteView contents) {
  copyBytes(first_, staging_);
  copyBytes(contents, inside(staging_));
  onDevice_.write(staging_);
}

ByteView CheckedMemory::read(std::string_view kernel) {
  // A read that is dropped then looks like a launch that was.
  copyBytes(first_, staging_);
  onDevice_.read(staging_);
  checkGuards(kernel);
  return inside(staging_);
}

void CheckedMemory::checkGuards(std::string_view kernel) const {
  const std::size_t guard = onDevice_.guardBytes();
  for (const std::size_t start : {std::size_t{0}, first_.size() - guard}) {
    const ByteView band = staging_.subspan(start, guard);
    if (areSameBytes(band, first_.subspan(start))) continue;
    const auto [first, last] = rangeOfChange(band, first_.subspan(start, guard));
    const auto each = static_cast<double>(memory_->layout.bytes);
    const auto elementOf = [&](std::size_t at) {
      return std::floor((static_cast<double>(start + at) - static_cast<double>(guard)) / each);
    };
    throw WrongResult(fmt::format(
        "{} stored {} of {} (line {}), which has {} elements: from element {:.0f} (byte offset "
        "{:.0f}) to element {:.0f}",
        kernel, start == 0 ? "before the start" : "past the end", memory_->name, memory_->line,
        memory_->bytes / memory_->layout.bytes, elementOf(first), elementOf(first) * each,
        elementOf(last)));
  }
}

void CheckedMemory::check() {
  const ByteView got = read();
  if (memory_->role == KernelMemory::Role::Input) checkUnchanged(got);
  if (memory_->isOutput()) checkOutput(got);
}

void CheckedMemory::checkUnchanged(ByteView got) const {
  if (areSameBytes(got, first())) return;
  const std::size_t element = rangeOfChange(got, first()).first / memory_->layout.bytes;
  const Member whole;
  throw WrongResult(fmt::format(
      "the kernel changed {}, at byte offset {}, and that is no output. If it is meant to, give it "
      "output = true, or scratch = true",
      placeOf({&whole, element}, *memory_), element * memory_->layout.bytes));
}

void CheckedMemory::checkOutput(ByteView got) {
  // Most launches repeat the last one's bits, and those are far quicker to compare than values.
  if (hasAccepted_ && areSameBytes(got, accepted_)) return;
  const OutputCheck& check = memory_->check;
  if (const auto difference = firstDifference(*memory_, got, wanted_)) {
    std::string text = difference->textFor(*memory_);
    if (!check.unordered && difference->scalar.isSameIn(got, first())) {
      text += "; it is as it was before the launch";
    } else if (check.tolerance > 0 || check.absoluteTolerance > 0) {
      text += fmt::format("; it may be off by {:.2g}",
                          allowedError(*memory_, difference->scalar, difference->wanted));
      if (check.absoluteTolerance == 0) text += ". Sums that cancel need an 'absolute_tolerance'";
    }
    throw WrongResult(text);
  }
  copyBytes(got, accepted_);
  if (std::exchange(hasAccepted_, true) || areSameBytes(got, first())) return;
  const auto [firstByte, lastByte] = rangeOfChange(got, first());
  witnesses_ = {firstByte / memory_->layout.bytes, lastByte / memory_->layout.bytes};
}

}  // namespace clgauge
