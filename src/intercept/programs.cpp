// A program is saved as it is built, while its headers are sure to be there.

#include "intercept/programs.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "intercept/disk.hpp"
#include "intercept/handles.hpp"
#include "intercept/headers.hpp"
#include "ledger/records.hpp"

namespace clgauge::intercept {
namespace {

enum class Form { Source, Spirv, Finished };

struct Program {
  Form form = Form::Finished;
  Origin origin;
};

Handles<Program>& programs() { return everlasting<Handles<Program>>(); }

cl_program noted(cl_program program, Program facts) {
  if (program != nullptr) programs().set(program, facts);
  return program;
}

Origin save(const Files& files) {
  Origin origin{.obstacle = Obstacle::None};
  std::uint64_t bytes = 0;
  for (const auto& [name, content] : files) {
    origin.id = hashOf(content, hashOf(name, origin.id));
    bytes += content.size();
  }
  const std::string folder = ledger->programFolder(origin.id);
  if (access(folder.c_str(), F_OK) == 0) return origin;

  std::vector<std::uint64_t> toDelete;
  std::string draft;
  {
    const LedgerLock lock(*ledger);
    if (!ledger->reserve(bytes, nullptr, 0, toDelete))
      return {origin.id, Obstacle::TooLarge, bytes};
    draft = ledger->launchFolder(++ledger->foldersMade);
  }
  deleteLaunches(toDelete);
  bool isWritten = makeFolder(draft);
  for (const auto& [name, content] : files) {
    isWritten = isWritten && writeNewFile(draft + "/" + name, content);
  }
  if (isWritten && std::rename(draft.c_str(), folder.c_str()) == 0) return origin;
  // If all was written, another process was quicker with the same program.
  deleteFolder(draft);
  const LedgerLock lock(*ledger);
  ledger->usedBytes -= bytes;
  return {origin.id, isWritten ? Obstacle::None : Obstacle::CannotWrite};
}

std::string sourceOf(cl_program program) {
  return queriedText(next.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

std::string spirvOf(cl_program program) {
  std::size_t bytes = 0;
  next.clGetProgramInfo(program, CL_PROGRAM_IL, 0, nullptr, &bytes);
  std::string spirv(bytes, '\0');
  next.clGetProgramInfo(program, CL_PROGRAM_IL, bytes, spirv.data(), nullptr);
  return spirv;
}

void saveBuild(cl_program program, const char* optionText, const Files& givenHeaders) {
  const auto known = programs().find(program);
  if (ledger == nullptr || !known || known->form == Form::Finished) return;
  const std::vector<std::string> options = splitOptions(optionText == nullptr ? "" : optionText);
  Files files = known->form == Form::Spirv ? Files{{kSpirvFile, spirvOf(program)}}
                                           : withHeaders(sourceOf(program), options, givenHeaders);
  std::string& kept = files[kOptionsFile];
  for (const std::string& option : options) {
    if (!option.starts_with("-I")) kept += option + ' ';
  }
  programs().set(program, {known->form, save(files)});
}

Origin saveLink(cl_uint count, const cl_program* parts, const char* options) {
  Files files = {{kOptionsFile, options == nullptr ? "" : options}};
  for (cl_uint index = 0; index < count; ++index) {
    const Origin part = originOf(parts[index]);
    if (part.obstacle != Obstacle::None) return part;
    files[kPartsFile] += std::to_string(part.id) + ' ';
  }
  return save(files);
}

// An application may build a program, take its binary, and load that here or in another process.
// A link from the binary's hash to the program's ID leads back to the source.
void noteBinaries(cl_program program, std::size_t count, char* const* binaries) {
  const Origin origin = originOf(program);
  if (origin.obstacle != Obstacle::None) return;
  std::vector<std::size_t> sizes(count);
  next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof(std::size_t), sizes.data(),
                        nullptr);
  for (std::size_t index = 0; index < count; ++index) {
    if (binaries[index] == nullptr || sizes[index] == 0) continue;
    const std::string link = ledger->programFolder(hashOf({binaries[index], sizes[index]}));
    [[maybe_unused]] const int status = symlink(std::to_string(origin.id).c_str(), link.c_str());
  }
}

Origin originOfBinary(std::string_view binary) {
  const std::uint64_t hash = hashOf(binary);
  FixedText<32> id{};
  if (readlink(ledger->programFolder(hash).c_str(), id.data(), id.size() - 1) < 0) {
    return {hash, Obstacle::CachedBinary, binary.size()};
  }
  return {std::strtoull(id.data(), nullptr, 10), Obstacle::None};
}

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

}  // namespace

Origin originOf(cl_program program) { return programs().find(program).value_or(Program()).origin; }

}  // namespace clgauge::intercept

using namespace clgauge::intercept;

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const std::size_t* lengths, cl_int* error) {
  return noted(next.clCreateProgramWithSource(context, count, texts, lengths, error),
               {Form::Source});
}

cl_program clCreateProgramWithIL(cl_context context, const void* spirv, std::size_t bytes,
                                 cl_int* error) {
  return noted(next.clCreateProgramWithIL(context, spirv, bytes, error), {Form::Spirv});
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                             const cl_device_id* devices, const char* names,
                                             cl_int* error) {
  return noted(next.clCreateProgramWithBuiltInKernels(context, count, devices, names, error), {});
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const std::size_t* sizes, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* error) {
  cl_program program =
      next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, error);
  if (program == nullptr || ledger == nullptr) return program;
  const std::string_view binary(reinterpret_cast<const char*>(binaries[0]), sizes[0]);
  return noted(program, {.origin = originOfBinary(binary)});
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, BuildCallback callback, void* data) {
  saveBuild(program, options, {});
  return next.clBuildProgram(program, count, devices, options, callback, data);
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint headerCount, const cl_program* headers,
                        const char** names, BuildCallback callback, void* data) {
  Files given;
  for (cl_uint index = 0; headers != nullptr && names != nullptr && index < headerCount; ++index) {
    given.emplace(names[index], sourceOf(headers[index]));
  }
  saveBuild(program, options, given);
  return next.clCompileProgram(program, count, devices, options, headerCount, headers, names,
                               callback, data);
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices,
                         const char* options, cl_uint partCount, const cl_program* parts,
                         BuildCallback callback, void* data, cl_int* error) {
  cl_program program =
      next.clLinkProgram(context, count, devices, options, partCount, parts, callback, data, error);
  if (program == nullptr || ledger == nullptr) return program;
  return noted(program, {.origin = saveLink(partCount, parts, options)});
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, std::size_t bytes, void* value,
                        std::size_t* needed) {
  const cl_int status = next.clGetProgramInfo(program, name, bytes, value, needed);
  if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value != nullptr) {
    noteBinaries(program, queried<cl_uint>(next.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES),
                 static_cast<char* const*>(value));
  }
  return status;
}
