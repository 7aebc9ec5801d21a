/* What a caller is told of the server's own faults. */
#include "api/problem.h"
#include "store/database.h"
#include "store/files.h"
#include "unit.h"

#include <errno.h>

static const char full[] = "disk is full";
static const char failed[] = "disk failed";
static const char other[] = "could not answer";

static void assert_told(const error *err, const char *words)
{
    http_reply reply = {0};

    problem_write(&reply, HTTP_INTERNAL_ERROR, err);
    assert_non_null(strstr(buffer_string(&reply.body), words));
    buffer_free(&reply.body);
    buffer_free(&reply.headers);
}

TEST(the_code_decides_and_the_words_do_not)
{
    error err;

    errno = EIO;
    error_write_system(&err, "cannot write /srv/%s/a", strerror(ENOSPC));
    assert_told(&err, failed);
    error_write(&err, "the offer \"%s\" is damaged", strerror(EIO));
    assert_told(&err, other);
}

TEST(the_code_outlasts_a_message_that_grows_past_its_room)
{
    error err;

    errno = EDQUOT;
    error_write_system(&err, "cannot write a");
    error_append(&err, "; try %d times", 2);
    assert_non_null(strstr(err.message, "exceeded; try 2 times"));
    error_prefix(&err, "%*s", ERROR_MESSAGE_SIZE - 2, "");
    error_append(&err, "; and again");
    assert_int_equal(strlen(err.message), ERROR_MESSAGE_SIZE - 1);
    assert_told(&err, full);
}

TEST(a_database_without_room_is_a_full_disk)
{
    static const char *const migrations[] = {"CREATE TABLE notes (text)", NULL};
    char folder[] = "/tmp/aisle-problem-XXXXXX";
    database *db;
    error err;

    assert_non_null(mkdtemp(folder));
    assert_int_equal(database_open(&db, folder, "notes", migrations, &err), STATUS_OK);
    assert_int_equal(database_execute(db, SQL("PRAGMA max_page_count = 4"), &err), STATUS_OK);
    errno = 0;
    assert_int_equal(database_execute(db, SQL("INSERT INTO notes VALUES (zeroblob(99999))"), &err),
                     STATUS_SYSTEM);
    assert_told(&err, full);
    database_close(db);
    files_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_code_decides_and_the_words_do_not),
        cmocka_unit_test(the_code_outlasts_a_message_that_grows_past_its_room),
        cmocka_unit_test(a_database_without_room_is_a_full_disk),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
