# What `cmake --install` puts in place, and the Debian package that CPack makes of it.

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

install(TARGETS aisle)
install(CODE "set(executable \"$<TARGET_FILE:aisle>\")
              set(folder \"${CMAKE_INSTALL_MANDIR}/man1\")
              include(\"${PROJECT_SOURCE_DIR}/cmake/install_manual.cmake\")")
install(FILES packaging/completions/aisle.bash RENAME aisle
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/completions/aisle.fish
        DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

# Laid out as in the repository, so that the links between them hold.
install(FILES README.md ARCHITECTURE.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES packaging/aisle.vcl DESTINATION ${CMAKE_INSTALL_DOCDIR}/packaging)

# Debian's zsh looks in one folder under /usr/local, and in another for packages.
install(FILES packaging/completions/aisle.zsh RENAME _aisle
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions COMPONENT local)

function(install_in_package file destination name)
    install(FILES ${file} DESTINATION ${destination} RENAME ${name} ${ARGN}
            COMPONENT debian EXCLUDE_FROM_ALL)
endfunction()

install_in_package(packaging/completions/aisle.zsh share/zsh/vendor-completions _aisle)
install_in_package(packaging/aisle.service lib/systemd/system aisle.service)
install_in_package(packaging/aisle.default /etc/default aisle PERMISSIONS OWNER_READ OWNER_WRITE)
install_in_package(LICENSE share/doc/aisle copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} aisle program /
                                 ${PROJECT_BINARY_DIR} aisle debian /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Aisle maintainers <maintainers@aisle.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "e-commerce catalog engine")
set(CPACK_PACKAGE_DESCRIPTION
    "Aisle takes merchants' product feeds, checks them before release, and serves
faceted search with exact counts and prices. This package has the program and
a service that runs it as an unprivileged user.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, ca-certificates, tzdata")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/packaging/debian/)
include(CPack)
