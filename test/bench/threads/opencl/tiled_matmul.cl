enum { side = 16 };

kernel void tiled_matmul(int rows, int cols, int depth, global const float *a,
                         global const float *b, global float *c) {
  local float a_tile[side][side], b_tile[side][side];
  const int x = get_local_id(0), y = get_local_id(1);
  const int col = get_group_id(0) * side + x, row = get_group_id(1) * side + y;
  float sum = 0;
  for (int first = 0; first < depth; first += side) {
    a_tile[y][x] =
        row < rows && first + x < depth ? a[row * depth + first + x] : 0;
    b_tile[y][x] =
        col < cols && first + y < depth ? b[(first + y) * cols + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < side; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows && col < cols)
    c[row * cols + col] = sum;
}
