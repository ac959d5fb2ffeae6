# The Java and Python clients are built inside their tests, so that `all` needs neither language.
set(GRIDWALK_MAVEN ${PROJECT_SOURCE_DIR}/clients/java/mvn-debian CACHE FILEPATH "Or plain mvn")
set(GRIDWALK_JAVA_LIBRARIES /usr/share/java/protobuf.jar:/usr/share/java/gson.jar
    CACHE STRING "The class path of protobuf-java and Gson")
set(output_directory ${CMAKE_CURRENT_BINARY_DIR})
# The optimizing compiler would take more time than it saves.
set(java_options JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1)

# add_sdk_test(NAME LANGUAGE ARG...) runs Python with the ARGs, once the client has been built.
function(add_sdk_test name language)
  add_test(NAME sdk_${language}_${name}
           COMMAND ${CMAKE_COMMAND} -E env BUILD_DIRECTORY=${PROJECT_BINARY_DIR} ${java_options}
                   PYTHONPATH=${output_directory}/python ${GRIDWALK_PYTHON} -B ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
  set_tests_properties(sdk_${language}_${name} PROPERTIES LABELS "sdk;${language}" TIMEOUT 300
                       FIXTURES_REQUIRED sdk_${language})
endfunction()

add_test(NAME sdk_java
         COMMAND ${GRIDWALK_MAVEN} --quiet package -Dgridwalk.target=${output_directory}/java
                 -Dgridwalk.bin=$<TARGET_FILE_DIR:gridwalk-server>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/clients/java)
set_tests_properties(sdk_java PROPERTIES LABELS "sdk;java" TIMEOUT 600 ENVIRONMENT ${java_options}
                     FIXTURES_SETUP sdk_java)
set(classes ${output_directory}/java/classes:${output_directory}/java/test-classes)
add_sdk_test(conformance java -m sdk.conformance --
             java -cp ${classes}:${GRIDWALK_JAVA_LIBRARIES} ConformanceDriver)

# The tests import the package as pip installs it. This file keeps build output out of the sources.
file(WRITE ${output_directory}/setup.cfg
     "[build]\nbuild_base=${output_directory}/setup\n[egg_info]\negg_base=${output_directory}\n")
add_test(NAME sdk_python_install
         COMMAND ${CMAKE_COMMAND} -E env DIST_EXTRA_CONFIG=${output_directory}/setup.cfg
                 ${GRIDWALK_PYTHON} -m pip install --quiet --no-index --no-deps --no-build-isolation
                 --upgrade --target ${output_directory}/python ${PROJECT_SOURCE_DIR}/clients/python)
set_tests_properties(sdk_python_install PROPERTIES LABELS "sdk;python" FIXTURES_SETUP sdk_python)
add_sdk_test(conformance python -m sdk.conformance --
             ${GRIDWALK_PYTHON} -B sdk/conformance/python_driver.py)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(module IN LISTS modules)
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${module})
  add_sdk_test(${name} python -m unittest sdk.test_${name})
endforeach()
