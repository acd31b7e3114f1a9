// Usage: sample_application SCENE [ARGUMENT...]. Each scene has some habits of real applications,
// and prints a sum of its results. SAMPLE_PLATFORM is the number of the platform to use.

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "loader.hpp"

namespace {

using Words = std::vector<std::string>;
constexpr std::size_t kItems = 4096;

cl_device_id device;
cl_context context;
cl_command_queue queue;

void require(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "%s failed: %d\n", what, status);
  std::exit(70);
}

void openDevice() {
  cl_platform_id platforms[8] = {};
  require(CL(clGetPlatformIDs, 8, platforms, nullptr), "clGetPlatformIDs");
  const char* chosen = std::getenv("SAMPLE_PLATFORM");
  CL(clGetDeviceIDs, platforms[chosen ? std::atoi(chosen) : 0], CL_DEVICE_TYPE_ALL, 1, &device,
     nullptr);
  context = CL(clCreateContext, nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = CL(clCreateCommandQueue, context, device, 0, nullptr);
}

cl_program fromSource(const char* source) {
  return CL(clCreateProgramWithSource, context, 1, &source, nullptr, nullptr);
}

cl_program built(cl_program program, const std::string& options = "") {
  require(CL(clBuildProgram, program, 1, &device, options.c_str(), nullptr, nullptr), "the build");
  return program;
}

// The program is released before its kernel runs.
cl_kernel kernelOf(cl_program program, const char* name) {
  cl_kernel kernel = CL(clCreateKernel, program, name, nullptr);
  CL(clReleaseProgram, program);
  return kernel;
}

cl_kernel kernelOf(const char* source, const char* name) {
  return kernelOf(built(fromSource(source)), name);
}

std::vector<float> waves(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = 2 + std::sin(0.37F * static_cast<float>(i));
  return values;
}

cl_mem buffer(std::size_t count = kItems, cl_mem_flags flags = 0) {
  std::vector<float> values = waves(count);
  return CL(clCreateBuffer, context, flags | CL_MEM_COPY_HOST_PTR, 4 * count, values.data(),
            nullptr);
}

template <typename... Values>
void setArguments(cl_kernel kernel, Values... values) {
  cl_uint index = 0;
  (require(CL(clSetKernelArg, kernel, index++, sizeof values, &values), "clSetKernelArg"), ...);
}

void launch(cl_kernel kernel, std::size_t items = kItems, cl_command_queue where = queue) {
  const std::size_t group = 64;
  require(
      CL(clEnqueueNDRangeKernel, where, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr),
      "the launch");
}

void printSum(cl_mem memory, std::size_t count = kItems) {
  std::vector<float> values(count);
  require(CL(clEnqueueReadBuffer, queue, memory, CL_TRUE, 0, 4 * count, values.data(), 0, nullptr,
             nullptr),
          "the read");
  double sum = 0;
  for (const float value : values) sum += value;
  std::printf("%.9g\n", sum);
  std::fflush(stdout);
}

constexpr const char* kBlur = R"(
#define QUOTED(path) #path
#define HEADER(path) QUOTED(path)
#include HEADER(NAME.h)
kernel void blur(global const float* in, global float* out, int rounds) {
  const int i = get_global_id(0), last = get_global_size(0) - 1;
  float value = CENTRE_WEIGHT * in[i] + SIDE_WEIGHT * (in[max(i - 1, 0)] + in[min(i + 1, last)]);
  for (int round = 0; round < rounds; ++round) value = sqrt(value * GAIN + in[i]);
  out[i] = value;
}
kernel void dim(global float* values) { values[get_global_id(0)] *= 0.5f; }
)";

