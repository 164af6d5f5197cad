/// `cuke::soa_tensor`: structs, stored as one tensor for each field.
#ifndef CUKE_TENSOR_SOA_H
#define CUKE_TENSOR_SOA_H

#include "map.h"

namespace cuke_detail {

/// Specialized by CUKE_SOA.
template <class T> struct fields {
  static_assert(sizeof(T) == 0, "cuke: name the struct's fields with CUKE_SOA");
};

/// An element, whose fields are references.
template <class T, template <class> class Reference>
struct soa_reference : fields<T>::template as<Reference> {
  operator T() const {
    return fields<T>::template convert<T>(*this, [](auto x) { return x; });
  }
  const soa_reference &operator=(const T &value) const {
    fields<T>::pair_up(*this, value, [](auto &to, auto from) { to = from; });
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies first.
  const soa_reference &operator=(const soa_reference &other) const {
    return *this = T(other);
  }
};
template <class T> using mutable_reference = T &;
template <class T> using const_reference = const T &;

template <class T, int Rank> struct soa_reader {
  template <class Field> using column = strided<const Field, Rank>;
  using columns = typename fields<T>::template as<column>;

  static constexpr int rank = Rank;
  shape<Rank> extents;
  columns each;

  T at(const point<Rank> &index) const {
    return fields<T>::template convert<T>(
        each, [&](const auto &one) { return one.at(index); });
  }
};

} // namespace cuke_detail

namespace cuke {

/// Takes the place of `tensor<T, Rank>` in operators and in `a(i).field`.
template <class T, int Rank> class soa_tensor : public cuke_detail::array_base {
  using fields = cuke_detail::fields<T>;
  template <class Field> using column = tensor<Field, Rank>;
  using columns = typename fields::template as<column>;

public:
  using value_type = T;
  static constexpr int rank = Rank;

  soa_tensor() = default;
  explicit soa_tensor(const cuke::shape<Rank> &extents, const T &value = T())
      : columns_(fields::template convert<columns>(
            value, [&](auto x) { return cuke::full(extents, x); })) {}
  template <std::integral... Extent>
    requires(sizeof...(Extent) == Rank)
  explicit soa_tensor(Extent... extent)
      : soa_tensor(cuke::shape<Rank>(extent...)) {}
  template <cuke_detail::array A>
    requires(std::same_as<typename A::value_type, T> && A::rank == Rank)
  soa_tensor(const A &a) : columns_(unset(a.shape())) {
    const auto from = cuke_detail::read(a);
    cuke_detail::for_each(from.extents, [&](const point<Rank> &at) {
      fields::pair_up(columns_, T(from.at(at)), [&](auto &to, auto x) {
        cuke_detail::access::open(to).at(at) = x;
      });
    });
  }

  cuke::shape<Rank> shape() const { return fields::first(columns_).shape(); }
  index_t extent(int axis) const { return shape()[axis]; }
  index_t size() const { return shape().size(); }
  bool empty() const { return size() == 0; }

  /// A struct with the fields of `T` as references, which converts to and from
  /// `T`. Not checked.
  template <std::integral... Index> auto operator()(Index... index) {
    return refer<cuke_detail::mutable_reference>(columns_, index...);
  }
  template <std::integral... Index> auto operator()(Index... index) const {
    return refer<cuke_detail::const_reference>(columns_, index...);
  }

  /// A struct with a tensor for each field of `T`.
  const columns &by_field() const { return columns_; }

  void release_references() const {
    fields::pair_up(columns_, columns_,
                    [](auto &one, auto &) { one.release_references(); });
  }

private:
  friend cuke_detail::access;

  static columns unset(const cuke::shape<Rank> &extents) {
    return fields::template convert<columns>(T(), [&]<class Field>(Field) {
      return cuke_detail::access::make<column<Field>>(extents);
    });
  }
  template <template <class> class Reference, class Columns, class... Index>
  static cuke_detail::soa_reference<T, Reference> refer(Columns &each,
                                                        Index... index) {
    return {fields::template convert<typename fields::template as<Reference>>(
        each, [&](auto &one) -> auto & { return one(index...); })};
  }
  cuke_detail::soa_reader<T, Rank> open() const {
    using reader = cuke_detail::soa_reader<T, Rank>;
    return {shape(), fields::template convert<typename reader::columns>(
                         columns_, [](const auto &one) {
                           return cuke_detail::read(one);
                         })};
  }

  columns columns_;
};

} // namespace cuke

// Applies a macro to each of up to 64 fields.
#define CUKE_DETAIL_SCAN4(...)                                                 \
  CUKE_DETAIL_SCAN1(                                                           \
      CUKE_DETAIL_SCAN1(CUKE_DETAIL_SCAN1(CUKE_DETAIL_SCAN1(__VA_ARGS__))))
#define CUKE_DETAIL_SCAN16(...)                                                \
  CUKE_DETAIL_SCAN4(                                                           \
      CUKE_DETAIL_SCAN4(CUKE_DETAIL_SCAN4(CUKE_DETAIL_SCAN4(__VA_ARGS__))))
#define CUKE_DETAIL_SCAN64(...)                                                \
  CUKE_DETAIL_SCAN16(                                                          \
      CUKE_DETAIL_SCAN16(CUKE_DETAIL_SCAN16(CUKE_DETAIL_SCAN16(__VA_ARGS__))))
#define CUKE_DETAIL_SCAN1(...) __VA_ARGS__
#define CUKE_DETAIL_LATER ()
#define CUKE_DETAIL_AGAIN() CUKE_DETAIL_STEP
#define CUKE_DETAIL_STEP(macro, field, ...)                                    \
  macro(field)                                                                 \
      __VA_OPT__(CUKE_DETAIL_AGAIN CUKE_DETAIL_LATER(macro, __VA_ARGS__))
#define CUKE_DETAIL_EACH(macro, ...)                                           \
  CUKE_DETAIL_SCAN64(CUKE_DETAIL_STEP(macro, __VA_ARGS__))

#define CUKE_DETAIL_DECLARE(field) CukeSlot<decltype(cuke_whole::field)> field;
#define CUKE_DETAIL_CONVERT(field) .field = change(from.field),
#define CUKE_DETAIL_PAIR(field) visit(a.field, b.field);
#define CUKE_DETAIL_FIRST(field, ...) field

/// Names all the fields of a struct, in order. Use it outside any namespace.
#define CUKE_SOA(type, ...)                                                    \
  template <> struct cuke_detail::fields<type> {                               \
    using cuke_whole = type;                                                   \
    template <template <class> class CukeSlot> struct as {                     \
      CUKE_DETAIL_EACH(CUKE_DETAIL_DECLARE, __VA_ARGS__)                       \
    };                                                                         \
    template <class To> static To convert(auto &&from, const auto &change) {   \
      return {CUKE_DETAIL_EACH(CUKE_DETAIL_CONVERT, __VA_ARGS__)};             \
    }                                                                          \
    static void pair_up(auto &&a, auto &&b, const auto &visit) {               \
      CUKE_DETAIL_EACH(CUKE_DETAIL_PAIR, __VA_ARGS__)                          \
    }                                                                          \
    static auto &first(auto &each) {                                           \
      return each.CUKE_DETAIL_FIRST(__VA_ARGS__, );                            \
    }                                                                          \
    static void every_field_must_be_named(const cuke_whole &cuke_value) {      \
      [[maybe_unused]] const auto &[__VA_ARGS__] = cuke_value;                 \
    }                                                                          \
  }

#endif
