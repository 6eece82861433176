# Compiles HLSL as part of a CMake build. docs/build-systems.md describes the functions.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

find_program(HLSLC_EXECUTABLE hlslc DOC "The hlslc command" REQUIRED)

# hlslc_add_manifest(<target> [MANIFEST <file>] [OUTPUT <folder>] [HEADER <name>] [SOURCE <name>]
#                    [CONFIG <name>] [DEFINES <name[=value]>...] [FLAGS <flag>...])
#
# Runs `hlslc build`, which decides for itself what is out of date. Whatever links to <target> is built after the
# shaders, and can include the generated header.
function(hlslc_add_manifest target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST;OUTPUT;HEADER;SOURCE;CONFIG" "DEFINES;FLAGS")
  _hlslc_begin(hlslc_add_manifest)
  if(NOT arg_MANIFEST)
    set(arg_MANIFEST hlslc.toml)
  endif()
  cmake_path(ABSOLUTE_PATH arg_MANIFEST)
  set(flags "--config-if-present=$<CONFIG>")
  if(arg_CONFIG)
    set(flags "--config=${arg_CONFIG}")
  endif()
  set(generated)
  if(arg_HEADER)
    list(APPEND flags --header "${arg_HEADER}")
    list(APPEND generated "${arg_OUTPUT}/${arg_HEADER}")
  endif()
  if(arg_SOURCE)
    list(APPEND flags --source "${arg_SOURCE}")
    list(APPEND generated "${arg_OUTPUT}/${arg_SOURCE}")
  endif()
  foreach(define IN LISTS arg_DEFINES)
    list(APPEND flags -D "${define}")
  endforeach()
  add_custom_target(${target}_build ALL
    COMMAND "${HLSLC_EXECUTABLE}" build "${arg_MANIFEST}" --output "${arg_OUTPUT}" ${flags} -- ${arg_FLAGS}
    BYPRODUCTS ${generated}
    COMMENT "Building the shaders of ${target}"
    VERBATIM)
  _hlslc_finish()
endfunction()

# hlslc_add_shaders(<target> SOURCES <file>... PROFILE <profile> [ENTRY <name>] [DXIL] [DEFINES <name[=value]>...]
#                   [INCLUDE_DIRECTORIES <folder>...] [FLAGS <flag>...] [OUTPUT <folder>] [HEADER <name>]
#                   [SOURCE <name>])
#
# Adds a command for each source, and leaves it to the generator to know which must run.
function(hlslc_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DXIL" "PROFILE;ENTRY;OUTPUT;HEADER;SOURCE"
                        "SOURCES;DEFINES;INCLUDE_DIRECTORIES;FLAGS")
  _hlslc_begin(hlslc_add_shaders)
  if(NOT arg_SOURCES OR NOT arg_PROFILE)
    message(FATAL_ERROR "hlslc_add_shaders needs SOURCES and a PROFILE")
  endif()
  set(flags -T ${arg_PROFILE} ${arg_FLAGS})
  set(extension dxil)
  if(NOT arg_DXIL)
    list(APPEND flags -spirv)
    set(extension spv)
  endif()
  if(arg_ENTRY)
    list(APPEND flags -E ${arg_ENTRY})
  endif()
  foreach(define IN LISTS arg_DEFINES)
    list(APPEND flags -D "${define}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags -I "${folder}")
  endforeach()

  file(MAKE_DIRECTORY "${arg_OUTPUT}")
  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    string(REGEX REPLACE "\\.hlsl$" "" name "${name}")
    set(output "${arg_OUTPUT}/${name}.${extension}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "Two sources of ${target} would be written to ${output}")
    endif()
    add_custom_command(OUTPUT "${output}" "${output}.json"
      COMMAND "${HLSLC_EXECUTABLE}" ${flags} "${source}" -Fo "${output}" --reflect "${output}.json" -MF "${output}.d"
      DEPENDS "${source}" "${HLSLC_EXECUTABLE}"
      DEPFILE "${output}.d"
      COMMENT "Compiling ${name}.${extension}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()
  if(arg_SOURCE)
    # The header is written only if it changes, so it cannot be what says that the command has run.
    add_custom_command(OUTPUT "${arg_OUTPUT}/${arg_SOURCE}"
      BYPRODUCTS "${arg_OUTPUT}/${arg_HEADER}"
      COMMAND "${HLSLC_EXECUTABLE}" generate --header "${arg_OUTPUT}/${arg_HEADER}"
              --source "${arg_OUTPUT}/${arg_SOURCE}" ${outputs}
      DEPENDS ${outputs}
      VERBATIM)
    list(APPEND outputs "${arg_OUTPUT}/${arg_SOURCE}")
  elseif(arg_HEADER)
    add_custom_command(OUTPUT "${arg_OUTPUT}/${arg_HEADER}"
      COMMAND "${HLSLC_EXECUTABLE}" generate --header "${arg_OUTPUT}/${arg_HEADER}" ${outputs}
      DEPENDS ${outputs}
      VERBATIM)
    list(APPEND outputs "${arg_OUTPUT}/${arg_HEADER}")
  endif()
  add_custom_target(${target}_build ALL DEPENDS ${outputs})
  _hlslc_finish()
endfunction()

macro(_hlslc_begin caller)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${caller} does not know: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${target}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endmacro()

macro(_hlslc_finish)
  if(arg_SOURCE)
    add_library(${target} STATIC "${arg_OUTPUT}/${arg_SOURCE}")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  else()
    add_library(${target} INTERFACE)
  endif()
  target_include_directories(${target} INTERFACE "${arg_OUTPUT}")
  add_dependencies(${target} ${target}_build)
endmacro()