// A small self-test, warm-ups, and then frames that all give the same output. It ends with _exit.
void filter(const Words& words) {
  const char* folder = std::getenv("SAMPLE_HEADERS");
  cl_program program = built(fromSource(kBlur), std::string("-D NAME=weights -DGAIN=1.5f -I ") +
                                                    (folder ? folder : FOLDER "/include"));
  cl_kernel dim = CL(clCreateKernel, program, "dim", nullptr);
  cl_kernel blur = kernelOf(program, "blur");
  const std::size_t items = words.size() > 1 ? std::stoul(words[1]) : kItems;
  cl_mem in = buffer(items, CL_MEM_READ_ONLY);
  cl_mem out = buffer(items);
  setArguments(blur, buffer(64), buffer(64), 1);
  launch(blur, 64);
  for (int frame = 0; frame < 23; ++frame) {
    setArguments(blur, in, out, frame < 3 ? 1 : 200);
    launch(blur, items);
  }
  setArguments(dim, out);
  launch(dim, items);
  printSum(out, items);
  _exit(words.empty() ? 0 : std::stoi(words[0]));
}

// Sub-buffers, one buffer twice, a null buffer, memory that the host may not read, local memory,
// and a structure whose padding is uninitialised.
void memories(const Words& /*words*/) {
  cl_kernel kernel = kernelOf(R"(
    typedef struct { uchar on; float3 scale; } Settings;
    kernel void mix_parts(global float* whole, global const float* part, global const float* hidden,
                          global const float* again, global const float* missing, Settings settings,
                          local float* shared) {
      const int i = get_global_id(0);
      shared[get_local_id(0)] = hidden[i];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (settings.on && !missing) whole[i] = part[i] * settings.scale.y + shared[0] + again[i];
    })",
                              "mix_parts");
  cl_mem whole = buffer(2 * kItems);
  const cl_buffer_region half = {4 * kItems, 4 * kItems};
  cl_mem part = CL(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
  cl_mem hidden = buffer(kItems, CL_MEM_HOST_NO_ACCESS);
  struct {
    cl_uchar on;
    cl_float3 scale;
  } settings;
  std::memset(&settings, 0xFF, sizeof settings);
  settings.on = 1;
  settings.scale.s[1] = 3;
  setArguments(kernel, whole, part, hidden, hidden, cl_mem{}, settings);
  CL(clSetKernelArg, kernel, 6, 256, nullptr);
  launch(kernel);
  printSum(whole);
}

// Shared virtual memory, by a pointer into its middle.
void shared(const Words& /*words*/) {
  cl_kernel kernel = kernelOf(
      "kernel void square(global float* x) { const int i = get_global_id(0); x[i] *= x[i]; }",
      "square");
  auto* values = static_cast<float*>(CL(clSVMAlloc, context, CL_MEM_READ_WRITE, 8 * kItems, 0));
  CL(clEnqueueSVMMemcpy, queue, CL_TRUE, values, waves(2 * kItems).data(), 8 * kItems, 0, nullptr,
     nullptr);
  require(CL(clSetKernelArgSVMPointer, kernel, 0, values + kItems), "clSetKernelArgSVMPointer");
  launch(kernel);
  CL(clEnqueueSVMMap, queue, CL_TRUE, CL_MAP_READ, values, 8 * kItems, 0, nullptr, nullptr);
  std::printf("%.9g\n", values[kItems + 5]);
}

