# shellcheck shell=bash
# Sourced in an empty folder before a guide's commands. It makes the folder look like a built
# checkout, on a machine with the releases of PoCL that the guides name.

export PATH=$PWD/bin:$PATH HOME=$PWD
export BENCH=bench PROGRAM=$BUILD/bench REAL_DRIVER=$OCL_ICD_VENDORS
export BENCHMARK_REPETITIONS=2 BENCHMARK_MIN_TIME=0.001
unset GITHUB_STEP_SUMMARY

mkdir bin ci docs measured
for script in bench make-history on-release; do
  ln -s "$SOURCE/test/guides/$script.sh" "bin/$script"
done
ln -s "$SOURCE"/ci/{job,compare-with-baseline}.sh ci
ln -s ../bin/bench ci/bench.sh
for release in 3.1 5.0 6.0 7.1; do
  mkdir "pocl-$release"
  ln -s on-release "bin/pocl-$release"
done

# Another test runs the examples at their full size.
cp -R "$SOURCE/docs/examples" docs
sed -i -E 's/16777216|4194304/65536/; s/\[2048\]/[256]/' docs/examples/*.cl
