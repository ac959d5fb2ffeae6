gridwalk_test(schema gridwalk_text)
gridwalk_test(coverage gridwalk_text)
gridwalk_test(text gridwalk_text m)
gridwalk_test(client gridwalk_client Threads::Threads)
gridwalk_test(histogram m gridwalk::core)
target_sources(clients_histogram PRIVATE ${PROJECT_SOURCE_DIR}/clients/cli/load/histogram.c)

foreach(suite commands load tls)
  add_test(NAME clients_${suite} COMMAND ${GRIDWALK_PYTHON} -B -m unittest test_${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(clients_${suite} PROPERTIES TIMEOUT 300 ENVIRONMENT
                       "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
endforeach()

if(GRIDWALK_FUZZ)
  add_executable(fuzz_text fuzz_text.c)
  target_link_libraries(fuzz_text PRIVATE gridwalk_text)
  target_link_options(fuzz_text PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz_text COMMAND fuzz_text -runs=100000)
  set_tests_properties(fuzz_text PROPERTIES LABELS fuzz TIMEOUT 300)
endif()
