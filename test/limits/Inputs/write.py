"""`write.py SHAPE SIZE` prints a program with one kernel of that size."""

import sys

shape, size = sys.argv[1], int(sys.argv[2])
ROW = "for (int i = 0; i < n; ++i)"
if shape == "statements":  # The loop and the return count too.
    body = f"{ROW} {{\n" + "y[i] = y[i] * 3 + 1;\n" * (size - 2) + "}"
elif shape == "stores":
    body = ROW + "{\n" + "".join(f"y[{k} * n + i] += {k};\n" for k in range(size)) + "}"
elif shape == "sums":
    updates = "".join(f"if (y[i] > {k}) s += 1;\n" for k in range(size))
    body = (
        f"float s = 0; {ROW} {{\n{updates} reinterpret_cast<float *>(y)[n + i] = s; }}"
    )
elif shape == "depth":
    heads = "".join(f"for (int i{k} = 0; i{k} < one; ++i{k})\n" for k in range(1, size))
    body = f"{ROW}\n{heads} y[i] += 2;"
elif shape == "inlined_depth":
    body = f"{ROW} nest<{size - 1}>(y + i, one);"
else:
    assert shape == "inlined_size"
    body = f"{ROW} y[i] = tree<40>(y[i]) * one;\n" * size + "if (n) return 0;"

print(f"""#include <cstdio>
template <int Depth> void nest(unsigned *y, int one) {{
  if constexpr (Depth == 0) ++*y;
  else for (int k = 0; k < one; ++k) nest<Depth - 1>(y, one);
}}
template <int Depth> unsigned tree(unsigned x) {{
  if constexpr (Depth == 0) return x;
  else return tree<Depth - 1>(x) ^ tree<Depth - 1>(x + 1);
}}
[[cuke::kernel]] int kernel(unsigned *y, int n, int one) {{
{body}
return 0;
}}
unsigned data[1 << 16];
int main() {{
  for (unsigned k = 0; k < 1 << 16; ++k) data[k] = k % 61;
  unsigned digest = kernel(data, 99, 1);
  for (const unsigned element : data) digest = digest * 31 + element;
  std::printf("%u\\n", digest);
}}""")
