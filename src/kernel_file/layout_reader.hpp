#pragma once

#include "kernel_file/description.hpp"
#include "kernel_file/image_format.hpp"
#include "kernel_file/layout.hpp"

// What an entry's `type`, `fields`, `value`, `fill` and `range` say of its elements.
namespace clgauge {

// A scalar or a vector.
ElementType elementTypeOf(const Field& type);

// A scalar, a vector, or a structure as OpenCL C lays it out.
Layout readLayout(const Field& entry);

// Nothing unless the entry's type is an image's.
std::optional<ImageShape> readImageShape(const Field& entry);
Layout readPixelLayout(const Field& entry, const ImageShape& image);

}  // namespace clgauge
