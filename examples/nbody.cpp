// Structs, operators and std::vector: the pull of every body on every other.
//
//   clang++-19 -std=c++20 -O2 -fplugin=libcuke.so nbody.cpp -lcuke_rt
//
// cuke inlines whatever has a body, so the program's own types need no
// attribute and no change of layout.
#include "measure.h"

struct vec3 {
  float x = 0, y = 0, z = 0;

  vec3 operator+(vec3 v) const { return {x + v.x, y + v.y, z + v.z}; }
  vec3 operator-(vec3 v) const { return {x - v.x, y - v.y, z - v.z}; }
  vec3 operator*(float scale) const {
    return {x * scale, y * scale, z * scale};
  }
  float squared_length() const { return x * x + y * y + z * z; }
};

struct body {
  vec3 position;
  float mass;
};

[[cuke::kernel]] void attract(const std::vector<body> &bodies,
                              std::vector<vec3> &accelerations) {
  constexpr float softening = 0.01F;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    vec3 sum;
    for (const body &other : bodies) {
      const vec3 towards = other.position - bodies[i].position;
      const float distance = std::sqrt(towards.squared_length() + softening);
      sum = sum + towards * (other.mass / (distance * distance * distance));
    }
    accelerations[i] = sum;
  }
}

int main() {
  std::vector<body> bodies(2048);
  for (body &each : bodies)
    each = {{next_random(), next_random(), next_random()}, next_random()};
  std::vector<vec3> accelerations(bodies.size());
  print_time([&] { attract(bodies, accelerations); });

  std::vector<float> parts;
  for (const vec3 &each : accelerations)
    parts.insert(parts.end(), {each.x, each.y, each.z});
  print_checksum(parts);
}
