enum { side = 32, rows_at_once = 8 };

kernel void transpose(int rows, int cols, global const float *in,
                      global float *out) {
  local float tile[side][side + 1];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * side, top = get_group_id(1) * side;
  for (int k = 0; k < side; k += rows_at_once)
    if (top + y + k < rows && left + x < cols)
      tile[y + k][x] = in[(top + y + k) * cols + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < side; k += rows_at_once)
    if (left + y + k < cols && top + x < rows)
      out[(left + y + k) * rows + top + x] = tile[x][y + k];
}
