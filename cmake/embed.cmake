# Puts files that are not C into the program. The assembler reads them, so an edit costs no more
# than linking again.

function(append_file_symbol text_name symbol path)
    set(lines ".pushsection .rodata" ".globl ${symbol}" "${symbol}: .incbin \\\"${path}\\\""
              ".globl ${symbol}_end" "${symbol}_end: .byte 0" ".popsection")
    list(JOIN lines "\\n" assembly)
    string(APPEND ${text_name} "__asm__(\"${assembly}\");\n"
                               "extern const char ${symbol}[], ${symbol}_end[];\n")
    set(${text_name} "${${text_name}}" PARENT_SCOPE)
endfunction()

function(add_generated_source name text)
    file(CONFIGURE OUTPUT ${name}.c CONTENT "@text@" @ONLY)
    set_source_files_properties(${PROJECT_BINARY_DIR}/${name}.c PROPERTIES OBJECT_DEPENDS "${ARGN}")
    target_sources(aisle_embedded PRIVATE ${PROJECT_BINARY_DIR}/${name}.c)
endfunction()

# As the string ${name}_source.
function(embed_text name path)
    set(text "")
    append_file_symbol(text ${name}_source ${PROJECT_SOURCE_DIR}/${path})
    add_generated_source(${name} "${text}" ${PROJECT_SOURCE_DIR}/${path})
endfunction()

# As the table of src/api/web_files.h.
function(embed_web_files)
    file(GLOB paths CONFIGURE_DEPENDS web/*/*.css web/*/*.html web/*/*.js web/*/*.svg)
    set(text "#include \"api/web_files.h\"\n")
    set(rows "")
    foreach(path ${paths})
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/web ${path})
        string(MAKE_C_IDENTIFIER "web_${name}" symbol)
        append_file_symbol(text ${symbol} ${path})
        string(APPEND rows "    {\"${name}\", ${symbol}, ${symbol}_end},\n")
    endforeach()
    string(APPEND text "const web_file web_files[] = {\n${rows}    {0},\n};\n")
    add_generated_source(web_files "${text}" ${paths})
endfunction()
