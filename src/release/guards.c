#include "release/guards.h"

#include "base/buffer.h"
#include "model/money.h"

#include <inttypes.h>

enum { DEFAULT_MAX_DROP = 20, DEFAULT_MAX_REJECTED = 10, DEFAULT_MAX_PRICE_MOVES = 10, ALL = 100 };

/* `20` or `20%`; `off` is 100%, which nothing is over. */
static bool parse_percent(amount *out, json_object *value)
{
    slice text = slice_trim(slice_of(json_object_get_string(value)));

    *out = (amount)ALL * AMOUNT_UNIT;
    if (slice_is_ignoring_case(text, "off") || slice_is(text, "false"))
        return true;
    if (slice_ends_with(text, SLICE("%")))
        text = slice_trim(slice_first(text, text.length - 1));
    return amount_parse(out, text) && *out <= (amount)ALL * AMOUNT_UNIT;
}

static status check_percent(json_object *value, error *err)
{
    amount percent;

    if (parse_percent(&percent, value))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "write a percentage from 0 to 100, such as 20%%, or off");
}

const json_rule guard_rules[] = {
    {"max_drop", RULE_ANY, .check = check_percent},
    {"max_rejected", RULE_ANY, .check = check_percent},
    {"max_price_moves", RULE_ANY, .check = check_percent},
    {"max_removed", RULE_ANY, .check = check_percent},
    {"allow_empty", .kind = RULE_BOOLEAN},
    {"always_hold", .kind = RULE_BOOLEAN},
    {0},
};

void guards_add_reason(json_object *reasons, const char *guard, const char *message)
{
    json_object *reason = json_append_object(reasons);

    json_set_string(reason, "guard", guard);
    json_set_string(reason, "message", message);
}

typedef struct share {
    const char *guard;
    int usual_limit;
    int64_t part;
    int64_t whole;
} share;

/* The message is the share, what it is a share of, the limit and then any example. */
static void check_share(json_object *reasons, const guard_facts *facts, share found, buffer *what,
                        const char *example)
{
    json_object *given = json_member(facts->settings, found.guard);
    amount limit = (amount)found.usual_limit * AMOUNT_UNIT;
    buffer message = {0};

    if (given != NULL)
        (void)parse_percent(&limit, given);
    if (found.whole > 0 &&
        (__int128)found.part * ALL * AMOUNT_UNIT > (__int128)found.whole * limit) {
        /* Rounded up, so that a share which is over the limit never reads as the limit. */
        int64_t tenths = (found.part * ALL * 10 + found.whole - 1) / found.whole;

        amount_write(&message, tenths * (AMOUNT_UNIT / 10), 0);
        buffer_printf(&message, "%% %s; the limit is ", buffer_string(what));
        amount_write(&message, limit, 0);
        buffer_printf(&message, "%%%s", example);
        guards_add_reason(reasons, found.guard, buffer_string(&message));
    }
    buffer_free(&message);
    buffer_clear(what);
}

static void check_prices(json_object *reasons, const guard_facts *facts, buffer *what)
{
    static const struct {
        const char *member;
        const char *words;
    } kinds[] = {
        {"doubled", "doubled or more"},
        {"halved", "fell by half or more"},
        {"lost", "went to zero or are missing"},
        {"other_currency", "changed currency"},
    };
    json_object *prices = json_member(facts->difference, "prices");
    json_object *largest = json_member(prices, "largest");
    share moved = {"max_price_moves", DEFAULT_MAX_PRICE_MOVES, 0,
                   json_member_integer(prices, "compared")};

    if (json_length(largest) == 0)
        return;
    buffer_append_string(what, "of prices");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        int64_t count = json_member_integer(prices, kinds[i].member);

        if (count > 0)
            buffer_printf(what, "%s %s", moved.part > 0 ? " or" : "", kinds[i].words);
        moved.part += count;
    }
    buffer_printf(what, " (%" PRId64 " of %" PRId64 ")", moved.part, moved.whole);

    json_object *first = json_object_array_get_idx(largest, 0);
    const char *after = json_member_string(first, "after");
    char *example =
        string_format(". Offer %.*s went from %s to %s",
                      SLICE_ARGUMENTS(slice_excerpt(json_slice(json_member(first, "id")))),
                      json_member_string(first, "before"), after != NULL ? after : "no price");

    check_share(reasons, facts, moved, what, example);
    free(example);
}

static void check_counts(json_object *reasons, const guard_facts *facts, guard_counts counts,
                         const char *high_name)
{
    buffer what = {0};

    if (counts.after == 0)
        return;
    buffer_printf(&what, "fewer %s than %s (%" PRId64 ", down from %" PRId64 ")", facts->noun.many,
                  high_name, counts.after, counts.high);
    check_share(reasons, facts,
                (share){"max_drop", DEFAULT_MAX_DROP, counts.high - counts.after, counts.high},
                &what, "");
    buffer_printf(&what, "of the live %s are gone (%" PRId64 " of %" PRId64 ")", facts->noun.many,
                  counts.removed, counts.before);
    check_share(reasons, facts, (share){"max_removed", ALL, counts.removed, counts.before}, &what,
                "");
    buffer_free(&what);
}

void guards_check_removal(json_object *reasons, json_object *settings, guard_counts counts,
                          item_noun noun)
{
    char *empty = string_format("the query gives no %s", noun.many);

    if (counts.after == 0 && !json_object_get_boolean(json_member(settings, "allow_empty")))
        guards_add_reason(reasons, "allow_empty", empty);
    free(empty);
    check_counts(reasons, &(guard_facts){.settings = settings, .noun = noun}, counts, "before");
    if (json_object_get_boolean(json_member(settings, "always_hold")))
        guards_add_reason(reasons, "always_hold", "this source is always held");
}

void guards_check(json_object *reasons, const guard_facts *facts)
{
    int64_t offers = json_member_integer(facts->staged, "offers");
    int64_t rejected = json_member_integer(facts->staged, "rejected");
    int64_t rows = offers + rejected + json_member_integer(facts->staged, "unpublished") +
                   json_member_integer(facts->staged, "dropped") +
                   json_member_integer(facts->staged, "duplicates");
    int64_t before = json_member_integer(facts->difference, "before");
    int64_t removed = json_member_integer(facts->difference, "removed");
    int64_t high = MAXIMUM(facts->high, before);
    buffer what = {0};

    buffer_printf(&what, "no row of the feed gives any %s", facts->noun.one);
    if (offers == 0 && !json_object_get_boolean(json_member(facts->settings, "allow_empty")))
        guards_add_reason(reasons, "allow_empty",
                          rows > 0 ? buffer_string(&what) : "the feed is empty");
    buffer_clear(&what);
    buffer_printf(&what, "the %d-day high", GUARD_HIGH_DAYS);
    check_counts(reasons, facts, (guard_counts){before, high, offers, removed},
                 buffer_string(&what));
    buffer_clear(&what);
    buffer_printf(&what, "of rows were rejected (%" PRId64 " of %" PRId64 ")", rejected, rows);
    check_share(reasons, facts, (share){"max_rejected", DEFAULT_MAX_REJECTED, rejected, rows},
                &what, "");
    check_prices(reasons, facts, &what);
    buffer_free(&what);
}
