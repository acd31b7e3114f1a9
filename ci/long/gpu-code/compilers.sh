# shellcheck shell=bash disable=SC2154  # ../gpu-code.sh sets $work and $recipe
# The vendors' compilers. Each compile_for_ function takes TARGET SOURCE FOLDER OPTION..., and leaves
# KERNEL.s in the folder for each kernel, and a line "KERNEL BYTES" in its file `spilled`.

# unpack FOLDER PACKAGE...: Intel's driver, if installed, would add a platform to every program.
unpack() {
  local folder=$1 package
  shift
  [[ ! -f $folder/unpacked ]] || return 0
  say "Unpacking: $*"
  mkdir -p "$folder"
  (cd "$folder" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@")
  for package in "$folder"/*.deb; do dpkg-deb -x "$package" "$folder"; done
  touch "$folder/unpacked"
}

need_compilers() {
  need_packages clang-19 libclang-cpp14 libllvm14
  need_conda_packages "$build/conda/rocm" --no-deps rocm-device-libs=6.4.3
  need_conda_packages "$build/conda/cuda" --no-deps cuda-nvcc-tools=13.0 cuda-nvdisasm=13.0
  unpack "$work/clc" libclc-19
  unpack "$work/intel" intel-opencl-icd libigc1 libigdfcl1 libigdgmm12 libopencl-clang14 \
    libllvmspirvlib14
}

compile_for_amd() {
  local target=$1 source=$2 folder=$3
  clang-19 -x cl -cl-std=CL1.2 -O3 -target amdgcn-amd-amdhsa -mcpu="$target" "${@:4}" \
    -mllvm -amdgpu-internalize-symbols -S "$source" -o - \
    --rocm-device-lib-path="$build/conda/rocm/lib/amdgcn/bitcode" |
    awk -v folder="$folder" '
      /^[a-z_0-9]+: +; @/ { kernel = substr($3, 2) }
      kernel { print > (folder "/" kernel ".s") }
      /^; ScratchSize:/ { print kernel, $3 > (folder "/spilled"); kernel = "" }'
}

# Of the SIMD widths that the compiler finishes, this keeps the widest.
# shellcheck disable=SC2016  # the program is awk's
compile_for_intel() {
  local target=$1 source=$2 folder=$3
  LD_LIBRARY_PATH=$work/intel/usr/lib/x86_64-linux-gnu IGC_ShaderDumpEnable=1 \
    IGC_DumpToCustomDir=$folder/dump "$work/intel/usr/bin/ocloc" compile -q -device "$target" \
    -file "$source" -options "${*:4}" -out_dir "$folder/dump" || return
  printf '%s\n' "$folder"/dump/*.asm | sort -rV | xargs -d '\n' awk -v folder="$folder" '
    $1 == "//.kernel" { kernel = $2 in spilled ? "" : $2; spilled[$2] += 0 }
    $1 == "//.spill" && $2 == "size" && kernel { spilled[kernel] = $3 }
    kernel && !/^\/\// { print > (folder "/" kernel ".s") }
    END { for (kernel in spilled) print kernel, spilled[kernel] > (folder "/spilled") }' &&
    rm -r "$folder/dump"
}

# What NVIDIA's compiler has, and Clang with libclc lacks.
prelude_for_nvidia() {
  cat << 'END'
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define atom_cmpxchg __sync_val_compare_and_swap
#define native_sin __nvvm_sin_approx_f
#define native_cos __nvvm_cos_approx_f
#define native_exp2 __nvvm_ex2_approx_f
#define native_log2 __nvvm_lg2_approx_f
#define native_exp(x) native_exp2(M_LOG2E_F * (x))
#define native_log(x) (M_LN2_F * native_log2(x))
END
}

# NVIDIA's OpenCL compiler is part of its driver. Clang stands in for it as far as PTX, which is
# made once for all the targets whose programs are the same after preprocessing.
ptx_for_nvidia() {
  local source=$1 folder=$work/ptx-$recipe ptx
  ptx=$folder/$(cpp -undef -P -x c "${@:2}" "$source" | sha1sum | cut -c-16).ptx
  if [[ ! -f $ptx ]]; then
    mkdir -p "$folder"
    cat <(prelude_for_nvidia) "$source" |
      clang-19 -x cl -cl-std=CL1.2 -O3 -target nvptx64-nvidia-nvcl -march=sm_75 "${@:2}" \
        -Xclang -cl-ext=+cl_khr_fp16 -Xclang -mlink-builtin-bitcode \
        -Xclang "$work/clc/usr/lib/clc/nvptx64--nvidiacl.bc" -S - -o "$ptx.$target" &&
      mv "$ptx.$target" "$ptx" || return
  fi
  cat "$ptx"
}

# This leaves code.cubin in place of the .s files, because disassembling is the slowest step.
compile_for_nvidia() {
  local target=$1 source=$2 folder=$3
  if [[ $source == *.ptx ]]; then
    target+=a
    cp "$source" "$folder/code.ptx"
  else
    ptx_for_nvidia "$source" "${@:4}" |
      sed "s/^\.version .*/.version 8.7/; s/^\.target sm_75/.target $target/" > "$folder/code.ptx" ||
      return
  fi
  "$build/conda/cuda/bin/ptxas" -v -arch="$target" "$folder/code.ptx" -o "$folder/code.cubin" 2>&1 |
    awk -v spilled="$folder/spilled" '
      /Function properties for/ { kernel = $NF }
      /bytes spill stores/ { print kernel, $5 > spilled }
      { print }' && rm "$folder/code.ptx"
}

# disassemble FOLDER
disassemble() {
  "$build/conda/cuda/bin/nvdisasm" -c -ndf "$1/code.cubin" | awk -v folder="$1" '
    /^\.text\./ { kernel = substr($1, 7, length($1) - 7) }
    kernel { print > (folder "/" kernel ".s") }'
}
