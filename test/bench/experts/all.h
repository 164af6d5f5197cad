/// What an expert would write for each workload. Built with -ffast-math.
#ifndef CUKE_TEST_BENCH_EXPERTS_ALL_H
#define CUKE_TEST_BENCH_EXPERTS_ALL_H

#include "graphs.h"
#include "products.h"
#include "rows.h"
#include "stencils.h"
#include "streams.h"

#endif
