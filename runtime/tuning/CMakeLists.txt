target_sources(cuke_rt PRIVATE
  Profile.cpp
  rehearsal/Journal.cpp
  rehearsal/Rehearsal.cpp
  rehearsal/ScratchHeap.cpp
  rehearsal/Understudies.cpp
  tuning/Notation.cpp
  tuning/Search.cpp
  tuning/TuneCpu.cpp
  tuning/TuneLaunch.cpp
  tuning/Tuner.cpp
  verify/Comparison.cpp
  verify/Number.cpp
  verify/Outputs.cpp
  verify/Transcript.cpp
  verify/Verify.cpp
  verify/Watcher.cpp)
