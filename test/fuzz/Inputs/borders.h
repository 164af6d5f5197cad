// The kernels of borders.py take the inputs of those of loops.py.
#include "loops.h"
