#include "feed/evidence.h"

#include "feed/date.h"
#include "feed/number.h"
#include "feed/offer_parts.h"
#include "feed/price.h"

static void add_clues(role_clues *into, const role_clues *from)
{
    for (notation kind = 0; kind < NOTATION_COUNT; kind++) {
        into->shown[kind] |= from->shown[kind];
        into->likely[kind] |= from->likely[kind];
    }
    into->ambiguous |= from->ambiguous;
}

void evidence_count_currency(evidence *gathered, currency unit, int64_t change)
{
    size_t at = 0;

    while (at < gathered->currencies.count && gathered->currencies.items[at].unit != unit)
        at++;
    if (at == gathered->currencies.count)
        VECTOR_PUSH(&gathered->currencies, (currency_count){unit, 0});
    gathered->currencies.items[at].offers += (uint64_t)change;
}

void evidence_add(evidence *gathered, const offer_maker *maker, const offer *item, feed_place place)
{
    for (role_set first = maker->clues.ambiguous & ~gathered->clues.ambiguous; first != 0;) {
        role which = role_set_take(&first);

        gathered->ambiguous[which] =
            (example){place, excerpt_keep(&gathered->text, maker->ambiguous[which]),
                      maker->ambiguous_fields[which]};
    }
    add_clues(&gathered->clues, &maker->clues);
    if (maker->took_default_currency && gathered->without_currency.value.length == 0) {
        role which = maker_has(maker, ROLE_PRICE) ? ROLE_PRICE : ROLE_WAS_PRICE;

        gathered->without_currency =
            (example){place, .value = excerpt_keep(&gathered->text, maker_value(maker, which))};
    }
    if (item->currency != CURRENCY_NONE)
        evidence_count_currency(gathered, item->currency, 1);
}

static void keep_earlier(example *kept, example other)
{
    if (other.value.length > 0 && (kept->value.length == 0 || other.place < kept->place))
        *kept = other;
}

void evidence_merge(evidence *into, const evidence *from)
{
    add_clues(&into->clues, &from->clues);
    for (role which = 0; which < ROLE_COUNT; which++)
        keep_earlier(&into->ambiguous[which], from->ambiguous[which]);
    keep_earlier(&into->without_currency, from->without_currency);
    for (size_t i = 0; i < from->currencies.count; i++)
        evidence_count_currency(into, from->currencies.items[i].unit,
                                (int64_t)from->currencies.items[i].offers);
}

void evidence_free(evidence *gathered)
{
    free(gathered->currencies.items);
    arena_free(&gathered->text);
    *gathered = (evidence){0};
}

static bool is_date(role which)
{
    return (ROLE_BIT(which) & ROLES_OF_DATES) != 0;
}

/* The locale, else the column's own values, else those of its kindred columns, else what is likely.
 * A source of evidence that contradicts itself decides nothing, and ends the search. */
static notation decide(role which, const role_clues *clues, const feed_settings *settings)
{
    notation stated = is_date(which) ? settings->dates : settings->numbers;
    notation usual = is_date(which) ? NOTATION_DAY_FIRST : NOTATION_DECIMAL_POINT;
    notation other = usual + 1;
    bool is_price = (ROLE_BIT(which) & ROLES_OF_PRICES) != 0;
    role_set kindred = is_date(which) ? ROLES_OF_DATES : ROLES_OF_NUMBERS;
    const struct {
        const role_set *found;
        role_set among;
    } sources[] = {
        {clues->shown, ROLE_BIT(which)},
        {clues->shown, is_price ? ROLES_OF_PRICES : kindred},
        {clues->likely, ROLE_BIT(which)},
    };

    for (size_t i = 0; stated == NOTATION_UNKNOWN && i < COUNT_OF(sources); i++) {
        bool has_usual = (sources[i].found[usual] & sources[i].among) != 0;
        bool has_other = (sources[i].found[other] & sources[i].among) != 0;

        if (has_usual && has_other)
            break;
        if (has_usual || has_other)
            return has_usual ? usual : other;
    }
    return stated;
}

static bool reads_unusually(notation kind)
{
    return kind == NOTATION_DECIMAL_COMMA || kind == NOTATION_MONTH_FIRST;
}

bool evidence_settle_notations(recipe *rules, const evidence *gathered,
                               const feed_settings *settings)
{
    bool matters = false;

    for (role_set roles = ROLES_OF_NUMBERS | ROLES_OF_DATES; roles != 0;) {
        role which = role_set_take(&roles);
        notation decided = decide(which, &gathered->clues, settings);

        matters |= (gathered->clues.ambiguous & ROLE_BIT(which)) != 0 &&
                   reads_unusually(decided) != reads_unusually(rules->notations[which]);
        rules->notations[which] = decided;
    }
    return matters;
}

static void write_reading(buffer *out, role which, slice value, notation assumed)
{
    notation_clue clue;
    moment time;
    written_price price;

    /* Any number reads as a price, once it has no sign. */
    while (!is_date(which) && value.length > 0 && strchr("+->", value.data[0]) != NULL)
        value = slice_after(value, 1);
    value.length -= slice_ends_with(value, SLICE("+"));
    if (is_date(which) && date_read(&time, &clue, value, assumed))
        moment_write(out, time);
    else if (price_read(&price, value, assumed))
        amount_write(out, price.value, 0);
}

static status ambiguous_value(role which, example found, slice_list files, error *err)
{
    buffer message = {0};

    place_write(&message, found.place, files);
    buffer_printf(
        &message, ": %.*s \"%.*s\" could mean ",
        SLICE_ARGUMENTS(found.field.length > 0 ? found.field : slice_of(role_name(which))),
        SLICE_ARGUMENTS(found.value));
    write_reading(&message, which, found.value,
                  is_date(which) ? NOTATION_DAY_FIRST : NOTATION_DECIMAL_COMMA);
    buffer_append_string(&message, " or ");
    write_reading(&message, which, found.value,
                  is_date(which) ? NOTATION_MONTH_FIRST : NOTATION_DECIMAL_POINT);
    error_write(err, "%s; say which with --locale %s or --locale en-US", buffer_string(&message),
                is_date(which) ? "en-GB" : "de-DE");
    buffer_free(&message);
    return STATUS_INVALID;
}

status evidence_check_notations(const evidence *gathered, const feed_settings *settings,
                                slice_list files, error *err)
{
    for (role_set roles = gathered->clues.ambiguous; roles != 0;) {
        role which = role_set_take(&roles);

        if (decide(which, &gathered->clues, settings) == NOTATION_UNKNOWN)
            return ambiguous_value(which, gathered->ambiguous[which], files, err);
    }
    return STATUS_OK;
}

status evidence_settle_currency(recipe *rules, const evidence *gathered, slice_list files,
                                error *err)
{
    if (rules->currency != CURRENCY_NONE || rules->is_supplement ||
        gathered->without_currency.value.length == 0)
        return STATUS_OK;
    if (gathered->currencies.count == 1) {
        rules->currency = gathered->currencies.items[0].unit;
        return STATUS_OK;
    }

    buffer place = {0};

    place_write(&place, gathered->without_currency.place, files);
    error_write(err,
                "%s: price \"%.*s\" does not say which currency it is in%s; name it, as in "
                "--currency %s",
                buffer_string(&place), SLICE_ARGUMENTS(gathered->without_currency.value),
                gathered->currencies.count > 1 ? ", and the feed has several" : "",
                gathered->currencies.count > 1
                    ? currency_name(gathered->currencies.items[0].unit).letters
                    : "USD");
    buffer_free(&place);
    return STATUS_INVALID;
}
