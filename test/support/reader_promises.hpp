#pragma once

#include <string>

// What the readers promise for any bytes: something sound, or an InputError of one printable line.
// Each function says whether the bytes were read, and throws std::logic_error for a broken promise.
namespace clgauge::test {

bool readsAsResult(std::string bytes);
bool readsAsTable(std::string bytes);

}  // namespace clgauge::test
