#include "feed/unread_formats.h"

#include "base/memory.h"

/* Each has a control character, so that no table's header is taken for one. */
static const struct {
    const char *start;
    const char *name;
} formats[] = {
    {"PAR1\025", "Parquet"},
    {"Obj\001", "Avro"},
    {"SEQ\006", "a SequenceFile"},
    {"RCF\001", "an RCFile"},
};

/* Hadoop's framing of these starts with a length, so only the name tells. */
static const char *const codecs[] = {".snappy", ".lz4", ".lzo", ".lzo_deflate"};

static const char *format_of(slice path, slice head)
{
    slice rest = slice_after(head, strlen("ORC"));

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (slice_starts_with(head, slice_of(formats[i].start)))
            return formats[i].name;
    }
    if (slice_starts_with(head, SLICE("ORC")) &&
        (slice_ends_with(path, SLICE(".orc")) || memchr(rest.data, '\0', rest.length) != NULL ||
         slice_starts_with(rest, SLICE("\n"))))
        return "ORC";
    return NULL;
}

status unread_formats_refuse(slice path, slice head, error *err)
{
    const char *format = format_of(path, head);

    if (format != NULL)
        return error_set(err, STATUS_INVALID,
                         "this is %s, which is not read; write JSON or CSV instead, in Spark with "
                         "frame.write.json(FOLDER) or .csv(FOLDER, header=True), or text in Hive "
                         "with INSERT OVERWRITE DIRECTORY",
                         format);
    for (size_t i = 0; head.length > 0 && i < COUNT_OF(codecs); i++) {
        if (slice_ends_with(path, slice_of(codecs[i])))
            return error_set(err, STATUS_INVALID,
                             "%s files are not read; write gzip, bzip2, deflate or zstd, in Spark "
                             "with compression=\"gzip\", or in Hive with the codec GzipCodec",
                             codecs[i]);
    }
    return STATUS_OK;
}
