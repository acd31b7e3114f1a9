#include "intercept/snapshot.hpp"

#include <algorithm>
#include <cstring>

#include "intercept/disk.hpp"

namespace clgauge::intercept {
namespace {

using Stage = SavedLaunch::Stage;

// Beside its contents, a file takes its header and the rest of a block.
constexpr std::uint64_t kBytesPerFile = 4096;

bool overlap(const Range& one, const Range& other) {
  return one.whole == other.whole && one.origin < other.origin + other.record.bytes &&
         other.origin < one.origin + one.record.bytes;
}

void addMerged(std::vector<Range>& ranges, Range range) {
  for (auto other = ranges.begin(); other != ranges.end();) {
    if (!overlap(range, *other)) {
      ++other;
      continue;
    }
    const std::uint64_t end =
        std::max(range.origin + range.record.bytes, other->origin + other->record.bytes);
    range.origin = std::min(range.origin, other->origin);
    range.record.bytes = end - range.origin;
    range.record.readOnly = range.record.readOnly && other->record.readOnly;
    other = ranges.erase(other);
  }
  ranges.push_back(range);
}

std::optional<Range> rangeOf(const Argument& argument) {
  if (argument.isShared) return rangeOfShared(argument.memory);
  if (sizeOfMemory(argument.memory) == 0) return std::nullopt;
  return rangeOfMemory(static_cast<cl_mem>(argument.memory));
}

// Memory that the host may not read is first copied to a buffer that it may.
cl_int readThroughCopy(cl_command_queue queue, const Range& range, char* to, cl_uint waitCount,
                       const cl_event* waits, cl_event* event) {
  const auto context = queried<cl_context>(next.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  const std::size_t bytes = range.record.bytes;
  cl_int status = CL_SUCCESS;
  cl_mem copy = next.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  if (copy == nullptr) return status;
  auto* from = static_cast<cl_mem>(range.whole);
  const std::array<std::size_t, 3> corner{};
  cl_event copied = nullptr;
  status = range.record.imageKind == 0
               ? next.clEnqueueCopyBuffer(queue, from, copy, range.origin, 0, bytes, waitCount,
                                          waits, &copied)
               : next.clEnqueueCopyImageToBuffer(queue, from, copy, corner.data(),
                                                 range.record.region.data(), 0, waitCount, waits,
                                                 &copied);
  if (status == CL_SUCCESS) {
    status = next.clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, bytes, to, 1, &copied, event);
    next.clReleaseEvent(copied);
  }
  next.clReleaseMemObject(copy);
  return status;
}

cl_int enqueueRead(cl_command_queue queue, const Range& range, char* to,
                   std::span<const cl_event> waitList, cl_event* event) {
  const cl_uint waitCount = waitList.size();
  const cl_event* waits = waitList.empty() ? nullptr : waitList.data();
  if (range.isShared) {
    return next.clEnqueueSVMMemcpy(queue, CL_FALSE, to,
                                   static_cast<char*>(range.whole) + range.origin,
                                   range.record.bytes, waitCount, waits, event);
  }
  auto* memory = static_cast<cl_mem>(range.whole);
  const auto flags = queried<cl_mem_flags>(next.clGetMemObjectInfo, memory, CL_MEM_FLAGS);
  if ((flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
    return readThroughCopy(queue, range, to, waitCount, waits, event);
  }
  if (range.record.imageKind == 0) {
    return next.clEnqueueReadBuffer(queue, memory, CL_FALSE, range.origin, range.record.bytes, to,
                                    waitCount, waits, event);
  }
  const std::array<std::size_t, 3> corner{};
  return next.clEnqueueReadImage(queue, memory, CL_FALSE, corner.data(), range.record.region.data(),
                                 0, 0, to, waitCount, waits, event);
}

}  // namespace

std::unique_ptr<Snapshot> Snapshot::plan(const Kernel& kernel, const Launch& launch,
                                         const LaunchRecord& geometry, cl_command_queue queue,
                                         bool isDue) {
  auto snapshot = std::make_unique<Snapshot>();
  snapshot->launch_ = launch;
  snapshot->queue_ = queue;
  if (!snapshot->describe(kernel, geometry) || !snapshot->takeRoom(isDue)) return nullptr;
  return snapshot;
}

Snapshot::~Snapshot() {
  if (launched_ != nullptr) next.clReleaseEvent(launched_);
}

bool Snapshot::describe(const Kernel& kernel, LaunchRecord record) {
  std::vector<std::optional<Range>> own;
  for (const Argument& argument : kernel.arguments) {
    const bool isMemory = argument.record.kind == ArgumentRecord::Kind::Memory;
    own.push_back(isMemory ? rangeOf(argument) : std::nullopt);
    if (isMemory && !own.back()) return false;
    if (isMemory) addMerged(ranges_, *own.back());
  }
  for (const Range& range : ranges_) description_ += bytesOf(range.record);
  std::string values;
  for (std::size_t index = 0; index < own.size(); ++index) {
    ArgumentRecord argument = kernel.arguments[index].record;
    if (own[index]) {
      const auto range = std::ranges::find_if(
          ranges_, [&](const Range& merged) { return overlap(merged, *own[index]); });
      argument.memory = range - ranges_.begin();
      argument.origin = own[index]->origin - range->origin;
      argument.bytes = own[index]->record.bytes;
    }
    if (argument.kind == ArgumentRecord::Kind::Value) values += kernel.arguments[index].value;
    description_ += bytesOf(argument);
  }
  description_ += values + kernel.name;

  const auto device = queried<cl_device_id>(next.clGetCommandQueueInfo, queue_, CL_QUEUE_DEVICE);
  if (device == nullptr) return false;
  const auto platform = queried<cl_platform_id>(next.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  assign(record.device, queriedText(next.clGetDeviceInfo, device, CL_DEVICE_NAME));
  assign(record.platform, queriedText(next.clGetPlatformInfo, platform, CL_PLATFORM_NAME));
  record.memories = ranges_.size();
  record.arguments = own.size();
  record_ = record;
  return true;
}

bool Snapshot::takeRoom(bool isDue) {
  std::uint64_t inputBytes = description_.size() + 2 * kBytesPerFile;
  std::uint64_t outputBytes = 0;
  for (const Range& range : ranges_) {
    inputBytes += range.record.bytes + kBytesPerFile;
    if (!range.record.readOnly) outputBytes += range.record.bytes + kBytesPerFile;
  }
  std::vector<std::uint64_t> toDelete;
  {
    const LedgerLock lock(*ledger);
    if (ledger->isClosed) return false;
    KernelTally& tally = *launch_.tally;
    SavedLaunch* place = tally.placeToSave();
    if (place == nullptr) return false;
    if (place->stage != Stage::Free) ledger->drop(*place, toDelete);
    const auto fits = [&](std::uint64_t bytes) {
      return (isDue || ledger->usedBytes + bytes <= ledger->maxBytes) &&
             ledger->reserve(bytes, &tally, launch_.shape, toDelete);
    };
    // Without room for the outputs, a replay has to give them.
    record_.hasOutputs = fits(inputBytes + outputBytes);
    if (record_.hasOutputs || (isDue && fits(inputBytes))) {
      *place = {.stage = Stage::Reading,
                .folder = ++ledger->foldersMade,
                .bytes = inputBytes + (record_.hasOutputs ? outputBytes : 0),
                .number = launch_.number,
                .shape = launch_.shape,
                .values = launch_.values};
      saved_ = place;
      folder_ = ledger->launchFolder(place->folder);
    } else if (isDue) {
      tally.obstacle = Obstacle::TooLarge;
    }
    tally.obstacleBytes = inputBytes + outputBytes;
  }
  deleteLaunches(toDelete);
  return saved_ != nullptr;
}

void Snapshot::read(Reads& reads, bool onlyWritable, std::span<const cl_event> waits) {
  for (const Range& range : ranges_) {
    auto& contents = reads.contents.emplace_back();
    if (readFailed_ || (onlyWritable && range.record.readOnly)) continue;
    contents.reset(new (std::nothrow) char[range.record.bytes]);
    cl_event event = nullptr;
    readFailed_ = contents == nullptr ||
                  enqueueRead(queue_, range, contents.get(), waits, &event) != CL_SUCCESS;
    if (!readFailed_) reads.events.push_back(event);
  }
  next.clFlush(queue_);
}

void Snapshot::readInputs(std::span<const cl_event> waits) { read(inputs_, false, waits); }

void Snapshot::readOutputs(cl_event launched) {
  awaitsLaunch_ = false;
  if (launched == nullptr) return;
  next.clRetainEvent(launched_ = launched);
  if (record_.hasOutputs && stage_ != Stage::Free) read(outputs_, true, {&launched, 1});
  next.clFlush(queue_);
}

bool Snapshot::isOver(Reads& reads) {
  while (!reads.events.empty()) {
    const cl_int status = statusOf(reads.events.back());
    if (status > CL_COMPLETE) return false;
    readFailed_ = readFailed_ || status < CL_COMPLETE;
    next.clReleaseEvent(reads.events.back());
    reads.events.pop_back();
  }
  return true;
}

bool Snapshot::advance() {
  if (!isOver(inputs_)) return false;
  if (stage_ == Stage::Reading) writeInputs();
  if (awaitsLaunch_) return false;
  if (launched_ == nullptr) {
    if (stage_ == Stage::Running) abandon(Obstacle::None);
    return true;
  }
  if (!isOver(outputs_) || statusOf(launched_) > CL_COMPLETE) return false;
  if (stage_ == Stage::Running) writeOutputs();
  return true;
}

void Snapshot::writeInputs() {
  if (readFailed_) return abandon(Obstacle::CannotRead);
  bool isWritten =
      makeFolder(folder_) &&
      writeNewFile(folder_ + "/" + kLaunchFile, std::string(bytesOf(record_)) + description_);
  for (std::size_t index = 0; isWritten && index < ranges_.size(); ++index) {
    isWritten = writeNewFile(folder_ + "/" + beforeFile(index),
                             {inputs_.contents[index].get(), ranges_[index].record.bytes});
  }
  if (!isWritten) return abandon(Obstacle::CannotWrite);
  setStage(Stage::Running);
}

void Snapshot::writeOutputs() {
  // A GPU's fault shows as a failed launch, or only as the failure of what follows it.
  if (statusOf(launched_) < CL_COMPLETE) return setStage(Stage::Failed);
  if (readFailed_) return abandon(Obstacle::CannotRead);
  std::uint64_t unchangedBytes = 0;
  bool changedMemory = false;
  for (std::size_t index = 0; index < outputs_.contents.size(); ++index) {
    const char* after = outputs_.contents[index].get();
    const std::size_t bytes = ranges_[index].record.bytes;
    if (after == nullptr) continue;
    if (std::memcmp(after, inputs_.contents[index].get(), bytes) == 0) {
      unchangedBytes += bytes + kBytesPerFile;
      continue;
    }
    changedMemory = true;
    if (!writeNewFile(folder_ + "/" + afterFile(index), {after, bytes})) {
      return abandon(Obstacle::CannotWrite);
    }
  }
  const LedgerLock lock(*ledger);
  saved_->changedMemory = changedMemory;
  saved_->bytes -= unchangedBytes;
  ledger->usedBytes -= unchangedBytes;
  saved_->stage = stage_ = Stage::Finished;
}

void Snapshot::setStage(Stage stage) {
  const LedgerLock lock(*ledger);
  saved_->stage = stage_ = stage;
  saved_->startedAt = monotonicNanoseconds();
}

void Snapshot::abandon(Obstacle obstacle) {
  std::vector<std::uint64_t> toDelete;
  {
    const LedgerLock lock(*ledger);
    ledger->drop(*saved_, toDelete);
    if (obstacle != Obstacle::None) launch_.tally->obstacle = obstacle;
  }
  stage_ = Stage::Free;
  deleteLaunches(toDelete);
}

}  // namespace clgauge::intercept
