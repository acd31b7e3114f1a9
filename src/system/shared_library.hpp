#pragma once

#include <string>

namespace clgauge {

// A library that may not be installed. It stays loaded to the end, since drivers leave threads.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name);

  // Null if the library or the symbol is missing.
  template <typename Type>
  Type* find(const char* symbol) const {
    return reinterpret_cast<Type*>(address(symbol));
  }

 private:
  void* address(const char* symbol) const;

  void* handle_;
};

}  // namespace clgauge
