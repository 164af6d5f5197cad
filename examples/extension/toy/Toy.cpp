#include "Toy.h"
#include "emit/Extension.h"

CUKE_EXTENSION(Known) {
  Known.add(cuke::passes::PassInfo{"multiply-by-reciprocals",
                                   toy::multiplyByReciprocals});
  Known.add(toy::OpenMP);
}
