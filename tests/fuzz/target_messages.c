/* What databases, queues, clusters and writers send. The first line names the kind of message. */
#include "base/utf8_text.h"
#include "events/event_input.h"
#include "opensearch/packed_offer.h"
#include "opensearch/reply.h"
#include "shop.h"
#include "sync/column_json.h"
#include "sync/id_message.h"
#include "sync/offer_patch.h"
#include "sync/offer_write.h"
#include "sync/pgoutput.h"
#include "sync/topic_letter.h"

static record_reader *records(void)
{
    static record_reader *reader;
    static const record_options options = {.source = {"shop", 4}};
    const record_terms terms = {currency_parse(SLICE("EUR")),
                                {.declared = "fee:money:fee_currency,made:time"}};
    error err;

    if (reader == NULL) {
        fuzz_require_ok(record_reader_open(&reader, &options, &err), &err);
        fuzz_require_ok(record_reader_set_terms(reader, &terms, &err), &err);
    }
    return reader;
}

static void make_offer(json_object *row)
{
    buffer scratch = {0};
    offer item;
    bool is_kept;
    error err = {0};

    if (json_object_is_type(row, json_type_object) &&
        fuzz_accepts(record_read_json(&item, &is_kept, records(), row, &err), &err) && is_kept)
        (void)offer_hash(&item, &scratch);
    buffer_free(&scratch);
}

static void require_inside(slice_list values, slice bytes)
{
    for (size_t i = 0; i < values.count; i++) {
        slice value = values.items[i];

        ASSERT(value.data == NULL || (value.data >= bytes.data &&
                                      value.data + value.length <= bytes.data + bytes.length));
    }
}

static void read_pgoutput(slice bytes, arena *pool)
{
    pgoutput_message message;
    error err = {0};

    if (fuzz_accepts(pgoutput_parse(&message, bytes, pool, &err), &err)) {
        require_inside(message.columns, bytes);
        require_inside(message.before, bytes);
        require_inside(message.after, bytes);
    }
    (void)pgoutput_position_parse(arena_copy(pool, bytes).data);
    (void)pgoutput_is_visible(101, bytes);
}

static void read_column(slice value, arena *pool)
{
    (void)pool;
    for (column_kind kind = 0; kind <= COLUMN_UTC_TIME && utf8_is_text(value); kind++) {
        json_object *row = fuzz_json(SLICE("{\"id\":1,\"title\":\"Mug\",\"price\":2}"));

        json_object_object_add(row, "one", column_json((link_column){"one", kind, false}, value));
        json_object_object_add(row, "all", column_json((link_column){"all", kind, true}, value));
        make_offer(row);
        json_object_put(row);
    }
}

static void check_letter(topic_bytes bytes, arena *pool)
{
    buffer letter = {0};
    topic_bytes again;
    int64_t version;

    topic_letter_write(&letter, bytes, 7);
    ASSERT(topic_letter_read(&again, &version, buffer_slice(&letter), pool) && version == 7);
    fuzz_require_same(again.key, bytes.key, "a dead letter's key");
    fuzz_require_same(again.value, bytes.value, "a dead letter's value");
    (void)topic_letter_read(&again, &version, bytes.value, pool);
    buffer_free(&letter);
}

/* Plain offers, Debezium or Canal: a line with the key, and then the value. */
static void read_topic(slice rest, arena *pool)
{
    json_object *settings = fuzz_json(
        SLICE("{\"column_types\":{\"fee\":\"decimal(10,2)\",\"made\":\"datetime\",\"day\":\"date\","
              "\"specs\":\"json\"},\"table\":[\"shop.*\",\"goods\"]}"));
    topic_bytes bytes = {.key = fuzz_take_line(&rest)};
    topic_message message;
    error err = {0};

    bytes.value = rest;
    if (fuzz_accepts(topic_message_read(&message, bytes, settings, &err), &err) &&
        fuzz_accepts(topic_message_settle_declared(&message, settings,
                                                   record_reader_schema(records()), &err),
                     &err)) {
        for (size_t i = 0; i < message.rows.count; i++)
            make_offer(message.rows.items[i].after);
    }
    topic_message_free(&message);
    json_object_put(settings);
    check_letter(bytes, pool);
}

static void read_ids(slice message, arena *pool)
{
    string_table ids = {0};
    error err = {0};

    (void)pool;
    fuzz_accepts(id_message_read(&ids, message, &err), &err);
    for (size_t i = 0; i < string_table_count(&ids); i++)
        ASSERT(utf8_is_text(string_table_get(&ids, i)));
    string_table_free(&ids);
}

