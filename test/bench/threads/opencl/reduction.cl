enum { threads = 256 };

kernel void reduction(uint n, global const int *x, global int *sum) {
  local int parts[threads];
  const uint me = get_local_id(0), i = get_group_id(0) * 2 * threads + me;
  parts[me] = (i < n ? x[i] : 0) + (i + threads < n ? x[i + threads] : 0);
  for (uint active = threads / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active)
      parts[me] += parts[me + active];
  }
  if (me == 0)
    atomic_add(sum, parts[0]);
}
