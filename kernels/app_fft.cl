// Forward transforms of 512 complex points, BATCH for each work-group: three passes of Stockham's
// algorithm in radix 8, from global memory through a local array and back.

#define POINTS 512
#define BUTTERFLIES (POINTS / 8)
#define ITEMS (GROUP / BATCH)  // that share a transform
#define STEPS (BUTTERFLIES / ITEMS)
// A spare place after every 16 points, or 8 after every 64, keeps a pass's stores in separate banks.
#define ARRAY_POINTS (POINTS + POINTS / 8)

// A work-item's butterflies, and a butterfly's points.
#define EACH_BUTTERFLY for (uint step = 0, j = item; step < STEPS; ++step, j += ITEMS)
#define EACH_POINT _Pragma("unroll") for (uint r = 0; r < 8; ++r)

float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

float2 times_minus_i(float2 a) { return (float2)(a.y, -a.x); }

// The transform of four points, to out[0], out[2], out[4] and out[6].
void transform4(float2 a, float2 b, float2 c, float2 d, float2* out) {
  out[0] = (a + c) + (b + d);
  out[2] = (a - c) + times_minus_i(b - d);
  out[4] = (a + c) - (b + d);
  out[6] = (a - c) - times_minus_i(b - d);
}

void transform8(float2 v[8]) {
  const float2 odd0 = v[0] - v[4];
  const float2 odd1 = times(v[1] - v[5], (float2)(M_SQRT1_2_F, -M_SQRT1_2_F));
  const float2 odd2 = times_minus_i(v[2] - v[6]);
  const float2 odd3 = times(v[3] - v[7], (float2)(-M_SQRT1_2_F, -M_SQRT1_2_F));
  transform4(v[0] + v[4], v[1] + v[5], v[2] + v[6], v[3] + v[7], v);
  transform4(odd0, odd1, odd2, odd3, v + 1);
}

// Turns v[r] back by r times `turns` of a full circle.
void twiddle(float2 v[8], float turns) {
  const float2 root = (float2)(cospi(2 * turns), -sinpi(2 * turns));
  float2 power = root;
#pragma unroll
  for (uint r = 1; r < 8; ++r) {
    v[r] = times(v[r], power);
    power = times(power, root);
  }
}

kernel FIXED_GROUP void transform512(global const float2* restrict in, global float2* restrict out,
                                     uint first_transform) {
  local float2 arrays[BATCH][ARRAY_POINTS];
  const uint item = get_local_id(0) % ITEMS;
  const uint place = get_local_id(0) / ITEMS;
  local float2* array = arrays[place];
  const uint transform = first_transform + get_group_id(0) * BATCH + place;
  in += transform * POINTS;
  out += transform * POINTS;

  float2 v[STEPS][8];
  EACH_BUTTERFLY {
    EACH_POINT v[step][r] = in[j + r * BUTTERFLIES];
    transform8(v[step]);
    EACH_POINT array[8 * j + j / 2 + r] = v[step][r];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  EACH_BUTTERFLY {
    EACH_POINT v[step][r] = array[j + j / 16 + r * (BUTTERFLIES + 4)];
    twiddle(v[step], j % 8 * (1.0f / 64));
    transform8(v[step]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_BUTTERFLY EACH_POINT array[j / 8 * (64 + 8) + j % 8 + 8 * r] = v[step][r];
  barrier(CLK_LOCAL_MEM_FENCE);

  EACH_BUTTERFLY {
    EACH_POINT v[step][r] = array[j + r * (BUTTERFLIES + 8)];
    twiddle(v[step], j * (1.0f / POINTS));
    transform8(v[step]);
    EACH_POINT out[j + r * BUTTERFLIES] = v[step][r];
  }
}
