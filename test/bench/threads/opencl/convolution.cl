enum { side = 16, radius = 2 };
enum { taps = 2 * radius + 1, with_halo = side + 2 * radius };

kernel void convolution(int height, int width, global const float *weights,
                        global const float *in, global float *out) {
  local float tile[with_halo][with_halo];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * side, top = get_group_id(1) * side;
  for (int i = y; i < with_halo; i += side)
    for (int j = x; j < with_halo; j += side) {
      const int row = top + i - radius, col = left + j - radius;
      const bool inside = row >= 0 && row < height && col >= 0 && col < width;
      tile[i][j] = inside ? in[row * width + col] : 0;
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (top + y >= height || left + x >= width)
    return;
  float sum = 0;
  for (int i = 0; i < taps; ++i)
    for (int j = 0; j < taps; ++j)
      sum += weights[i * taps + j] * tile[y + i][x + j];
  out[(top + y) * width + left + x] = sum;
}