// Images and a sampler, and reals that are passed as bytes in rows with padding.
void images(const Words& /*words*/) {
  cl_kernel kernel = kernelOf(R"(
    kernel void shade(read_only image2d_t in, sampler_t sampler, write_only image2d_t out,
                      global uchar* rows, int step) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      const float4 pixel = read_imagef(in, sampler, at + 1);
      write_imagef(out, at, pixel * 0.31f);
      *(global float*)(rows + at.y * step + 4 * at.x) = exp(pixel.x) * pixel.y + pixel.z;
    })",
                              "shade");
  const std::size_t size[] = {32, 32};
  cl_image_desc layout{};
  layout.image_type = CL_MEM_OBJECT_IMAGE2D;
  layout.image_width = layout.image_height = size[0];
  const cl_image_format reals = {CL_RGBA, CL_FLOAT};
  const cl_image_format bytes = {CL_RGBA, CL_UNORM_INT8};
  cl_mem in = CL(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &reals, &layout,
                 waves(kItems).data(), nullptr);
  cl_mem out = CL(clCreateImage, context, CL_MEM_WRITE_ONLY, &bytes, &layout, nullptr, nullptr);
  cl_sampler sampler =
      CL(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, nullptr);
  cl_mem rows = buffer(32 * 64);
  setArguments(kernel, in, sampler, out, rows, 4 * 64);
  for (int frame = 0; frame < 2; ++frame) {
    CL(clEnqueueNDRangeKernel, queue, kernel, 2, nullptr, size, nullptr, 0, nullptr, nullptr);
  }
  printSum(rows, 32 * 64);
}

// The order of the list, and the last bits of the sum, depend on which work-group comes first.
void atomics(const Words& /*words*/) {
  cl_kernel kernel = kernelOf(R"(
    kernel void gather(global const float* in, global int* count, global int* list,
                       volatile global float* sum) {
      const int i = get_global_id(0);
      if (in[i] > 2.5f) list[atomic_inc(count)] = i;
      int seen;
      do seen = as_int(*sum);
      while (atomic_cmpxchg((volatile global int*)sum, seen, as_int(as_float(seen) + in[i])) != seen);
    })",
                              "gather");
  cl_mem count = buffer(1);
  const int zero = 0;
  CL(clEnqueueFillBuffer, queue, count, &zero, 4, 0, 4, 0, nullptr, nullptr);
  cl_mem in = buffer();
  setArguments(kernel, in, count, buffer(), buffer(1));
  launch(kernel);
  printSum(in);
}

// A program that is linked from two parts, with a header that the application passes itself.
void linked(const Words& /*words*/) {
  cl_program header = fromSource("float shifted(float x);");
  const char* name = "parts/shifted.h";
  const cl_program parts[] = {
      fromSource("#include \"parts/shifted.h\"\nfloat shifted(float x) { return x + STEP; }"),
      fromSource("#include \"parts/shifted.h\"\n"
                 "kernel void shift(global float* x) { x += get_global_id(0); *x = shifted(*x) * "
                 "STEP; }")};
  for (const int part : {0, 1}) {
    require(CL(clCompileProgram, parts[part], 1, &device, part == 0 ? "-DSTEP=2" : "-DSTEP=3", 1,
               &header, &name, nullptr, nullptr),
            "clCompileProgram");
  }
  cl_kernel kernel = kernelOf(
      CL(clLinkProgram, context, 1, &device, "", 2, parts, nullptr, nullptr, nullptr), "shift");
  cl_mem values = buffer();
  setArguments(kernel, values);
  launch(kernel);
  printSum(values);
}

constexpr const char* kAdd =
    "kernel void add(global float* x, float step) { x[get_global_id(0)] += step; }";

// The kernel always comes from the binary in a file, which is written if it is missing.
void cached(const Words& words) {
  if (!std::ifstream(words.at(0))) {
    cl_program program = built(fromSource(kAdd));
    std::size_t size = 0;
    CL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
    std::string binary(size, '\0');
    char* place = binary.data();
    CL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr);
    std::ofstream(words[0]) << binary;
  }
  std::ifstream file(words[0]);
  const std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
  const unsigned char* place = binary.data();
  const std::size_t size = binary.size();
  cl_kernel kernel = kernelOf(
      built(CL(clCreateProgramWithBinary, context, 1, &device, &size, &place, nullptr, nullptr)),
      "add");
  cl_mem values = buffer();
  setArguments(kernel, values, 1.0F);
  launch(kernel);
  printSum(values);
}

