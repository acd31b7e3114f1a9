// A chain of `count` nodes, NODE_WORDS apart, in one cycle: each holds the index of the next in
// shuffled order. One work-item follows it, so each load waits for the one before.

uint node_at(uint place, uint count, uint mask, uint shift) {
  uint node = place % count;
  do node = shuffle_bits(node, mask, shift);
  while (node >= count);
  return node * NODE_WORDS;
}

#define LINK(place) \
  chain[node_at(place, count, mask, shift)] = node_at(place + 1, count, mask, shift)

// Written out, because llvmpipe ignores the hint to unroll and ends long loops early.
#ifdef TEXELS
#define HOP at = read_imageui(chain, nearest, as_int2(at.xy));
#else
#define HOP at = chain[at];
#endif
#define HOPS_4 HOP HOP HOP HOP
#define HOPS_16 HOPS_4 HOPS_4 HOPS_4 HOPS_4
#define HOPS_64 HOPS_16 HOPS_16 HOPS_16 HOPS_16
#define HOPS_257 HOPS_64 HOPS_64 HOPS_64 HOPS_64 HOP

#define WALK \
  _Pragma("unroll 1") for (uint trip = 0; trip < trips; ++trip) { JOIN(HOPS_, HOPS) }

// The item's id is 0. With it the address isn't uniform, so AMD's scalar cache stays out of this.
#define CHASE                        \
  uint at = start + get_local_id(0); \
  WALK;                              \
  *end = at + salt

#ifdef TEXELS
// A node is one of TEXELS neighbours in a row. Its column is its row's low bits in reverse, so
// every aligned rectangle of TEXELS texels has one node: a cache line has one, whatever its shape.
// A node holds the next one's x, y and index.
uint4 texel_of(uint index, uint width) {
  const uint texel = index / 4;
  const uint y = texel / width;
  const uint reversed = 0x73516240u >> y % 8 * 4 & 7;
  return (uint4)(texel % width + reversed * TEXELS / 8, y, index, 0);
}

kernel FIXED_GROUP void link_image(write_only image2d_t chain, uint first_group, uint count,
                                   uint mask, uint shift) {
  const uint place = first_group * GROUP + get_global_id(0);
  if (place >= count) return;
  const uint width = get_image_width(chain);
  const uint4 own = texel_of(node_at(place, count, mask, shift), width);
  write_imageui(chain, as_int2(own.xy), texel_of(node_at(place + 1, count, mask, shift), width));
}

constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void chase_image(read_only image2d_t chain, uint start, uint trips, uint salt,
                        global uint* end) {
  uint4 at = texel_of(start, get_image_width(chain));
  WALK;
  *end = at.z + salt;
}
#elif defined(CONSTANT_CHAIN)
// The host puts the chain into the program, as in cmem.cl. AMD's constant cache is its scalar cache,
// which takes only a UNIFORM address. For one, NVIDIA has a slower path: 82 cycles on an H100, not 34.
kernel void chase_constant(uint start, uint trips, uint salt, global uint* end) {
  uint at = start + (UNIFORM ? 0 : get_local_id(0));
  WALK;
  *end = at + salt;
}
#else
// Writes in the order of the walk, so that the caches are left as a lap would leave them.
kernel FIXED_GROUP void link_chain(global uint* chain, uint first_group, uint count, uint mask,
                                   uint shift) {
  const uint place = first_group * GROUP + get_global_id(0);
  if (place < count) LINK(place);
}

kernel void chase_global(global const uint* chain, uint start, uint trips, uint salt,
                         global uint* end) {
  CHASE;
}

#ifdef LOCAL_NODES
kernel void chase_local(uint count, uint mask, uint shift, uint start, uint trips, uint salt,
                        global uint* end) {
  local uint chain[LOCAL_NODES * NODE_WORDS];
  for (uint place = 0; place < count; ++place) LINK(place);
  CHASE;
}
#endif
#endif
