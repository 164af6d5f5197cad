enum { threads = 256 };
constant float softening = 0.01F;

kernel void nbody(uint n, global const float4 *bodies,
                  global float4 *accelerations) {
  local float4 tile[threads];
  const uint me = get_local_id(0), i = get_group_id(0) * threads + me;
  const float4 own = i < n ? bodies[i] : (float4)0;
  float ax = 0, ay = 0, az = 0;
  for (uint first = 0; first < n; first += threads) {
    tile[me] = first + me < n ? bodies[first + me] : (float4)0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < threads; ++k) {
      const float4 other = tile[k];
      const float dx = other.x - own.x, dy = other.y - own.y,
                  dz = other.z - own.z;
      const float squared = dx * dx + dy * dy + dz * dz + softening;
      const float pull = other.w / (squared * sqrt(squared));
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n)
    accelerations[i] = (float4)(ax, ay, az, 0);
}