// Two threads with queues that are out of order, and launches that wait for the application.
void threads(const Words& /*words*/) {
  cl_program program = built(fromSource(kAdd));
  const auto work = [&](cl_mem values) {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue own =
        CL(clCreateCommandQueueWithProperties, context, device, properties, nullptr);
    cl_kernel kernel = CL(clCreateKernel, program, "add", nullptr);
    setArguments(kernel, values, 1.0F);
    for (int round = 0; round < 10; ++round) {
      cl_event gate = CL(clCreateUserEvent, context, nullptr);
      cl_event done = nullptr;
      const std::size_t group = 64;
      CL(clEnqueueNDRangeKernel, own, kernel, 1, nullptr, &kItems, &group, 1, &gate, &done);
      CL(clSetUserEventStatus, gate, CL_COMPLETE);
      CL(clFinish, own);
      cl_ulong time = 0;
      cl_command_queue_properties seen = 0;
      CL(clGetCommandQueueInfo, own, CL_QUEUE_PROPERTIES, sizeof seen, &seen, nullptr);
      const cl_int status =
          CL(clGetEventProfilingInfo, done, CL_PROFILING_COMMAND_END, 8, &time, nullptr);
      require(seen != properties[1] || status != CL_PROFILING_INFO_NOT_AVAILABLE,
              "the plain queue");
    }
  };
  const cl_mem values[] = {buffer(), buffer()};
  std::thread other(work, values[1]);
  work(values[0]);
  other.join();
  for (cl_mem each : values) printSum(each);
}

// Arguments: the launches, or 0 for no end; the work-items; the launches between two waits. It says
// on standard error how long all but the first launch took.
void repeat(const Words& words) {
  cl_kernel kernel = kernelOf(kAdd, "add");
  const long launches = std::stol(words.at(0));
  const std::size_t items = std::stoul(words.at(1));
  const long batch = std::stol(words.at(2));
  cl_mem values = buffer(items);
  setArguments(kernel, values, 1.0F);
  launch(kernel, items);
  printSum(values, items);
  const auto start = std::chrono::steady_clock::now();
  for (long done = 1; done != launches; ++done) {
    launch(kernel, items);
    if (done % batch == 0) CL(clFinish, queue);
  }
  CL(clFinish, queue);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::fprintf(stderr, "seconds: %f\n", taken.count());
  printSum(values, items);
}

// A step so small that the usual tolerance would hide it, in a kernel with inline assembly.
void creep(const Words& /*words*/) {
  cl_kernel kernel = kernelOf(R"(
    kernel void creep(global float* values) {
      __asm__("");
      values[get_global_id(0)] += 4e-6f;
    })",
                              "creep");
  cl_mem values = buffer();
  setArguments(kernel, values);
  launch(kernel);
  printSum(values);
}

// Arguments: "crash" or "hang", and the launch that does so. Only the buffer's contents tell it.
void fail(const Words& words) {
  cl_kernel kernel = kernelOf(R"(
    kernel void count_down(volatile global long* left, long stride) {
      if (get_global_id(0) == 0 && --left[0] == 0) {
        while (left[stride] == 0) {}
      }
    })",
                              "count_down");
  cl_long left = std::stol(words.at(1));
  cl_mem counter = CL(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 8, &left, nullptr);
  setArguments(kernel, counter, words[0] == "crash" ? cl_long{1} << 56 : 0);
  for (; left > 0; --left) {
    if (left == 1) std::puts("last");
    std::fflush(stdout);
    launch(kernel, 64);
    require(CL(clFinish, queue), "the kernel");
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(const Words&)> scenes = {
      {"filter", filter},   {"memories", memories}, {"shared", shared}, {"images", images},
      {"atomics", atomics}, {"linked", linked},     {"cached", cached}, {"threads", threads},
      {"repeat", repeat},   {"creep", creep},       {"fail", fail}};
  if (argc < 2 || scenes.count(argv[1]) == 0) return 64;
  openDevice();
  scenes.at(argv[1])({argv + 2, argv + argc});
}
