// The score functions of the examples, under cuke. See driver.h.
#include "../../../examples/scores.h"
#include "driver.h"

// For a batch in which triple b has the matrix b, and so needs no inspector.
[[cuke::kernel]] matrix trans_r_in_order(const matrix &entity,
                                         const matrix &relation,
                                         const cube &projection, const ids &h,
                                         const ids &r, const ids &t) {
  return cuke::einsum<"bi,bij->bj">(entity[h] - entity[t], projection) +
         relation[r];
}

int main(int argc, char **argv) {
  const driver bench(argc, argv);
  bench.offer("trans_e", trans_e);
  bench.offer("trans_h", trans_h);
  bench.offer("trans_r", trans_r);
  bench.offer("trans_f", trans_f);
  bench.offer("rescal", rescal);
  bench.offer("trans_r_in_order", trans_r_in_order);
}
