cmake_minimum_required(VERSION 3.21)

file(STRINGS include/ogive.h version REGEX "define OG_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(ogive VERSION ${version} LANGUAGES C
        DESCRIPTION "Rasch and Mokken checks of rating scales and raters")

option(OGIVE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(OGIVE_STRICT "Treat warnings as errors" OFF)
option(OGIVE_TESTS "Build the tests" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral
                    -fno-math-errno -ffp-contract=off)
if(OGIVE_STRICT)
    add_compile_options(-Werror)
endif()
if(OGIVE_SANITIZE)
    add_compile_options(-g -O1 -fsanitize=address,undefined,float-cast-overflow
                        -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LAPACK REQUIRED IMPORTED_TARGET lapack)
pkg_check_modules(IO REQUIRED IMPORTED_TARGET glib-2.0 libzip libisal zlib expat jansson)
# Not through pkg-config: Debian's libRmath.pc names a folder that only R itself installs.
find_path(RMATH_INCLUDE_DIR Rmath.h REQUIRED)
find_library(RMATH_LIBRARY Rmath REQUIRED)
find_library(READSTAT_LIBRARY readstat REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/base/*.c src/data/*.c src/rasch/*.c
     src/mokken/*.c src/diagnose/*.c src/report/*.c src/render/*.c)
file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS src/io/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)

set(dependencies ${RMATH_LIBRARY} PkgConfig::LAPACK PkgConfig::IO
    ${READSTAT_LIBRARY} m Threads::Threads)

# The program, the tests and the studies use internal headers, so they link the static library.
add_library(ogive_static STATIC ${core_sources} ${io_sources})
target_include_directories(ogive_static PUBLIC include src)
target_include_directories(ogive_static SYSTEM PRIVATE ${RMATH_INCLUDE_DIR})
target_compile_definitions(ogive_static PRIVATE MATHLIB_STANDALONE)
target_link_libraries(ogive_static PUBLIC ${dependencies})

# Until 1.0, a minor release may change the binary interface.
add_library(ogive_shared SHARED $<TARGET_OBJECTS:ogive_static>)
target_include_directories(ogive_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(ogive_shared PRIVATE ${dependencies})
set_target_properties(ogive_shared PROPERTIES OUTPUT_NAME ogive EXPORT_NAME ogive
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # GCC exports a function that has clones for several processors, whatever its visibility.
    file(READ include/ogive.h header)
    string(REGEX MATCHALL "og_[a-z_]+\\(" exports "${header}")
    string(REPLACE "(" "" exports "${exports}")
    file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${exports}; local: *; };\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/ogive.h)
    target_link_options(ogive_shared PRIVATE
                        LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
endif()

list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(ogive_cli STATIC ${cli_sources})
target_compile_definitions(ogive_cli PRIVATE _DEFAULT_SOURCE)
target_link_libraries(ogive_cli PUBLIC ogive_static)

add_executable(ogive src/cli/main.c)
target_link_libraries(ogive PRIVATE ogive_cli)

# Writes the man page, the completion and R's arguments from the option tables.
file(GLOB describe_sources CONFIGURE_DEPENDS packaging/describe/*.c)
add_executable(describe ${describe_sources})
target_link_libraries(describe PRIVATE ogive_cli)

# Each studies/NAME.c is one program, built on demand.
file(GLOB study_sources CONFIGURE_DEPENDS studies/*.c)
foreach(source IN LISTS study_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(study_${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(study_${name} PRIVATE ogive_static)
endforeach()

add_executable(bench_library EXCLUDE_FROM_ALL bench/library.c)
target_link_libraries(bench_library PRIVATE ogive_shared)

include(cmake/install.cmake)

if(OGIVE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    if(OGIVE_STRICT)
        include(cmake/lint.cmake)
    endif()
endif()
