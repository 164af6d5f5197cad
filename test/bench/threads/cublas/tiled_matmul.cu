// The call has the same arguments as that of the matmul workload.
#include "cublas/matmul.cu"
