#include "user_buffer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "kernel_file/npy.hpp"
#include "metric/expect.hpp"

namespace clgauge {
namespace {

std::span<std::byte> hostBytes(DeviceAccess& device, std::uint64_t bytes) {
  constexpr std::uint64_t kWord = sizeof(std::uint32_t);
  const auto words = device.pageableWords((bytes + kWord - 1) / kWord * kWord);
  return std::as_writable_bytes(words).first(bytes);
}

bool areSame(std::span<const std::byte> one, std::span<const std::byte> other) {
  return std::memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace

UserBuffer::UserBuffer(DeviceAccess& device, const KernelArgument& argument, std::size_t position)
    : device_(&device),
      argument_(&argument),
      position_(position),
      buffer_(device.buffer(argument.bytes)),
      first_(hostBytes(device, argument.bytes)) {
  if (!argument.output) return;
  got_ = hostBytes(device, argument.bytes);
  wanted_ = hostBytes(device, argument.bytes);
}

void UserBuffer::fill() {
  fillArgument(*argument_, position_, first_);
  restore();
}

void UserBuffer::read(std::uint64_t offset, std::span<std::byte> to) {
  device_->complete(device_->fetch(buffer_, offset, to));
}

// A read that is dropped then looks like a launch that was.
void UserBuffer::readAll(std::span<std::byte> to) {
  std::memcpy(to.data(), first_.data(), first_.size());
  read(0, to);
}

void UserBuffer::restore() {
  device_->complete(device_->send(buffer_, 0, first_));
  // A driver that drops this write and the next launch would leave the last launch's right result.
  const std::size_t bytes = argument_->type.scalar->bytes;
  for (const std::size_t index : witnesses_) {
    const auto seen = got_.subspan(index * bytes).first(bytes);
    std::memcpy(seen.data(), &wanted_[index * bytes], bytes);
    read(index * bytes, seen);
    if (areSame(seen, first_.subspan(index * bytes, bytes))) continue;
    throw WrongResult(fmt::format("argument {} was not reset before a launch", position_));
  }
}

bool UserBuffer::wasChanged() {
  constexpr std::size_t kPieceBytes = 4 * kMiB;
  for (std::size_t offset = 0; offset < first_.size(); offset += kPieceBytes) {
    std::vector<std::byte> piece(std::min(kPieceBytes, first_.size() - offset));
    read(offset, piece);
    if (!areSame(piece, first_.subspan(offset))) return true;
  }
  return false;
}

void UserBuffer::expectFile() {
  readNpy(argument_->expect, wanted_);
  adoptExpected();
}

void UserBuffer::expectPresentContents() {
  readAll(wanted_);
  adoptExpected();
}

void UserBuffer::adoptExpected() {
  expected_.emplace(*argument_, wanted_);
  if (const auto first = expected_->firstDifference(first_)) {
    witnesses_ = {*first, *expected_->lastDifference(first_)};
  }
}

void UserBuffer::check() {
  readAll(got_);
  const auto index = expected_->firstDifference(got_);
  if (!index) return;
  const auto& [type, lanes] = argument_->type;
  const auto value = got_.subspan(*index * type->bytes, type->bytes);
  std::string text = fmt::format("element {}", *index / lanes);
  if (lanes > 1) text += fmt::format(", lane {},", *index % lanes);
  text += fmt::format(" of argument {} (line {}) is {}, not {}", position_, argument_->line,
                      type->show(type->load(value.data())), type->show(expected_->at(*index)));
  if (areSame(value, first_.subspan(*index * type->bytes))) {
    text += "; it is as it was before the launch";
  } else if (argument_->tolerance > 0) {
    text += fmt::format("; it may be off by {:.2g}", expected_->allowedAt(*index));
  }
  throw WrongResult(text);
}

void UserBuffer::record() const { writeNpy(argument_->expect, *argument_->type.scalar, wanted_); }

}  // namespace clgauge
