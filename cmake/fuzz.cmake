# The fuzz targets of tests/fuzz: `fuzz_replay` runs their corpus, and `fuzz` is libFuzzer.

file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.c)
list(FILTER fuzz_sources EXCLUDE REGEX "/main_[a-z]+\\.c$")
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
target_compile_definitions(fuzz_targets PRIVATE TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(fuzz_targets PUBLIC aisle_library)
target_link_options(fuzz_targets INTERFACE
    LINKER:--wrap=container_open,--wrap=parallel_cores,--wrap=ZSTD_decompress_usingDDict)

add_executable(fuzz_replay tests/fuzz/main_replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)
if(NOT AISLE_SANITIZE MATCHES address)
    set_target_properties(fuzz_replay PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# It needs clang, and fuzzer-no-link in AISLE_SANITIZE.
add_executable(fuzz EXCLUDE_FROM_ALL tests/fuzz/main_libfuzzer.c)
target_link_libraries(fuzz PRIVATE fuzz_targets)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer LINKER:--wrap=__ubsan_handle_pointer_overflow)
if(AISLE_SANITIZE MATCHES fuzzer)
    # main_libfuzzer.c decides which of these to go on after.
    target_compile_options(aisle_library PUBLIC -fsanitize-recover=pointer-overflow)
endif()
