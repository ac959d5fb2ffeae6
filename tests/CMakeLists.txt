pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# Debian's modules, such as protobuf and selenium, are seen only by Debian's interpreter.
set(GRIDWALK_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs tests")

# gridwalk_test(NAME LIBRARY...) makes NAME.c in this directory a test called DIRECTORY_NAME.
function(gridwalk_test name)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME directory)
  set(target ${directory}_${name})
  add_executable(${target} ${name}.c)
  target_link_libraries(${target} PRIVATE PkgConfig::cmocka ${ARGN})
  target_compile_options(${target} PRIVATE -Wno-unused-parameter) # cmocka's `state`
  add_test(NAME ${target} COMMAND ${target})
  set_tests_properties(${target} PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(core)
add_subdirectory(maps)
add_subdirectory(server)
add_subdirectory(clients)
add_subdirectory(sdk)
add_subdirectory(${PROJECT_SOURCE_DIR}/clients/node/test node)
add_subdirectory(bench)
add_subdirectory(interface_bench)

foreach(suite docs package viewer)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${suite}/test_*.py)
  add_test(NAME ${suite} COMMAND ${GRIDWALK_PYTHON} -B -m unittest -v ${modules}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES
                       LABELS ${suite} TIMEOUT 600 ENVIRONMENT BUILD_DIRECTORY=${PROJECT_BINARY_DIR})
endforeach()

# The package suite builds these against the installed files. Here they get our warnings and lint.
add_library(package_programs OBJECT ../docs/embed/main.c package/c_client/main.c)
target_link_libraries(package_programs PRIVATE gridwalk::core gridwalk_client)
