pkg_check_modules(protobuf_c REQUIRED IMPORTED_TARGET GLOBAL libprotobuf-c)
find_program(PROTOC protoc REQUIRED)

set(schema ${CMAKE_CURRENT_SOURCE_DIR}/gridwalk/v1/gridwalk.proto)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/gridwalk/v1/gridwalk.pb-c)
add_custom_command(
  OUTPUT ${generated}.c ${generated}.h
  COMMAND ${PROTOC} --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --c_out=${CMAKE_CURRENT_BINARY_DIR}
          ${schema}
  DEPENDS ${schema})
set_source_files_properties(${generated}.c PROPERTIES COMPILE_OPTIONS -w)

# The messages and their framing.
add_library(gridwalk_proto STATIC ${generated}.c src/frame.c src/wire_settings.c)
target_include_directories(gridwalk_proto PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(gridwalk_proto SYSTEM PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(gridwalk_proto PUBLIC PkgConfig::protobuf_c gridwalk::core)

# What the server and the command line share, and do not install: commands as text, replies as
# JSON, and compressed grids.
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
file(GLOB text_sources CONFIGURE_DEPENDS src/text/*.c)
add_library(gridwalk_text STATIC ${text_sources} src/compression.c)
target_link_libraries(gridwalk_text PUBLIC gridwalk_proto PkgConfig::jansson
                                    PRIVATE PkgConfig::utf8proc PkgConfig::zstd m)
