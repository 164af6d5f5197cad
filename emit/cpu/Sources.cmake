target_sources(cuke_emit PRIVATE
  cpu/EffectsTable.cpp
  cpu/SizeClass.cpp)
