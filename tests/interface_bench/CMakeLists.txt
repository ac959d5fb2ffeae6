# `all` needs neither Python nor a JDK, so the Java driver is a target of its own.
set(GRIDWALK_PROTOBUF_JAR /usr/share/java/protobuf.jar CACHE FILEPATH "protobuf-java")
set(clients ${PROJECT_SOURCE_DIR}/clients)
set(schema ${PROJECT_SOURCE_DIR}/proto/gridwalk/v1/gridwalk.proto)
set(protoc ${PROTOC} --proto_path=${PROJECT_SOURCE_DIR}/proto ${schema})

add_executable(interface_bench_library drivers/driver.c drivers/library.c
               drivers/library_answer.c drivers/library_queries.c drivers/orders.c)
target_link_libraries(interface_bench_library PRIVATE gridwalk_proto gridwalk_maps)
add_executable(interface_bench_tcp drivers/driver.c drivers/tcp.c)
target_link_libraries(interface_bench_tcp PRIVATE gridwalk_client)

file(GLOB python_client CONFIGURE_DEPENDS ${clients}/python/src/gridwalk/*.py)
add_custom_command(
  OUTPUT python/gridwalk/v1/gridwalk_pb2.py
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${clients}/python/src python
  COMMAND ${protoc} --python_out=python
  DEPENDS ${schema} ${python_client})
add_custom_target(interface_bench_python ALL DEPENDS python/gridwalk/v1/gridwalk_pb2.py)

file(GLOB java_sources CONFIGURE_DEPENDS ${clients}/java/src/main/java/gridwalk/*.java drivers/*.java)
add_custom_command(
  OUTPUT java/Player.class
  COMMAND ${CMAKE_COMMAND} -E rm -rf java
  COMMAND ${protoc} --java_out=messages.jar
  COMMAND javac -Xlint:all,-path,-serial -Werror -d java -classpath ${GRIDWALK_PROTOBUF_JAR}
          -sourcepath messages.jar ${java_sources}
  DEPENDS ${schema} ${java_sources})
add_custom_target(interface_bench_java DEPENDS java/Player.class)

set(launcher ${PROJECT_BINARY_DIR}/bin/interface-bench)
configure_file(interface-bench.in ${launcher} @ONLY)

add_test(NAME interface_bench_report
         COMMAND ${GRIDWALK_PYTHON} -B -m unittest interface_bench.test_report
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
set_tests_properties(interface_bench_report PROPERTIES LABELS python
                     ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}/python)

add_test(NAME interface_bench_java_build
         COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} -t interface_bench_java)
set_tests_properties(interface_bench_java_build PROPERTIES
                     LABELS "java;python" FIXTURES_SETUP java_driver)

add_test(NAME interface_bench_agreement
         COMMAND ${launcher} --check --input "^(room|server(, 10)?$|(csv|raw|gat|map_cache|mir_.), 4)")
set_tests_properties(interface_bench_agreement PROPERTIES
                     LABELS "java;python;node" FIXTURES_REQUIRED "java_driver;sdk_node" TIMEOUT 300)
