enum { threads = 256, tile_size = 2 * threads };

// OpenCL 1.2 has no pointer that suits both local and global memory.
void order_local_pair(local int *keys, uint pair, uint gap, bool rising) {
  const uint low = 2 * pair - (pair & (gap - 1));
  const int a = keys[low], b = keys[low + gap];
  if ((a > b) == rising) {
    keys[low] = b;
    keys[low + gap] = a;
  }
}

void order_global_pair(global int *keys, uint pair, uint gap, bool rising) {
  const uint low = 2 * pair - (pair & (gap - 1));
  const int a = keys[low], b = keys[low + gap];
  if ((a > b) == rising) {
    keys[low] = b;
    keys[low + gap] = a;
  }
}

void merge_tile(local int *tile, uint run, uint gap) {
  const uint pair = get_group_id(0) * threads + get_local_id(0);
  for (; gap > 0; gap /= 2) {
    order_local_pair(tile, get_local_id(0), gap, (pair & run / 2) == 0);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void sort_tiles(global const int *in, global int *out) {
  local int tile[tile_size];
  const uint me = get_local_id(0), i = get_group_id(0) * tile_size + me;
  tile[me] = in[i];
  tile[me + threads] = in[i + threads];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint run = 2; run <= tile_size; run *= 2)
    merge_tile(tile, run, run / 2);
  out[i] = tile[me];
  out[i + threads] = tile[me + threads];
}

kernel void wide_step(global int *out, uint run, uint gap) {
  const uint pair = get_group_id(0) * threads + get_local_id(0);
  order_global_pair(out, pair, gap, (pair & run / 2) == 0);
}

kernel void merge_tiles(global int *out, uint run) {
  local int tile[tile_size];
  const uint me = get_local_id(0), i = get_group_id(0) * tile_size + me;
  tile[me] = out[i];
  tile[me + threads] = out[i + threads];
  barrier(CLK_LOCAL_MEM_FENCE);
  merge_tile(tile, run, threads);
  out[i] = tile[me];
  out[i + threads] = tile[me + threads];
}
