cmake_minimum_required(VERSION 4.4)

set(minimum_version_GNU 16)
set(minimum_version_Clang 22)

# A find_program validator that accepts a GCC or a Clang of at least the minimum version.
function(gridwalk_validate_compiler result compiler)
  execute_process(COMMAND ${compiler} -dM -E -x c /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  if(macros MATCHES "__clang_major__ ([0-9]+)")
    set(minimum_version ${minimum_version_Clang})
  elseif(macros MATCHES "__GNUC__ ([0-9]+)")
    set(minimum_version ${minimum_version_GNU})
  endif()
  if(NOT CMAKE_MATCH_1 GREATER_EQUAL "${minimum_version}")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# CMake would take the first `cc` on PATH, whatever its version.
if(NOT CMAKE_C_COMPILER AND "$ENV{CC}" STREQUAL "" AND NOT CMAKE_TOOLCHAIN_FILE
   AND NOT CMAKE_CROSSCOMPILING)
  find_program(gridwalk_compiler NO_CACHE VALIDATOR gridwalk_validate_compiler
               NAMES cc gcc gcc-${minimum_version_GNU} clang clang-${minimum_version_Clang})
  if(gridwalk_compiler)
    set(CMAKE_C_COMPILER ${gridwalk_compiler} CACHE FILEPATH "C compiler")
  endif()
endif()

project(gridwalk VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Barrier checks, shortest paths and movement ticks for ARPG servers")

if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${minimum_version_${CMAKE_C_COMPILER_ID}}")
  message(FATAL_ERROR "Gridwalk needs GCC ${minimum_version_GNU} or Clang "
                      "${minimum_version_Clang}, but ${CMAKE_C_COMPILER} is version "
                      "${CMAKE_C_COMPILER_VERSION}. Put a newer one on PATH or name it in CC, then "
                      "run ./dev again, or cmake with --fresh.")
endif()

# Public structs grow between minor versions, so a program loads only the minor version that it
# was linked with. Its source stays compatible: find_package accepts any later minor version.
set(GRIDWALK_SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

option(GRIDWALK_PROGRAMS "Build the server and its tools, beside the core" ${PROJECT_IS_TOP_LEVEL})
option(GRIDWALK_TESTS "Build the tests and benchmarks" ${GRIDWALK_PROGRAMS})
option(GRIDWALK_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
include(GNUInstallDirs)

# A fused multiply-add would round differently from one CPU to the next.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2)

add_subdirectory(core)
set_target_properties(gridwalk_core_shared PROPERTIES
                      VERSION ${PROJECT_VERSION} SOVERSION ${GRIDWALK_SOVERSION})

if(GRIDWALK_PROGRAMS)
  find_package(PkgConfig REQUIRED)
  find_package(Threads REQUIRED)
  find_package(OpenSSL 3 REQUIRED)
  pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
  add_compile_definitions(_GNU_SOURCE GRIDWALK_VERSION="${PROJECT_VERSION}")
  add_subdirectory(maps)
  add_subdirectory(proto)
  add_subdirectory(server)
  add_subdirectory(clients)
endif()

if(GRIDWALK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# The contents of `cmake --install` and `cpack`. A project that embeds the core installs none of it.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(cmake_directory ${CMAKE_INSTALL_LIBDIR}/cmake/gridwalk)

# install_library(NAME DESCRIPTION PC_FIELDS TARGET...): libraries as gridwalk::*, and NAME.pc.
function(install_library name description fields)
  foreach(target IN LISTS ARGN)
    string(REPLACE gridwalk_ "" short_name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${short_name}
                          POSITION_INDEPENDENT_CODE ON)
  endforeach()
  install(TARGETS ${ARGN} EXPORT ${name})
  install(EXPORT ${name} NAMESPACE gridwalk:: DESTINATION ${cmake_directory}
          FILE ${name}.targets.cmake)

  file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
Name: @name@
Description: @description@
Version: @PROJECT_VERSION@
Cflags: -I${libdir}/@headers@
@fields@
]])
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install_library(gridwalk "${PROJECT_DESCRIPTION}" [[
Libs: -L${libdir} -lgridwalk
Libs.private: -lm]] gridwalk_core gridwalk_core_shared)
install(DIRECTORY core/include/ TYPE INCLUDE)

set(components core core_shared)
if(GRIDWALK_PROGRAMS)
  list(APPEND components client)
endif()
file(CONFIGURE OUTPUT gridwalk-config.cmake @ONLY CONTENT [[
foreach(gridwalk_component IN LISTS gridwalk_FIND_COMPONENTS)
  if(";@components@;" MATCHES ";${gridwalk_component};")
    set(gridwalk_${gridwalk_component}_FOUND TRUE)
  elseif(gridwalk_FIND_REQUIRED_${gridwalk_component})
    set(gridwalk_FOUND FALSE)
    string(JOIN ", " gridwalk_NOT_FOUND_MESSAGE @components@)
    string(PREPEND gridwalk_NOT_FOUND_MESSAGE
           "Gridwalk has no component \"${gridwalk_component}\". The installed components are: ")
    return()
  endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/gridwalk.targets.cmake)
if(gridwalk_client_FOUND)
  include(CMakeFindDependencyMacro)
  find_dependency(PkgConfig)
  find_dependency(OpenSSL)
  pkg_check_modules(protobuf_c REQUIRED IMPORTED_TARGET libprotobuf-c)
  include(${CMAKE_CURRENT_LIST_DIR}/gridwalk-client.targets.cmake)
endif()
]])
include(CMakePackageConfigHelpers)
write_basic_package_version_file(gridwalk-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gridwalk-config.cmake
              ${PROJECT_BINARY_DIR}/gridwalk-config-version.cmake DESTINATION ${cmake_directory})

if(GRIDWALK_PROGRAMS)
  install_library(gridwalk-client "A C client of the Gridwalk server" [[
Requires: gridwalk libprotobuf-c openssl
Libs: -L${libdir} -lgridwalk_client -lgridwalk_proto]] gridwalk_client gridwalk_proto)
  install(FILES clients/c/include/gridwalk/client.h proto/include/gridwalk/frame.h
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gridwalk)
  install(FILES proto/gridwalk/v1/gridwalk.proto
                ${PROJECT_BINARY_DIR}/proto/gridwalk/v1/gridwalk.pb-c.h
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gridwalk/v1)

  # The component `programs` is all that a container needs.
  install(TARGETS gridwalk-server gridwalk COMPONENT programs)
  install(DIRECTORY maps/bundled/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gridwalk/maps
          COMPONENT programs)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Gridwalk project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The server, its command line, the bundled maps, the schema and the C libraries.")
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libprotobuf-c-dev, libssl-dev")
include(CPack)
