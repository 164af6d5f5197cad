# It opens NVRTC when it runs, so cuke builds without the CUDA toolkit.
find_package(Threads REQUIRED)
add_executable(cuke-nvrtc CukeNvrtc.cpp Nvrtc.cpp)
target_link_libraries(cuke-nvrtc PRIVATE cuke_options LLVMSupport Threads::Threads
                                         ${CMAKE_DL_LIBS})
