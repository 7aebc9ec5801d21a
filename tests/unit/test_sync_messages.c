/* What the bytes of a topic's or a queue's message say. */
#include "sync/id_message.h"
#include "sync/topic_letter.h"
#include "unit.h"

/* JSON with ' for each ", which reads better in C. */
static slice quoted(arena *pool, const char *text)
{
    slice copy = arena_copy(pool, slice_of(text));

    for (char *mark = (char *)copy.data; (mark = strchr(mark, '\'')) != NULL;)
        *mark = '"';
    return copy;
}

static void describe(buffer *out, const topic_message *message)
{
    static const char *const kinds[] = {[MESSAGE_NOTHING] = "nothing",
                                        [MESSAGE_ROWS] = "",
                                        [MESSAGE_TOMBSTONE] = "tombstone",
                                        [MESSAGE_TRUNCATE] = "truncate"};

    buffer_append_string(out, kinds[message->kind]);
    for (size_t i = 0; i < message->rows.count; i++) {
        if (message->rows.items[i].before != NULL) {
            buffer_append_byte(out, '-');
            json_write_tree(out, message->rows.items[i].before);
        }
        if (message->rows.items[i].after != NULL)
            json_write_tree(out, message->rows.items[i].after);
    }
}

/* `expected` is the rows, each old one after a `-`, or else `!` and a part of the error. */
static void check(const char *settings_text, const char *value, const char *expected)
{
    arena pool = {0};
    buffer found = {0};
    json_object *settings;
    topic_message message;
    error err;

    assert_int_equal(json_parse(&settings, quoted(&pool, settings_text), &err), STATUS_OK);
    if (topic_message_read(&message, (topic_bytes){.value = quoted(&pool, value)}, settings,
                           &err) == STATUS_OK)
        describe(&found, &message);
    else
        buffer_printf(&found, "!%s",
                      strstr(err.message, expected + 1) != NULL ? expected + 1 : err.message);
    assert_written(&found, quoted(&pool, expected).data);
    topic_message_free(&message);
    json_object_put(settings);
    buffer_free(&found);
    arena_free(&pool);
}

static void check_column(const char *schema, const char *value, const char *expected)
{
    char *message = string_format("{'schema':{'fields':[{'field':'after','fields':[{'field':'c',%s}"
                                  "]}]},'payload':{'op':'c','after':{'c':%s}}}",
                                  schema, value);
    char *row = string_format(expected[0] == '!' ? "%s" : "{'c':%s}", expected);

    check("{}", message, row);
    free(message);
    free(row);
}

#define DECIMAL(scale)                                                                             \
    "'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'" #scale "'}"
#define TIME(name) "'name':'io.debezium.time." #name "'"

TEST(decimals_are_exact)
{
    check_column(DECIMAL(2), "'B88='", "19.99");
    check_column(DECIMAL(2), "'nA=='", "-1.00");
    check_column(DECIMAL(2), "'AIA='", "1.28");
    check_column(DECIMAL(4), "'BQ=='", "0.0005");
    check_column(DECIMAL(2), "'AA=='", "0.00");
    check_column(DECIMAL(0), "'AQAAAAAAAAAA'", "'18446744073709551616'");
    check_column(DECIMAL(-2), "'BQ=='", "'500'");
    check_column(DECIMAL(2), "19.90", "19.90");
    check_column(DECIMAL(2), "null", "null");
    check_column("'items':{" DECIMAL(1) "}", "['BQ==',null]", "[0.5,null]");
    check_column("'type':'struct'", "{'scale':3,'value':'CZI='}", "2.450");
    check_column(DECIMAL(2), "'1.5'", "!not a decimal in base64");
    check_column(DECIMAL(999999999), "'BQ=='", "!not a decimal in base64");
}

TEST(times_become_iso_8601)
{
    check_column(TIME(Date), "20819", "'2027-01-01'");
    check_column(TIME(Timestamp), "-1", "'1969-12-31T23:59:59.999'");
    check_column(TIME(MicroTimestamp), "1798797600000000", "'2027-01-01T10:00:00'");
    check_column(TIME(NanoTimestamp), "1798797600000000000", "'2027-01-01T10:00:00'");
    check_column(TIME(MicroTime), "36061000000", "'10:01:01'");
    check_column(TIME(MicroTimestamp), "9223372036825200000", "null");
    check_column(TIME(Date), "9223372036854775807", "null");
}

TEST(a_price_without_a_schema_is_never_guessed)
{
    const char *message = "{'op':'c','after':{'price':'B88='}}";

    check("{}", message, "!column_types");
    check("{'column_types':{'price':'DECIMAL(10, 2)'}}", message, "{'price':19.99}");
    check("{'map':{'price':'cost'}}", "{'op':'c','after':{'cost':'B88='}}", "!column_types");
    check("{}", "{'op':'c','after':{'price':'2.450'}}", "{'price':2.450}");
    check("{}", "{'op':'c','after':{'price':'1980'}}", "{'price':'1980'}");
    check("{}", "{'op':'d','before':{'id':1,'price':'AA=='}}", "-{'id':1,'price':'AA=='}");
    check("{'column_types':{'a':'datetime','b':'datetime(6)'}}",
          "{'op':'r','after':{'a':1000,'b':1000000}}",
          "{'a':'1970-01-01T00:00:01','b':'1970-01-01T00:00:01'}");
}

