pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET GLOBAL
                  libuv zlib libmicrohttpd jansson)

add_subdirectory(viewer)

# All but `main`, so that tests can run a server in their own process.
file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
add_library(gridwalk_service STATIC ${sources})
target_include_directories(gridwalk_service PUBLIC src)
target_link_libraries(gridwalk_service
                      PUBLIC gridwalk::core gridwalk_proto PkgConfig::server_libraries
                             OpenSSL::SSL Threads::Threads
                      PRIVATE gridwalk_maps gridwalk_text gridwalk_viewer)

add_executable(gridwalk-server src/main.c)
target_link_libraries(gridwalk-server PRIVATE gridwalk_service)

# The bundled maps have the same path relative to the executable, installed or not.
file(RELATIVE_PATH maps_from_bin
     ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gridwalk/maps)
target_compile_definitions(gridwalk_service PRIVATE GRIDWALK_MAPS_FROM_BIN="${maps_from_bin}")
cmake_path(SET linked_maps NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${maps_from_bin})
cmake_path(GET linked_maps PARENT_PATH data_directory)
file(MAKE_DIRECTORY ${data_directory})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/maps/bundled ${linked_maps} SYMBOLIC)
