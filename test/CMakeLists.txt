# Each folder here is one CTest test. `BUILD/test/lit PATH...` runs any of the
# lit tests alone. Only the units need to be built, and only on request.
option(CUKE_UNIT_TESTS "Build the unit tests, which need GoogleTest" OFF)

configure_file(lit.in lit @ONLY)

file(GLOB entries RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *)
list(REMOVE_ITEM entries __pycache__ bench Inputs unit)
foreach(entry IN LISTS entries)
  if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${entry}")
    add_test(NAME ${entry} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/lit"
                                   "${CMAKE_CURRENT_SOURCE_DIR}/${entry}")
  endif()
endforeach()

if(CUKE_UNIT_TESTS)
  add_subdirectory(unit)
endif()
