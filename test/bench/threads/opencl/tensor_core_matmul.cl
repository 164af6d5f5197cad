// With no subgroups or matrix types, a warp's 32 items multiply through local
// memory: each widens eight elements of either tile, and keeps eight sums.
enum { side = 16, warps = 4 };

kernel void tensor_core_matmul(int n, global const half *a,
                               global const half *b, global float *c) {
  local float a_tile[warps][side][side], b_tile[warps][side][side];
  const int lane = get_local_id(0), warp = get_local_id(1);
  const int col = get_group_id(0) * side;
  const int row = (get_group_id(1) * warps + warp) * side;
  const int line = lane / 2, start = lane % 2 * 8;
  float8 sums = 0;
  for (int first = 0; first < n; first += side) {
    vstore8(vload_half8(0, a + (row + line) * n + first + start), 0,
            &a_tile[warp][line][start]);
    float of_b[8];
    vstore8(vload_half8(0, b + (col + line) * n + first + start), 0, of_b);
    for (int k = 0; k < 8; ++k)
      b_tile[warp][start + k][line] = of_b[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < side; ++k)
      sums += a_tile[warp][line][k] * vload8(0, &b_tile[warp][k][start]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  vstore8(sums, 0, c + (row + line) * n + col + start);
}
