// The kernels of idioms.py take the inputs of those of loops.py.
#include "loops.h"