/* `scanned` is what the quick scanner made of the same line, or NULL. */
static void read_patch(json_object *body, const quick_patch *scanned)
{
    offer current = OFFER_EMPTY;
    offer_patch patch = {0};
    offer patched;
    error err = {0};
    bool is_read = fuzz_accepts(offer_patch_read(&patch, body, &err), &err);

    if (scanned != NULL) {
        ASSERT(is_read && patch.rest == NULL && patch.quick.fields == scanned->fields);
        for (quick_field which = 0; which < QUICK_COUNT; which++)
            ASSERT(!quick_patch_has(scanned, which) ||
                   patch.quick.values.of[which] == scanned->values.of[which]);
    }
    current.id = SLICE("A1");
    current.title = SLICE("Mug");
    if (is_read)
        fuzz_accepts(offer_patch_apply(&patched, &current, &patch, currency_parse(SLICE("EUR")),
                                       records(), &err),
                     &err);
    json_object_put(patch.rest);
}

/* The quick scanner has to agree with the JSON parser. */
static void read_write(slice line, arena *pool)
{
    offer_write quick;
    offer_write slow;
    json_object *of_quick;
    json_object *of_slow;
    error err = {0};
    bool is_read = fuzz_accepts(offer_write_parse(&quick, &of_quick, line, true, &err), &err);

    (void)pool;
    ASSERT(is_read == (offer_write_parse(&slow, &of_slow, line, false, &err) == STATUS_OK));
    if (is_read) {
        ASSERT(quick.kind == slow.kind && quick.version == slow.version);
        ASSERT(slice_equals(quick.source, slow.source) && slice_equals(quick.id, slow.id));
        if (slow.kind == CHANGE_PATCH)
            read_patch(slow.body, quick.body == NULL ? &quick.quick : NULL);
        else
            make_offer(slow.body);
    }
    json_object_put(of_quick);
    json_object_put(of_slow);
}

static void check_event(const event *item)
{
    buffer packed = {0};
    buffer repacked = {0};
    event again;

    event_pack(&packed, item);
    ASSERT(event_unpack(&again, buffer_slice(&packed)));
    event_pack(&repacked, &again);
    ASSERT(slice_equals(buffer_slice(&packed), buffer_slice(&repacked)));
    buffer_free(&packed);
    buffer_free(&repacked);
}

static void read_event(slice text, arena *pool)
{
    const read_request request = shop_request(NULL);
    json_object *given;
    reading within;
    event item;
    error err = {0};

    (void)pool;
    if (event_unpack(&item, text))
        check_event(&item);
    if (json_parse(&given, text, &err) != STATUS_OK)
        return;
    fuzz_require_ok(reading_begin(&within, shop_service(), &request, &err), &err);
    if (fuzz_accepts(event_read(&item, &(event_reader){&within, .is_trusted = true}, given, &err),
                     &err))
        check_event(&item);
    reading_end(&within);
    json_object_put(given);
}

static void walk_reply(const reply *value, arena *pool)
{
    size_t count = 0;
    document_offer unpacked;

    (void)reply_integer(value);
    (void)reply_number(value);
    (void)packed_offer_read(&unpacked, reply_string(value, pool), 1, pool);
    FOR_EACH_REPLY(inner, value)
    {
        walk_reply(inner, pool);
        count++;
    }
    ASSERT(count == value->count);
}

static void read_reply(slice text, arena *pool)
{
    slice ended = fuzz_isolate((slice){arena_copy(pool, text).data, text.length + 1});
    const reply *parsed = reply_parse(slice_first(ended, text.length), pool);

    if (parsed != NULL)
        walk_reply(parsed, pool);
    (void)reply_at(parsed, "hits.total.value");
}

static void run(slice input, arena *pool)
{
    static const struct {
        const char *name;
        void (*read)(slice message, arena *pool);
    } kinds[] = {
        {"pgoutput", read_pgoutput}, {"column", read_column}, {"topic", read_topic},
        {"ids", read_ids},           {"write", read_write},   {"event", read_event},
        {"cluster", read_reply},
    };
    slice name = fuzz_take_line(&input);

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (slice_is(name, kinds[i].name))
            kinds[i].read(fuzz_isolate(input), pool);
    }
}

const fuzz_target fuzz_messages = {"messages", .run = run};
