enum { threads = 256 };

int scan_block(local int *sums, int value) {
  const uint me = get_local_id(0);
  sums[me] = value;
  for (uint reach = 1; reach < threads; reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me >= reach)
      value += sums[me - reach];
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] = value;
  }
  return value;
}

kernel void scan_blocks(uint n, global const int *x, global int *y,
                        global int *totals) {
  local int sums[threads];
  const uint i = get_group_id(0) * threads + get_local_id(0);
  const int sum = scan_block(sums, i < n ? x[i] : 0);
  if (i < n)
    y[i] = sum;
  if (get_local_id(0) == threads - 1)
    totals[get_group_id(0)] = sum;
}

kernel void scan_totals(uint blocks, global int *totals) {
  local int sums[threads];
  int carry = 0;
  for (uint first = 0; first < blocks; first += threads) {
    const uint i = first + get_local_id(0);
    const int own = i < blocks ? totals[i] : 0;
    const int sum = scan_block(sums, own);
    if (i < blocks)
      totals[i] = carry + sum - own;
    barrier(CLK_LOCAL_MEM_FENCE);
    carry += sums[threads - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void add_totals(uint n, global const int *totals, global int *y) {
  const uint i = get_group_id(0) * threads + get_local_id(0);
  if (i < n)
    y[i] += totals[get_group_id(0)];
}
