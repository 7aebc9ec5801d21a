#include "sync/column_json.h"
#include "sync/mysql_address.h"
#include "sync/pgoutput.h"
#include "unit.h"

/* A message of the output plugin, as it is sent 1,000 microseconds into 2000. */
#define DATA(message) SLICE("w" ZEROS ZEROS "\0\0\0\0\0\0\x03\xe8" message)
#define ZEROS "\0\0\0\0\0\0\0\0"
#define TABLE "\0\0\x40\x01"
#define TEXT(length, text) "t\0\0\0" length text

#define KEEPALIVE SLICE("k\0\0\0\x16\xb3\x74\xd8\x48" ZEROS "\1")
#define BEGIN                                                                                      \
    DATA("B" ZEROS "\0\0\0\0\0\0\0\x64"                                                            \
         "\xff\0\0\x07")
#define COMMIT DATA("C\0" ZEROS "\0\0\0\1\0\0\0\x20" ZEROS)
#define RELATION                                                                                   \
    DATA("R" TABLE "public\0items\0d\0\2"                                                          \
         "\1id\0" ZEROS "\0title\0" ZEROS)
#define INSERT DATA("I" TABLE "N\0\2" TEXT("\2", "42") TEXT("\0", ""))
#define UPDATE DATA("U" TABLE "N\0\2" TEXT("\2", "42") "u")
#define MOVE                                                                                       \
    DATA("U" TABLE "K\0\2" TEXT("\2", "42") "n"                                                    \
                                            "N\0\2" TEXT("\1", "7") TEXT("\3", "Mug"))
#define DELETE DATA("D" TABLE "O\0\2" TEXT("\1", "7") "n")
#define TRUNCATE DATA("T\0\0\0\2\1" TABLE TABLE)

static arena pool;

static pgoutput_message parse(slice bytes, pgoutput_kind kind)
{
    pgoutput_message message;
    error err;

    assert_int_equal(pgoutput_parse(&message, bytes, &pool, &err), STATUS_OK);
    assert_int_equal(message.kind, kind);
    return message;
}

TEST(positions_and_transactions_are_read)
{
    assert_int_equal(parse(KEEPALIVE, PGOUTPUT_KEEPALIVE).position,
                     pgoutput_position_parse("16/B374D848"));
    assert_true(parse(KEEPALIVE, PGOUTPUT_KEEPALIVE).wants_reply);
    assert_int_equal(parse(BEGIN, PGOUTPUT_BEGIN).transaction, 0xff000007);
    assert_int_equal(parse(BEGIN, PGOUTPUT_BEGIN).age, 900);
    assert_int_equal(parse(COMMIT, PGOUTPUT_COMMIT).position, 0x100000020);
    (void)parse(TRUNCATE, PGOUTPUT_TRUNCATE);
    (void)parse(DATA("Y" TABLE "public\0mood\0"), PGOUTPUT_OTHER);
    assert_int_equal(pgoutput_position_parse(NULL), 0);
}

TEST(rows_have_their_old_and_new_values)
{
    pgoutput_message relation = parse(RELATION, PGOUTPUT_RELATION);
    pgoutput_message moved = parse(MOVE, PGOUTPUT_ROW);

    assert_int_equal(relation.table, 0x4001);
    assert_int_equal(relation.columns.count, 2);
    assert_slice(relation.columns.items[1], "title");
    assert_int_equal(parse(INSERT, PGOUTPUT_ROW).before.count, 0);
    assert_non_null(parse(INSERT, PGOUTPUT_ROW).after.items[1].data);
    assert_null(parse(UPDATE, PGOUTPUT_ROW).after.items[1].data);
    assert_slice(moved.before.items[0], "42");
    assert_null(moved.before.items[1].data);
    assert_slice(moved.after.items[0], "7");
    assert_slice(moved.after.items[1], "Mug");
    assert_slice(parse(DELETE, PGOUTPUT_ROW).before.items[0], "7");
    assert_int_equal(parse(DELETE, PGOUTPUT_ROW).after.count, 0);
}

/* In memory of just its size, so that the sanitizer sees any read past it. */
static status parse_copy(slice bytes, size_t length, size_t spoiled, char byte)
{
    char *copy = memory_zeroed(MAXIMUM(length, 1), 1);
    pgoutput_message message;
    error err;

    memcpy(copy, bytes.data, MINIMUM(length, bytes.length));
    if (spoiled < length)
        copy[spoiled] = byte;

    status result = pgoutput_parse(&message, (slice){copy, length}, &pool, &err);

    arena_reset(&pool);
    free(copy);
    return result;
}

