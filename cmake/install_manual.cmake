# Runs during an installation, and has `executable` write its own man page into `folder`.

cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
set(page "$ENV{DESTDIR}${folder}/aisle.1.gz")

message(STATUS "Installing: ${page}")
file(MAKE_DIRECTORY "$ENV{DESTDIR}${folder}")
execute_process(COMMAND "${executable}" manual COMMAND gzip -9n OUTPUT_FILE "${page}"
                COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD "${page}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/aisle.1.gz")
