// The same programs in Eigen's Tensor module, on its thread pool. They map the
// driver's tensors, and write into results that are allocated once.
#define EIGEN_USE_THREADS
#include "driver.h"
#include <sched.h>
#include <unsupported/Eigen/CXX11/Tensor>

using Eigen::Index;
template <int Rank, class T = float>
using dense = Eigen::Tensor<T, Rank, Eigen::RowMajor>;
template <Index... Axis>
using axes = Eigen::IndexList<Eigen::type2index<Axis>...>;
using pair = Eigen::array<Index, 2>;
using triple = Eigen::array<Index, 3>;
using summed = Eigen::array<Eigen::IndexPair<Index>, 1>;

const Eigen::ThreadPoolDevice &pool() {
  static const int cores = [] {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    return CPU_COUNT(&allowed);
  }();
  static Eigen::ThreadPool threads(cores);
  static const Eigen::ThreadPoolDevice device(&threads, cores);
  return device;
}

template <class T, int Rank> auto mapped(cuke::view<T, Rank> a) {
  Eigen::array<Index, Rank> extents;
  std::copy_n(a.shape().at, Rank, extents.begin());
  using plain = dense<Rank, std::remove_const_t<T>>;
  return Eigen::TensorMap<
      std::conditional_t<std::is_const_v<T>, const plain, plain>,
      Eigen::Aligned>(a.data(), extents);
}
template <class Tensor> auto mapped(Tensor &a) { return mapped(cuke::view(a)); }

// The fixed ones let Eigen pick its fast broadcasts.
auto along_rows(const auto &each_row, Index rows, Index columns) {
  Eigen::IndexList<Index, Eigen::type2index<1>> column;
  Eigen::IndexList<Eigen::type2index<1>, Index> times;
  column.set(0, rows);
  times.set(1, columns);
  return each_row.reshape(column).broadcast(times);
}
auto down_columns(const auto &each_column, Index rows, Index columns) {
  Eigen::IndexList<Eigen::type2index<1>, Index> row;
  Eigen::IndexList<Index, Eigen::type2index<1>> times;
  row.set(1, columns);
  times.set(0, rows);
  return each_column.reshape(row).broadcast(times);
}

auto chain(const vector &as, const vector &bs, const vector &cs) {
  static vector out(as.shape());
  const auto a = mapped(as), b = mapped(bs), c = mapped(cs);
  const auto affine = a * b + c;
  mapped(out).device(pool()) =
      affine.cwiseMax(0.0F) / (a * a + b * b + 1.0F).sqrt() - 0.5F * affine;
  return cuke::view(out);
}

void softmax_into(auto y, const auto &x) {
  const Index rows = x.dimension(0), columns = x.dimension(1);
  dense<1> each(rows);
  each.device(pool()) = x.maximum(axes<1>());
  y.device(pool()) = (x - along_rows(each, rows, columns)).exp();
  each.device(pool()) = y.sum(axes<1>()).inverse();
  y.device(pool()) = y * along_rows(each, rows, columns);
}

auto softmax(const matrix &x) {
  static matrix out(x.shape());
  softmax_into(mapped(out), mapped(x));
  return cuke::view(out);
}

auto layer_norm(const matrix &in, const vector &gamma, const vector &beta) {
  static matrix out(in.shape());
  const Index rows = in.extent(0), columns = in.extent(1);
  const auto x = mapped(in);
  auto y = mapped(out);
  dense<1> each(rows);
  each.device(pool()) = x.mean(axes<1>());
  y.device(pool()) = x - along_rows(each, rows, columns);
  each.device(pool()) = (y.square().mean(axes<1>()) + 1e-5F).rsqrt();
  y.device(pool()) = y * along_rows(each, rows, columns) *
                         down_columns(mapped(gamma), rows, columns) +
                     down_columns(mapped(beta), rows, columns);
  return cuke::view(out);
}

auto perceptron(const matrix &x, const matrix &w1, const vector &b1,
                const matrix &w2, const vector &b2) {
  const Index rows = x.extent(0);
  static matrix out(rows, b2.size());
  static dense<2> hidden(rows, b1.size());
  auto y = mapped(out);
  hidden.device(pool()) = mapped(x).contract(mapped(w1), summed{{{1, 0}}});
  hidden.device(pool()) =
      (hidden + down_columns(mapped(b1), rows, b1.size())).cwiseMax(0.0F);
  y.device(pool()) = hidden.contract(mapped(w2), summed{{{1, 0}}});
  y.device(pool()) = y + down_columns(mapped(b2), rows, b2.size());
  return cuke::view(out);
}

auto nearest(const matrix &points, const matrix &centres) {
  const Index n = points.extent(0), k = centres.extent(0), d = points.extent(1);
  static cuke::tensor<Index, 1> out(n);
  static dense<2> distances(n, k);
  distances.device(pool()) =
      (mapped(points).reshape(triple{n, 1, d}).broadcast(triple{1, k, 1}) -
       mapped(centres).reshape(triple{1, k, d}).broadcast(triple{n, 1, 1}))
          .square()
          .sum(axes<2>());
  mapped(out).device(pool()) = distances.argmin(1);
  return cuke::view(out);
}

auto stencil(const matrix &start) {
  const pair size = {start.extent(0), start.extent(1)};
  static matrix now(size[0] + 2, size[1] + 2), next = now;
  const auto part = [&](auto &grid, Index i, Index j) {
    return grid.slice(pair{i, j}, size);
  };
  auto first = mapped(now);
  part(first, 1, 1).device(pool()) = mapped(start);
  for (int step = 0; step < stencil_steps; ++step, swap(now, next)) {
    auto u = mapped(now), to = mapped(next);
    part(to, 1, 1).device(pool()) =
        0.25F * (part(u, 0, 1) + part(u, 2, 1) + part(u, 1, 0) + part(u, 1, 2));
  }
  return now(cuke::slice(1, -1), cuke::slice(1, -1));
}

// Eigen has no filter.
vector filter_sum(const vector &in) {
  const auto x = mapped(in);
  dense<0> total;
  total.device(pool()) = (x > 0.25F).select(x, x.constant(0)).sum();
  return {total()};
}

auto attention(const cube &q, const cube &k, const cube &v) {
  static cube out(q.shape());
  static matrix scores(q.extent(1), k.extent(1));
  auto s = mapped(scores);
  for (Index head = 0; head < q.extent(0); ++head) {
    s.device(pool()) = (mapped(q[head]) / std::sqrt(float(q.extent(2))))
                           .contract(mapped(k[head]), summed{{{1, 1}}});
    softmax_into(s, s);
    mapped(out[head]).device(pool()) =
        s.contract(mapped(v[head]), summed{{{1, 0}}});
  }
  return cuke::view(out);
}

int main(int argc, char **argv) {
  const driver bench(argc, argv);
  bench.offer("chain", chain);
  bench.offer("softmax", softmax);
  bench.offer("layer_norm", layer_norm);
  bench.offer("perceptron", perceptron);
  bench.offer("nearest", nearest);
  bench.offer("stencil", stencil);
  bench.offer("filter_sum", filter_sum);
  bench.offer("attention", attention);
}
