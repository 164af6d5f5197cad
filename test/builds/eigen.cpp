// Eigen's matrices as arguments.
// REQUIRES: eigen
// RUN: FLAGS="-isystem /usr/include/eigen3"
// RUN: %cxx -O1 $FLAGS %s -o %t.plain && %t.plain > %t.want
// RUN: %cuke_cxx -O1 $FLAGS %s -o %t
// RUN: env CUKE_TRACE=1 %t 2> %t.trace | diff %t.want -
// RUN: FileCheck %s < %t.trace
// RUN: %cuke_cxx -O1 -DNDEBUG $FLAGS %s -o %t
// RUN: env CUKE_TRACE=1 %t 2> %t.trace | diff %t.want -
// RUN: FileCheck %s < %t.trace
#include <Eigen/Core>
#include <cstdio>

// CHECK: cuke: multiply device=cpu launches={{[1-9]}}
[[cuke::kernel]] void multiply(const Eigen::MatrixXf &a,
                               const Eigen::MatrixXf &b, Eigen::MatrixXf &c) {
  for (Eigen::Index j = 0; j < c.cols(); ++j)
    for (Eigen::Index i = 0; i < c.rows(); ++i) {
      float sum = 0;
      for (Eigen::Index k = 0; k < a.cols(); ++k)
        sum += a(i, k) * b(k, j);
      c(i, j) = sum;
    }
}

// CHECK-NEXT: cuke: scale device=cpu launches=1
[[cuke::kernel]] void scale(Eigen::Ref<Eigen::MatrixXf> block,
                            const Eigen::VectorXf &factors) {
  for (Eigen::Index j = 0; j < block.cols(); ++j)
    for (Eigen::Index i = 0; i < block.rows(); ++i)
      block(i, j) *= factors[i];
}

int main() {
  const auto number = [](Eigen::Index i, Eigen::Index j) {
    return static_cast<float>((3 * i + j) % 7);
  };
  const Eigen::MatrixXf a = Eigen::MatrixXf::NullaryExpr(67, 31, number);
  const Eigen::MatrixXf b = Eigen::MatrixXf::NullaryExpr(31, 45, number);
  Eigen::MatrixXf c(67, 45);
  multiply(a, b, c);
  scale(c.block(2, 3, 50, 40), a.col(1));
  for (Eigen::Index at = 0; at < c.size(); ++at)
    std::printf("%g\n", c(at));
}
