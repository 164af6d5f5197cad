find_path(ISL_INCLUDE_DIR isl/set.h REQUIRED)
find_library(ISL_LIBRARY isl REQUIRED)

add_library(cuke_passes STATIC
  Pipeline.cpp
  Report.cpp
  analysis/Alias.cpp
  analysis/Atoms.cpp
  analysis/Bounds.cpp
  analysis/Conflicts.cpp
  analysis/Domain.cpp
  analysis/Effects.cpp
  analysis/IndexForms.cpp
  analysis/Interval.cpp
  analysis/Liveness.cpp
  analysis/Polynomial.cpp
  analysis/Reachability.cpp
  analysis/Subscripts.cpp
  cpu/Cost.cpp
  cpu/NarrowIntegers.cpp
  cpu/Parallelize.cpp
  cpu/PrefetchRows.cpp
  cpu/VectorLoop.cpp
  cpu/VectorPlan.cpp
  cpu/Vectorize.cpp
  cpu/Widen.cpp
  cpu/WidenAccess.cpp
  gpu/Box.cpp
  gpu/Footprints.cpp
  gpu/Forecast.cpp
  gpu/GridPlan.cpp
  gpu/IndexArrays.cpp
  gpu/Inspectors.cpp
  gpu/Interleave.cpp
  gpu/MapThreads.cpp
  gpu/Offload.cpp
  gpu/OffloadStores.cpp
  gpu/Placement.cpp
  gpu/Teamwork.cpp
  raise/CheckedReads.cpp
  raise/Explain.cpp
  raise/Guard.cpp
  raise/Indices.cpp
  raise/Influence.cpp
  raise/KeepInRegisters.cpp
  raise/Materialize.cpp
  raise/Nest.cpp
  raise/RaiseLoops.cpp
  raise/Reductions.cpp
  raise/Runs.cpp
  raise/Selection.cpp
  raise/Updates.cpp
  simplify/CarrySearches.cpp
  simplify/CountLoops.cpp
  simplify/Fold.cpp
  simplify/FoldAccess.cpp
  simplify/FoldControl.cpp
  simplify/FoldValue.cpp
  simplify/HoistInvariants.cpp
  simplify/Induction.cpp
  simplify/PromoteLocals.cpp
  simplify/RemoveDeadCode.cpp
  simplify/ReuseValues.cpp
  simplify/Simplify.cpp
  simplify/TripCount.cpp
  simplify/UnrollShortLoops.cpp)
target_include_directories(cuke_passes SYSTEM PRIVATE "${ISL_INCLUDE_DIR}")
target_link_libraries(cuke_passes PUBLIC cuke_ir PRIVATE "${ISL_LIBRARY}")
