file(GLOB client_sources CONFIGURE_DEPENDS c/src/*.c)
add_library(gridwalk_client STATIC ${client_sources})
target_include_directories(gridwalk_client PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(gridwalk_client PUBLIC gridwalk_proto PRIVATE OpenSSL::SSL)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(gridwalk ${cli_sources})
target_link_libraries(gridwalk PRIVATE gridwalk_client gridwalk_text gridwalk_maps Threads::Threads m)
