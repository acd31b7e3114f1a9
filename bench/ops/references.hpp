#pragma once

#include "operation.hpp"

// The functions of OpenCL C that the C library lacks, with the edge cases of the specification.
namespace clgauge::ops::exactly {

Real sinpi(Real x);
Real cospi(Real x);
Real tanpi(Real x);
Real powr(Real x, Real y);
Real rootn(Real x, Real n);
Real maxmag(Real x, Real y);
Real minmag(Real x, Real y);
Real sign(Real x);
Real lgamma(Real x);

Real fract(Exact v);
Real frexp(Exact v);
Real modf(Exact v);
Real ilogb(Exact v);
Real otherIlogb(Exact v);  // a driver chooses between two values for zero and for NaN
Real ldexp(Exact v);
Real nextafter(Exact v);
Real smoothstep(Exact v);  // of x, from k to s

// What frexp, lgamma_r and remquo store.
Real frexpExponent(Exact v);
Real gammaSign(Exact v);
Real quotientBits(Exact v);

Real cross(Exact v);
Real dot(Exact v);
Real distance(Exact v);
Real length(Exact v);
Real normalize(Exact v);

}  // namespace clgauge::ops::exactly