TEST(a_message_that_is_cut_longer_or_spoiled_is_never_overrun)
{
    const slice all[] = {KEEPALIVE, BEGIN, COMMIT, RELATION, INSERT,
                         UPDATE,    MOVE,  DELETE, TRUNCATE};

    for (size_t i = 0; i < COUNT_OF(all); i++) {
        for (size_t at = 0; at < all[i].length; at++) {
            status spoiled = parse_copy(all[i], all[i].length, at, '\xff');

            assert_true(spoiled == STATUS_OK || spoiled == STATUS_CORRUPT);
            assert_int_equal(parse_copy(all[i], at, SIZE_MAX, 0), STATUS_CORRUPT);
        }
        assert_int_equal(parse_copy(all[i], all[i].length + 1, SIZE_MAX, 0), STATUS_CORRUPT);
    }
    assert_int_equal(parse_copy(INSERT, INSERT.length, DATA("").length, 'D'), STATUS_CORRUPT);
}

TEST(a_reply_has_the_position_thrice)
{
    buffer out = {0};

    pgoutput_write_reply(&out, 0x100000020, 946684800000005, true);
    assert_true(slice_equals(
        buffer_slice(&out),
        SLICE("r\0\0\0\1\0\0\0\x20\0\0\0\1\0\0\0\x20\0\0\0\1\0\0\0\x20\0\0\0\0\0\0\0\5\1")));
    buffer_free(&out);
}

TEST(a_snapshot_sees_what_has_ended_also_across_the_wrap)
{
    assert_true(pgoutput_is_visible(99, SLICE("100:104:100,102")));
    assert_true(pgoutput_is_visible(101, SLICE("100:104:100,102")));
    assert_false(pgoutput_is_visible(102, SLICE("100:104:100,102")));
    assert_false(pgoutput_is_visible(104, SLICE("100:104:")));
    assert_true(pgoutput_is_visible(UINT32_MAX, SLICE("4294967300:4294967300:")));
    assert_false(pgoutput_is_visible(3, SLICE("4294967290:4294967290:")));
    assert_false(pgoutput_is_visible(3, SLICE("4294967299:4294967301:4294967299")));
}

static void check_column(column_kind kind, bool is_array, const char *value, const char *expected)
{
    json_object *made = column_json((link_column){"column", kind, is_array}, slice_of(value));

    assert_string_equal(json_object_to_json_string_ext(made, JSON_C_TO_STRING_PLAIN), expected);
    json_object_put(made);
}

TEST(columns_keep_their_values)
{
    check_column(COLUMN_DECIMAL, false, "12345678901234567.890", "12345678901234567.890");
    check_column(COLUMN_DECIMAL, false, "NaN", "null");
    check_column(COLUMN_TEXT, true, "{a,\"b, \\\"c\\\"\",NULL,\"NULL\",\"\"}",
                 "[\"a\",\"b, \\\"c\\\"\",\"NULL\",\"\"]");
    check_column(COLUMN_DECIMAL, true, "[0:1][1:1]={{1.50},{2}}", "[1.50,2]");
    check_column(COLUMN_BOOLEAN, true, "{}", "[]");
    check_column(COLUMN_UTC_TIME, false, "0000-00-00 00:00:00", "null");
    check_column(COLUMN_JSON, false, "{broken", "\"{broken\"");
}

TEST(a_mysql_url_is_taken_apart)
{
    mysql_address address;
    error err;

    assert_int_equal(
        mysql_address_parse(&address, "mysql://a%40b:p%2Fw@[::1]:3307/my%20shop?ssl-ca=/a%20b.pem",
                            &pool, &err),
        STATUS_OK);
    assert_string_equal(address.user, "a@b");
    assert_string_equal(address.password, "p/w");
    assert_string_equal(address.host, "::1");
    assert_string_equal(address.database, "my shop");
    assert_string_equal(address.authority, "/a b.pem");
    assert_int_equal(address.port, 3307);
    assert_int_equal(address.tls, TLS_VERIFY_IDENTITY);
    assert_int_equal(mysql_address_parse(&address, "mysql://host/", &pool, &err), STATUS_INVALID);
    assert_int_equal(mysql_address_parse(&address, "mysql://host/a?ssl=1", &pool, &err),
                     STATUS_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_and_transactions_are_read),
        cmocka_unit_test(rows_have_their_old_and_new_values),
        cmocka_unit_test(a_message_that_is_cut_longer_or_spoiled_is_never_overrun),
        cmocka_unit_test(a_reply_has_the_position_thrice),
        cmocka_unit_test(a_snapshot_sees_what_has_ended_also_across_the_wrap),
        cmocka_unit_test(columns_keep_their_values),
        cmocka_unit_test(a_mysql_url_is_taken_apart),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&pool);
    return failures;
}
