#include "store/container.h"
#include "store/files.h"
#include "unit.h"

/* Three formats of one kind of file, of which the last still reads the second. */
static const container_kind first = {"TESTFILE", 1, 1, NULL};
static const container_kind second = {"TESTFILE", 2, 1, NULL};
static const container_kind third = {"TESTFILE", 3, 2, &second};

static status write_and_open(container *out, const container_kind *written,
                             const container_kind *read)
{
    char folder[] = "/tmp/aisle-container-XXXXXX";
    char *path = string_format("%s/file", mkdtemp(folder));
    container_writer *writer;
    error err;

    assert_int_equal(container_writer_open(&writer, path, written, &err), STATUS_OK);
    for (size_t section = 0; section < written->section_count; section++)
        container_write_section(writer, section, "text", strlen("text"));
    assert_int_equal(container_writer_finish(writer, &err), STATUS_OK);
    container_writer_free(writer);

    status result = container_open(out, path, read, &err);

    if (result == STATUS_OK)
        assert_int_equal(container_check(path, read, &err), STATUS_OK);
    files_remove(folder);
    free(path);
    return result;
}

TEST(an_earlier_format_is_read_with_its_later_sections_empty)
{
    container file;

    assert_int_equal(write_and_open(&file, &second, &third), STATUS_OK);
    assert_int_equal(file.version, 2);
    assert_slice(container_section(&file, 0), "text");
    assert_slice(container_section(&file, 1), "");
    container_close(&file);

    assert_int_equal(write_and_open(&file, &third, &third), STATUS_OK);
    assert_int_equal(file.version, 3);
    assert_slice(container_section(&file, 1), "text");
    container_close(&file);
}

TEST(other_formats_are_too_old_or_too_new)
{
    container file;

    assert_int_equal(write_and_open(&file, &first, &third), STATUS_TOO_OLD);
    assert_int_equal(write_and_open(&file, &third, &second), STATUS_TOO_NEW);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_earlier_format_is_read_with_its_later_sections_empty),
        cmocka_unit_test(other_formats_are_too_old_or_too_new),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
