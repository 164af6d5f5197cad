// The streaming workloads as one would write them in OpenCL. The host builds
// each twice: with an element for each work-item, and with a vector.
#if LANES == 1
typedef float floats;
#else
typedef float16 floats;
#endif

kernel void saxpy(uint n, float a, global const floats *x, global floats *y) {
  const uint i = get_global_id(0);
  if (i < n)
    y[i] = a * x[i] + y[i];
}

kernel void elementwise_chain(uint n, global const floats *a, global const floats *b,
                              global const floats *c, global floats *out) {
  const uint i = get_global_id(0);
  if (i >= n)
    return;
  const floats affine = a[i] * b[i] + c[i];
  out[i] = max(affine, 0.0f) / sqrt(a[i] * a[i] + b[i] * b[i] + 1.0f) - 0.5f * affine;
}

static floats normal_cdf(floats x) { return 0.5f * erfc(-x * M_SQRT1_2_F); }

kernel void black_scholes(uint n, global const floats *spot, global const floats *strike,
                          global const floats *years, float rate, float volatility,
                          global floats *call, global floats *put) {
  const uint i = get_global_id(0);
  if (i >= n)
    return;
  const floats spread = volatility * sqrt(years[i]);
  const floats d1 = (log(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
  const floats discounted = strike[i] * exp(-rate * years[i]);
  const floats price = spot[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  call[i] = price;
  put[i] = price - spot[i] + discounted;
}

// Each work-item sums a run, which suits a CPU; the host adds the parts.
kernel void inner_product(uint n, global const double *x, global const double *y, global double *parts) {
  const uint run = (n + get_global_size(0) - 1) / get_global_size(0);
  const uint end = min(n, run * (uint)(get_global_id(0) + 1));
  uint i = run * get_global_id(0);
  double sum = 0;
#if LANES > 1
  double16 sums = 0;
  for (; i + 16 <= end; i += 16)
    sums += vload16(0, x + i) * vload16(0, y + i);
  const double4 few = sums.lo.lo + sums.lo.hi + sums.hi.lo + sums.hi.hi;
  sum = few.x + few.y + few.z + few.w;
#endif
  for (; i < end; ++i)
    sum += x[i] * y[i];
  parts[get_global_id(0)] = sum;
}