TEST(debezium_has_more_than_rows)
{
    check("{}", "{'op':'t','source':{'db':'a','table':'b'}}", "truncate");
    check("{'table':'c'}", "{'op':'t','source':{'db':'a','table':'b'}}", "nothing");
    check("{}", "{'op':'m','source':{}}", "nothing");
    check("{}", "{'op':'x','source':{}}", "!format: json");
    check("{'format':'json'}", "{'op':'x','after':1}", "{'op':'x','after':1}");
    check("{}", "{'op':'c','after':'{}'}", "!ExtractNewDocumentState");
    check("{}", "{'schema':null,'payload':null}", "tombstone");
    check("{}", "{'id':1,'__deleted':'false','__op':'u'}", "{'id':1}");
    check("{}", "{'id':1,'__deleted':'true'}", "-{'id':1}");
    check("{}", "{'op':'u','before':{'a':'long'},'after':{'a':'__debezium_unavailable_value'}}",
          "-{'a':'long'}{'a':'long'}");
}

TEST(canal_gives_the_old_row_whole)
{
    const char *settings = "{'table':'goods','format':'canal'}";

    check(settings,
          "{'isDdl':false,'type':'UPDATE','table':'Goods','mysqlType':{'a':'double','b':'json'},"
          "'data':[{'id':'02','a':'1.50','b':'[1]'}],'old':[{'id':'01'}]}",
          "-{'id':'01','a':1.50,'b':[1]}{'id':'02','a':1.50,'b':[1]}");
    check(settings, "{'isDdl':false,'type':'QUERY','table':'goods','data':null}", "nothing");
    check(settings, "{'isDdl':false,'type':'INSERT','table':'goods'}", "!binlog_format=ROW");
    check(settings, "{'id':1}", "!check `format`");
}

TEST(a_message_that_is_no_offer_says_why)
{
    check("{}", "42", "!expected an offer");
    check("{}", "[{},7]", "!expected an offer");
    check("{}", "{'id':", "!not valid JSON");
    check("{'format':'debezium'}", "[1]", "!expected a row");
}

TEST(a_key_is_kept_as_it_was_written)
{
    static const char *const cases[][2] = {
        {"0042", "'0042'"},
        {"'a b'", "'a b'"},
        {"{A-1}", "'{A-1}'"},
        {"Struct{id=42,shop=7}", "{'id':'42','shop':'7'}"},
        {"{'schema':{},'payload':{'id':7}}", "{'id':7}"},
    };
    arena pool = {0};
    error err;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        topic_bytes bytes = {.key = quoted(&pool, cases[i][0]), .is_tombstone = true};
        topic_message message;

        assert_int_equal(topic_message_read(&message, bytes, NULL, &err), STATUS_OK);
        assert_slice(json_text(message.key), quoted(&pool, cases[i][1]).data);
        topic_message_free(&message);
    }
    arena_free(&pool);
}

TEST(a_letter_gives_back_any_bytes)
{
    const topic_bytes cases[] = {
        {SLICE("k"), SLICE("{\"é\"\n"), false},
        {SLICE("\xFF"), SLICE("\0\1"), false},
        {SLICE("k"), SLICE(""), false},
        {SLICE(""), SLICE(""), true},
    };
    arena pool = {0};
    buffer letter = {0};
    topic_bytes read;
    int64_t version;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_clear(&letter);
        topic_letter_write(&letter, cases[i], INT64_MAX);
        assert_true(topic_letter_read(&read, &version, buffer_slice(&letter), &pool));
        assert_true(slice_equals(read.key, cases[i].key));
        assert_true(slice_equals(read.value, cases[i].value));
        assert_int_equal(read.is_tombstone, cases[i].is_tombstone);
        assert_int_equal(version, INT64_MAX);
    }
    assert_false(topic_letter_read(&read, &version, SLICE("42"), &pool));
    buffer_free(&letter);
    arena_free(&pool);
}

TEST(ids_are_exact_and_come_once)
{
    string_table ids = {0};
    error err;

    assert_int_equal(id_message_read(&ids, SLICE("0042"), &err), STATUS_OK);
    assert_int_equal(id_message_read(&ids, SLICE("[\"0042\", 9007199254740993]"), &err), STATUS_OK);
    assert_int_equal(id_message_read(&ids, SLICE("[99999999999999999999]"), &err), STATUS_INVALID);
    assert_int_equal(id_message_read(&ids, SLICE("\"a\\u0000b\""), &err), STATUS_INVALID);
    assert_int_equal(string_table_count(&ids), 2);
    assert_slice(string_table_get(&ids, 0), "0042");
    assert_slice(string_table_get(&ids, 1), "9007199254740993");
    string_table_free(&ids);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_exact),
        cmocka_unit_test(times_become_iso_8601),
        cmocka_unit_test(a_price_without_a_schema_is_never_guessed),
        cmocka_unit_test(debezium_has_more_than_rows),
        cmocka_unit_test(canal_gives_the_old_row_whole),
        cmocka_unit_test(a_message_that_is_no_offer_says_why),
        cmocka_unit_test(a_key_is_kept_as_it_was_written),
        cmocka_unit_test(a_letter_gives_back_any_bytes),
        cmocka_unit_test(ids_are_exact_and_come_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
