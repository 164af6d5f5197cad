enum { bins = 256, bytes_per_block = 32 * bins };

kernel void histogram(uint n, global const uchar *bytes, global uint *counts) {
  local uint own[bins];
  const uint me = get_local_id(0), stride = get_num_groups(0) * bins;
  own[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_group_id(0) * bins + me; i < n; i += stride)
    atomic_inc(&own[bytes[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[me], own[me]);
}
