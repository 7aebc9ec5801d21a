cmake_minimum_required(VERSION 3.20)
project(aisle VERSION 0.1.0 LANGUAGES C)

option(AISLE_TESTS "Build the unit tests, which need cmocka" OFF)
option(AISLE_STRICT "Treat warnings as errors" OFF)
option(AISLE_KAFKA "Follow and deliver to Kafka, if librdkafka is found" ON)
option(AISLE_MYSQL "Follow MySQL and MariaDB, if MariaDB Connector/C is found" ON)
option(AISLE_POSTGRES "Follow PostgreSQL, if libpq is found" ON)
option(AISLE_RABBITMQ "Follow RabbitMQ queues, if rabbitmq-c is found" ON)
option(AISLE_REDIS "Follow Redis lists, if hiredis is found" ON)
set(AISLE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE AISLE_VERSION="${PROJECT_VERSION}")
# Without contraction, scores are the same on every processor and in every vector kernel.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -ffp-contract=off)
# Enough for stack traces. All of it, as a Debug build has, makes building a quarter slower.
string(APPEND CMAKE_C_FLAGS_RELEASE " -g1")
if(AISLE_STRICT)
    add_compile_options(-Werror)
endif()
if(AISLE_SANITIZE)
    add_compile_options(-O1 -fsanitize=${AISLE_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${AISLE_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
    gmp icu-i18n icu-uc json-c libarchive libcmark>=0.29 libcurl>=7.87 libmicrohttpd libsodium
    libxml-2.0 libxxhash libzstd sqlite3 yaml-0.1 zlib)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
find_library(STEMMER stemmer REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "src/cli/main\\.c$")

# Nothing reads floating-point flags, and keeping them exact would stop scoring being vectorised.
set_source_files_properties(src/index/kernels.c src/index/kernels_avx2.c src/index/kernels_avx512.c
                            PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-funroll-loops")

# A compiler cache cannot see into these.
include(cmake/embed.cmake)
add_library(aisle_embedded OBJECT)
set_target_properties(aisle_embedded PROPERTIES C_COMPILER_LAUNCHER "")
target_include_directories(aisle_embedded PRIVATE src)
embed_text(plugin_library src/search/plugin_library.lua)
embed_text(openapi src/api/openapi.yaml)
embed_web_files()

add_library(aisle_library STATIC ${library_sources} $<TARGET_OBJECTS:aisle_embedded>)
set_target_properties(aisle_library PROPERTIES OUTPUT_NAME aisle)
target_include_directories(aisle_library PUBLIC src)
target_link_libraries(aisle_library PUBLIC
    PkgConfig::LIBRARIES PkgConfig::LUA ${STEMMER} Threads::Threads m)

# Defines AISLE_HAS_${name} for the files that match the patterns after `package`.
function(use_if_found name package)
    if(AISLE_${name})
        pkg_check_modules(${name} IMPORTED_TARGET ${package})
    endif()
    if(AISLE_${name} AND ${name}_FOUND)
        file(GLOB users ${ARGN})
        set_property(SOURCE ${users} APPEND PROPERTY COMPILE_DEFINITIONS AISLE_HAS_${name})
        target_link_libraries(aisle_library PUBLIC PkgConfig::${name})
    endif()
endfunction()

use_if_found(KAFKA rdkafka src/*/*kafka*.c)
use_if_found(MYSQL libmariadb>=3.2 src/sync/mysql_link.c src/sync/database_*.c)
use_if_found(POSTGRES libpq src/sync/postgres_*.c src/sync/database_*.c)
use_if_found(RABBITMQ librabbitmq src/sync/rabbitmq_*.c)
use_if_found(REDIS hiredis src/sync/redis_*.c)

add_executable(aisle src/cli/main.c)
target_link_libraries(aisle PRIVATE aisle_library)
include(cmake/package.cmake)

if(AISLE_TESTS)
    enable_testing()
    pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
    file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/test_*.c)
    foreach(test_source ${unit_tests})
        get_filename_component(test_name ${test_source} NAME_WE)
        add_executable(${test_name} ${test_source})
        target_link_libraries(${test_name} PRIVATE aisle_library PkgConfig::CMOCKA)
        add_test(NAME ${test_name} COMMAND ${test_name})
    endforeach()
    include(cmake/fuzz.cmake)
endif()
