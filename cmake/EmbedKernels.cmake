# Writes every file of FOLDER into the C++ source OUTPUT, with one hash over them all.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
list(SORT names)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  string(APPEND entries "      {\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()
string(SHA256 hash "${entries}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${OUTPUT} "#include \"device/kernel_files.hpp\"

namespace clgauge {

const std::map<std::string_view, std::string_view>& kernelFiles() {
  static const std::map<std::string_view, std::string_view> files = {
${entries}  };
  return files;
}

std::string_view kernelHash() { return \"${hash}\"; }

}  // namespace clgauge
")
