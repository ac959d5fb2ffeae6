pkg_check_modules(map_parsers REQUIRED IMPORTED_TARGET expat inih libpng libzstd nettle yajl zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(gridwalk_maps STATIC ${sources})
target_include_directories(gridwalk_maps PUBLIC include PRIVATE src)
target_link_libraries(gridwalk_maps PUBLIC gridwalk_core
                                    PRIVATE PkgConfig::map_parsers PkgConfig::utf8proc
                                            Threads::Threads m)

# Newer expat deprecates XML_GetCurrentByteIndex for a 64-bit form that Debian 12 lacks. No file
# within our limit needs it.
set_source_files_properties(src/tree/xml.c PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
