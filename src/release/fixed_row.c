#include "release/fixed_row.h"

#include "base/clock.h"
#include "feed/characters.h"
#include "feed/date.h"
#include "feed/price.h"
#include "feed/reshaper.h"
#include "store/catalog.h"

static status refuse(const char *column_name, slice value, const char *reason, error *err)
{
    return error_set(err, STATUS_INVALID, "%s \"%.*s\" %s", column_name,
                     SLICE_ARGUMENTS(slice_excerpt(value)), reason);
}

/* What the whole file shows of its spelling, which is only looked for once a value is ambiguous. */
static notation settled_notation(fixed_reader *reader, notation one, notation other)
{
    arena pool = {0};
    csv_reader csv = {reader->table->text, reader->header.separator, reader->header.end,
                      .pool = &pool};

    while (!reader->is_surveyed && csv_read_row(&csv)) {
        written_price price;
        notation_clue clue;
        moment time;

        if (price_read(&price, named_cell(&csv, &reader->header, FIXED_PRICE), NOTATION_UNKNOWN))
            reader->is_shown[price.clue.shown] = true;
        for (fixed_column which = FIXED_STARTS; which <= FIXED_ENDS; which++) {
            slice text = named_cell(&csv, &reader->header, which);

            if (text.length > 0 && date_read(&time, &clue, text, NOTATION_UNKNOWN))
                reader->is_shown[clue.shown] = true;
        }
    }
    reader->is_surveyed = true;
    free(csv.cells.items);
    arena_free(&pool);
    if (reader->is_shown[one] == reader->is_shown[other])
        return NOTATION_UNKNOWN;
    return reader->is_shown[one] ? one : other;
}

static status read_price(amount *out, fixed_reader *reader, const channel *owner, slice text,
                         error *err)
{
    slice stated = named_cell(&reader->csv, &reader->header, FIXED_CURRENCY);
    written_price price;

    if (!price_read(&price, text, NOTATION_UNKNOWN))
        return refuse("price", text, "is not an amount; write it like 19.99", err);
    if (price.clue.is_ambiguous) {
        notation spelled =
            reader->table->numbers != NOTATION_UNKNOWN
                ? reader->table->numbers
                : settled_notation(reader, NOTATION_DECIMAL_POINT, NOTATION_DECIMAL_COMMA);

        if (spelled == NOTATION_UNKNOWN && owner->decimals > 2 &&
            price.as_thousands == NOTATION_DECIMAL_COMMA)
            spelled = NOTATION_DECIMAL_POINT;
        else if (spelled == NOTATION_UNKNOWN)
            spelled =
                currency_is_priced_whole(owner->currency) ? price.as_thousands : price.clue.likely;
        if (spelled == NOTATION_UNKNOWN || !price_read(&price, text, spelled))
            return refuse(
                "price", text,
                "could mean thousands or decimals; write it like 2450 or 2.45, or give --locale",
                err);
    }
    if ((stated.length > 0 && !currency_mention_read(&price.mention, stated)) ||
        (price.mention.unit != CURRENCY_NONE && price.mention.unit != owner->currency) ||
        (price.mention.sign != NULL && !currency_sign_fits(price.mention.sign, owner->currency)))
        return error_set(err, STATUS_INVALID,
                         "the price is not in %s, as the channel %s is; convert it",
                         currency_name(owner->currency).letters, owner->name.data);
    if (price.value == 0)
        return refuse("price", text,
                      "is zero; leave it empty to delete it, or give it away with a price rule",
                      err);
    if (amount_round(price.value, owner->decimals) != price.value)
        return refuse("price", text, "has more decimals than the channel; round it", err);
    *out = price.value;
    return STATUS_OK;
}

