#include "cli/config_file.h"

#include "base/yaml_json.h"

#include <stdio.h>

enum { LARGEST_FILE = 64 * MIB, PIECE_SIZE = 64 * KIB };

static status read_file(buffer *out, const char *path, error *err)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    status result = STATUS_OK;

    if (file == NULL)
        return error_system(err, "cannot open %s", path);
    while (out->length <= LARGEST_FILE && !feof(file) && !ferror(file))
        out->length += fread(buffer_reserve(out, PIECE_SIZE), 1, PIECE_SIZE, file);
    if (ferror(file))
        result = error_system(err, "cannot read %s", path);
    else if (out->length > LARGEST_FILE)
        result = error_set(err, STATUS_TOO_LARGE, "%s is over %d MiB; apply each section by itself",
                           path, LARGEST_FILE / MIB);
    if (file != stdin)
        fclose(file);
    return result;
}

status config_file_read(json_object **out, const char *path, error *err)
{
    buffer text = {0};
    status result = read_file(&text, path, err);

    if (result == STATUS_OK)
        result = yaml_read(out, buffer_slice(&text), config_file_name(path), err);
    buffer_free(&text);
    return result;
}

const char *config_file_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}
