// The program whose build is timed. NAME and NONCE are new for every cold build, so no cache has
// seen it, even after preprocessing. A long source repeats the stage, each with its own constants.

#define STAGE(n) x = (x ^ (x >> (1u + (n) % 15u))) * (2u * (n) + 3u) + NONCE;

kernel void NAME(global uint* out, uint x) {
  STAGES
  *out = x;
}
