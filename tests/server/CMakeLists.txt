# The server with one addition: a request that runs until it is cancelled.
add_executable(endless_server endless/handler.c ${PROJECT_SOURCE_DIR}/server/src/main.c)
target_link_libraries(endless_server PRIVATE gridwalk_service)
target_link_options(endless_server PRIVATE LINKER:--wrap=handle_check_barriers,--wrap=handle_tick)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(server_support STATIC ${support})
target_link_libraries(server_support PUBLIC gridwalk_service gridwalk_text PkgConfig::cmocka m)
target_compile_definitions(server_support PUBLIC
                           SERVER_PROGRAM="$<TARGET_FILE:gridwalk-server>"
                           ENDLESS_SERVER_PROGRAM="$<TARGET_FILE:endless_server>"
                           TEST_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(server_support PRIVATE -Wno-unused-parameter)
add_dependencies(server_support gridwalk-server endless_server)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER tests EXCLUDE REGEX "^fuzz_")
list(TRANSFORM tests REPLACE "\\.c$" "")
foreach(name ${tests})
  gridwalk_test(${name} server_support)
endforeach()
target_link_libraries(server_golden PRIVATE agents_support)

file(GLOB stress_sources CONFIGURE_DEPENDS stress/*.c)
add_executable(server_stress ${stress_sources})
target_link_libraries(server_stress PRIVATE server_support)
target_include_directories(server_stress PRIVATE .)
target_compile_definitions(server_stress PRIVATE CLI_PROGRAM="$<TARGET_FILE:gridwalk>")
target_link_options(server_stress PRIVATE LINKER:--wrap=transport_send)
add_dependencies(server_stress gridwalk)

if(GRIDWALK_FUZZ)
  add_executable(fuzz_server fuzz_server.c fuzz_mutator.c)
  target_link_libraries(fuzz_server PRIVATE server_support)
  target_link_options(fuzz_server PRIVATE -fsanitize=fuzzer)
  # The target checks for leaks itself, much faster than libFuzzer does across threads.
  add_test(NAME fuzz_server COMMAND fuzz_server -runs=3000 -max_len=6000 -detect_leaks=0)
  set_tests_properties(fuzz_server PROPERTIES LABELS fuzz TIMEOUT 300)
endif()