static status read_time(moment *out, fixed_reader *reader, fixed_column which, error *err)
{
    const char *name = which == FIXED_STARTS ? "starts" : "ends";
    slice text = named_cell(&reader->csv, &reader->header, which);
    notation_clue clue;

    if (text.length == 0)
        return STATUS_OK;
    if (!date_read(out, &clue, text, NOTATION_UNKNOWN))
        return refuse(name, text, "is not a time; write it like 2027-06-01", err);
    if (!clue.is_ambiguous)
        return STATUS_OK;

    notation spelled = reader->table->dates != NOTATION_UNKNOWN
                           ? reader->table->dates
                           : settled_notation(reader, NOTATION_DAY_FIRST, NOTATION_MONTH_FIRST);

    spelled = spelled != NOTATION_UNKNOWN ? spelled : clue.likely;
    if (spelled == NOTATION_UNKNOWN || !date_read(out, &clue, text, spelled))
        return refuse(
            name, text,
            "could have the day or the month first; write it like 2027-06-01, or give --locale",
            err);
    return STATUS_OK;
}

static status read_terms(fixed_price *out, fixed_reader *reader, error *err)
{
    slice flag = named_cell(&reader->csv, &reader->header, FIXED_DISCOUNTABLE);
    status result;

    if ((result = read_time(&out->starts, reader, FIXED_STARTS, err)) != STATUS_OK ||
        (result = read_time(&out->ends, reader, FIXED_ENDS, err)) != STATUS_OK)
        return result;
    if (out->starts != MOMENT_NONE && out->ends != MOMENT_NONE &&
        moment_seconds(out->ends) +
                (moment_kind_of(out->ends) == MOMENT_DATE ? SECONDS_PER_DAY : 0) <=
            moment_seconds(out->starts))
        return error_set(err, STATUS_INVALID, "the price ends before it starts; correct the dates");
    out->is_discountable =
        characters_are_one_of(flag, NAMES("true", "yes", "y", "1", "x", "wahr", "ja", "vrai"));
    if (!out->is_discountable &&
        !characters_are_one_of(flag, NAMES("", "false", "no", "n", "0", "falsch", "nein", "faux")))
        return refuse("discountable", flag, "is neither true nor false", err);
    return STATUS_OK;
}

/* Names are in lower case, which a spreadsheet may not have left them in. */
static slice read_name(fixed_reader *reader, fixed_column which, slice fallback)
{
    slice name = without_formula_guard(named_cell(&reader->csv, &reader->header, which));
    char *lowered = NULL;

    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] == ascii_lower(name.data[i]))
            continue;
        if (lowered == NULL)
            lowered = memcpy(ARENA_ARRAY(&reader->table->pool, char, name.length), name.data,
                             name.length);
        lowered[i] = ascii_lower(name.data[i]);
    }
    name.data = lowered != NULL ? lowered : name.data;
    return name.length > 0 ? name : fallback;
}

status fixed_row_read(fixed_price *out, fixed_reader *reader, error *err)
{
    slice price = named_cell(&reader->csv, &reader->header, FIXED_PRICE);
    status result;

    *out = (fixed_price){
        .channel = read_name(reader, FIXED_CHANNEL, reader->table->default_channel),
        .source = read_name(reader, FIXED_SOURCE, reader->table->default_source),
        .id = without_formula_guard(named_cell(&reader->csv, &reader->header, FIXED_ID)),
        .amount = AMOUNT_NONE,
    };
    if (out->id.length == 0)
        return error_set(err, STATUS_INVALID, "the id is missing; give the row one");
    if (out->channel.length == 0 || out->source.length == 0)
        return error_set(err, STATUS_INVALID,
                         "the %s is missing; give it in a column, or for all rows with --%s",
                         out->channel.length == 0 ? "channel" : "source",
                         out->channel.length == 0 ? "channel" : "source");
    if ((reader->last_channel == NULL || !slice_equals(reader->last_channel->name, out->channel)) &&
        (result = rule_book_find_channel(&reader->last_channel, reader->table->book, out->channel,
                                         reader->suggests, err)) != STATUS_OK)
        return result;
    if ((out->currency = reader->last_channel->currency) == CURRENCY_NONE)
        return error_set(err, STATUS_INVALID,
                         "the channel has no currency until the first import; import a feed first");
    if ((result = name_check("source", out->source, err)) != STATUS_OK || price.length == 0 ||
        (result = read_price(&out->amount, reader, reader->last_channel, price, err)) != STATUS_OK)
        return result;
    return read_terms(out, reader, err);
}
