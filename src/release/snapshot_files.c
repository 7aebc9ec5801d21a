#include "release/snapshot_files.h"

status snapshot_files_open(offer_set **out, const workspace *staged, const catalog *target,
                           file_name name, error *err)
{
    char *path = workspace_find(staged, target, name);
    status result = offer_set_open(out, path, err);

    free(path);
    return result;
}
