# The target properties CUKE and CUKE_OPTIONS.
cmake_policy(VERSION 3.19...3.25)

# The file of PROGRAM, a target that must be there before TARGET is compiled.
function(_cuke_file_of program target file_variable)
  get_target_property(imported ${program} IMPORTED)
  if(imported)
    get_target_property(file ${program} LOCATION)
  elseif(CMAKE_VERSION VERSION_LESS 3.25)
    message(SEND_ERROR "cuke: to use the target '${program}' needs CMake 3.25")
  else()
    # Ninja compiles without waiting for a library, but waits for a custom target.
    string(MAKE_C_IDENTIFIER "cuke_wait_for_${program}" wait)
    if(NOT TARGET ${wait})
      add_custom_target(${wait})
      add_dependencies(${wait} ${program})
    endif()
    add_dependencies(${target} ${wait})
    set(file "$<TARGET_FILE:${program}>")
  endif()
  set(${file_variable} "${file}" PARENT_SCOPE)
endfunction()

# In load=FILE, a target's name stands for its file, and a relative path starts at
# the source folder. Gives the files too.
function(_cuke_find_extensions target options_variable files_variable)
  get_target_property(folder ${target} SOURCE_DIR)
  set(resolved "")
  set(files "")
  foreach(option IN LISTS ${options_variable})
    if(option MATCHES "^load=(.+)")
      set(extension "${CMAKE_MATCH_1}")
      if(TARGET "${extension}")
        _cuke_file_of(${extension} ${target} extension)
      else()
        get_filename_component(extension "${extension}" ABSOLUTE BASE_DIR "${folder}")
      endif()
      list(APPEND files "${extension}")
      set(option "load=${extension}")
    endif()
    list(APPEND resolved "${option}")
  endforeach()
  set(${options_variable} "${resolved}" PARENT_SCOPE)
  set(${files_variable} "${files}" PARENT_SCOPE)
endfunction()

# ccache hashes the plugin, but not the files that its options name.
function(_cuke_show_to_ccache target files)
  get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  list(APPEND files $ENV{CCACHE_EXTRAFILES})
  list(JOIN files ":" files)
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
               "${CMAKE_COMMAND}" -E env "CCACHE_EXTRAFILES=${files}" ${launcher})
endfunction()

function(_cuke_use_plugin target options)
  _cuke_file_of(cuke::plugin ${target} plugin)
  list(TRANSFORM options PREPEND "-fplugin-arg-cuke-")
  foreach(flag "-fplugin=${plugin}" ${options})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flag}>")
  endforeach()
endfunction()

# As the compiler's launcher, cuke-rewrite sees each source's exact flags. A
# launcher that is there already, such as ccache, gets the rewritten file.
function(_cuke_use_rewriter target options)
  _cuke_file_of(cuke::rewrite ${target} rewriter)
  get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  list(TRANSFORM options PREPEND "--")
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
               "${rewriter}" ${options} --launch -- ${launcher})
  # Make rebuilds for a new flag, but not for a new launcher.
  string(MD5 digest "${options}")
  target_compile_definitions(${target} PRIVATE
                             "$<$<COMPILE_LANGUAGE:CXX>:__CUKE_OPTIONS_${digest}>")
endfunction()

# Named on the command line, the toolkit is the same in every shell that builds,
# and ccache and Make see when it changes.
function(_cuke_name_toolkit options_variable)
  get_target_property(installed cuke::rewrite IMPORTED)
  if(NOT installed)
    return()
  endif()
  get_target_property(rewriter cuke::rewrite LOCATION)
  execute_process(COMMAND "${rewriter}" --print-cuda-path OUTPUT_VARIABLE toolkit
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(toolkit AND NOT "${${options_variable}}" MATCHES "(^|;)cuda-path=")
    set(${options_variable} "cuda-path=${toolkit}" ${${options_variable}} PARENT_SCOPE)
  endif()
endfunction()

function(_cuke_apply_to_target target directory)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "INTERFACE_LIBRARY|UTILITY")
    message(SEND_ERROR "cuke: the target '${target}' compiles nothing; "
                       "set CUKE on the targets that use it")
    return()
  endif()

  get_property(options TARGET ${target} PROPERTY CUKE_OPTIONS)
  _cuke_name_toolkit(options)
  _cuke_find_extensions(${target} options extensions)
  get_directory_property(compiler DIRECTORY "${directory}" DEFINITION CMAKE_CXX_COMPILER_ID)
  get_directory_property(version DIRECTORY "${directory}" DEFINITION CMAKE_CXX_COMPILER_VERSION)
  get_target_property(wanted cuke::plugin CUKE_CLANG_VERSION)
  if(compiler STREQUAL "Clang" AND version MATCHES "^${wanted}\\.")
    _cuke_use_plugin(${target} "${options}")
    if(extensions)
      _cuke_show_to_ccache(${target} "${extensions}")
    endif()
  else()
    _cuke_use_rewriter(${target} "${options}")
  endif()

  # Not target_link_libraries, whose two signatures cannot be mixed.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES cuke::runtime)
  if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY
                 INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:cuke::runtime>")
  endif()
endfunction()

function(_cuke_apply_to_directory directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(enabled ${target} CUKE)
    if(enabled)
      _cuke_apply_to_target(${target} "${directory}")
    endif()
  endforeach()
  get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _cuke_apply_to_directory("${subdirectory}")
  endforeach()
endfunction()
