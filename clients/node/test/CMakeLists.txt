# The Node.js client is built inside its tests, so that `all` does not need Node.js.
set(client ${PROJECT_SOURCE_DIR}/clients/node)
add_test(NAME sdk_node_build COMMAND ${PROJECT_SOURCE_DIR}/dev node)
add_test(NAME sdk_node COMMAND npm test --silent WORKING_DIRECTORY ${client})
add_test(NAME sdk_node_conformance
         COMMAND ${GRIDWALK_PYTHON} -B -m sdk.conformance --
                 node ${client}/test/conformance-driver.js
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)

set_tests_properties(sdk_node_build PROPERTIES LABELS "sdk;node" TIMEOUT 600
                     FIXTURES_SETUP sdk_node)
set_tests_properties(sdk_node sdk_node_conformance PROPERTIES LABELS "sdk;node" TIMEOUT 300
                     FIXTURES_REQUIRED sdk_node ENVIRONMENT BUILD_DIRECTORY=${PROJECT_BINARY_DIR})
