#include "sync/offer_patch.h"

#include "feed/availability.h"
#include "feed/dialect.h"
#include "feed/price.h"
#include "search/service.h"

static const int64_t stock_limit = AMOUNT_LIMIT / AMOUNT_UNIT;

static bool read_amount(amount *out, currency *unit, slice text)
{
    written_price price;

    if (amount_parse(out, text))
        return true;
    if (!price_read(&price, text, NOTATION_UNKNOWN) || price.clue.is_ambiguous ||
        (price.mention.unit == CURRENCY_NONE && price.mention.sign != NULL))
        return false;
    *out = price.value;
    if (*unit == CURRENCY_NONE)
        *unit = price.mention.unit;
    return price.mention.unit == CURRENCY_NONE || price.mention.unit == *unit;
}

static bool read_value(int64_t *out, currency *unit, quick_field which, slice text)
{
    availability state;

    switch (which) {
    case QUICK_PRICE:
    case QUICK_SALE_PRICE:
        return read_amount(out, unit, text);
    case QUICK_STOCK:
        text.length -= slice_ends_with(text, SLICE(".0")) ? strlen(".0") : 0;
        return slice_to_integer(out, text) && *out > -stock_limit && *out < stock_limit;
    case QUICK_AVAILABILITY:
        if (text.length == 0 || !availability_read(&state, text))
            return false;
        *out = state;
        return true;
    default:
        return moment_parse(out, text);
    }
}

status offer_patch_set(offer_patch *patch, quick_field which, const slice *text, error *err)
{
    static const char *const advice[QUICK_COUNT][2] = {
        {"price", "is not an amount in one currency; write it like 19.99"},
        {"sale_price", "is not an amount in the price's currency; write it like 19.99"},
        {"sale_starts", "is not a date; write it like 2027-06-01"},
        {"sale_ends", "is not a date; write it like 2027-06-01"},
        {"stock", "is not a count; write it like 12"},
        {"availability", "is unknown; use in_stock, out_of_stock, preorder or backorder"},
    };
    static const quick_values none = {
        {AMOUNT_NONE, AMOUNT_NONE, MOMENT_NONE, MOMENT_NONE, STOCK_UNKNOWN, AVAILABILITY_IN_STOCK}};
    int64_t *value = &patch->quick.values.of[which];

    patch->quick.fields |= 1U << which;
    if (text != NULL && !read_value(value, &patch->unit, which, slice_trim(*text)))
        return error_set(err, STATUS_INVALID, "%s \"%.*s\" %s", advice[which][0],
                         SLICE_ARGUMENTS(slice_excerpt(*text)), advice[which][1]);
    if (text == NULL || (which == QUICK_SALE_PRICE && *value == 0))
        *value = none.of[which];
    return STATUS_OK;
}

static status read_currency(offer_patch *out, json_object *value, error *err)
{
    currency unit = currency_parse(json_slice(value));

    /* An offer that has no price is read with `null` for both. */
    if (value == NULL)
        return STATUS_OK;
    if (unit == CURRENCY_NONE || (out->unit != CURRENCY_NONE && out->unit != unit))
        return error_set(err, STATUS_INVALID,
                         "currency \"%.*s\" is not the price's ISO 4217 code; write it like EUR",
                         SLICE_ARGUMENTS(slice_excerpt(json_slice(value))));
    out->unit = unit;
    return STATUS_OK;
}

static bool has_object(json_object *value)
{
    for (size_t i = 0; i < json_length(value); i++) {
        if (has_object(json_object_array_get_idx(value, i)))
            return true;
    }
    return json_object_is_type(value, json_type_object);
}

static status keep_member(offer_patch *out, field which, json_object *value, error *err)
{
    bool is_map = which.id == FIELD_STOCK_BY_LOCATION || slice_is(which.name, "attributes");

    if (is_map && value != NULL && !json_object_is_type(value, json_type_object))
        return error_set(err, STATUS_INVALID, "%s has to be an object, or null to empty it",
                         which.name.data);
    if (!is_map && which.id != FIELD_ATTRIBUTE && has_object(value))
        return error_set(err, STATUS_INVALID, "%s cannot be an object; give its text",
                         which.name.data);
    if (out->rest == NULL)
        out->rest = json_object_new_object();

    char *name = string_format("%s%s", which.id == FIELD_ATTRIBUTE && !is_map ? "attributes." : "",
                               which.name.data);

    json_object_object_add(out->rest, name, json_object_get(value));
    free(name);
    return STATUS_OK;
}

static status read_member(offer_patch *out, field which, json_object *value, error *err)
{
    quick_field quick = quick_field_of(which.id);

    if (quick != QUICK_COUNT) {
        slice text = json_slice(value);

        return offer_patch_set(out, quick, value != NULL ? &text : NULL, err);
    }
    if (which.id == FIELD_CURRENCY)
        return read_currency(out, value, err);
    if (which.id == FIELD_REGULAR_PRICE || which.id == FIELD_DISCOUNT_PERCENT)
        return error_set(err, STATUS_INVALID,
                         "%s is computed for a channel; write `price` and `sale_price`",
                         which.name.data);
    if (which.id == FIELD_SOURCE || which.id == FIELD_ID)
        return STATUS_OK;
    return keep_member(out, which, value, err);
}

/* ROLE_COUNT unless a put would read the name as something other than an attribute. */
static role usual_role(slice name)
{
    buffer key = {0};
    role which = 0;

    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] != '_')
            buffer_append_byte(&key, name.data[i]);
    }
    while (which < ROLE_COUNT &&
           !patterns_match(NULL, common_dialect.columns[which], slice_of(buffer_string(&key))))
        which++;
    buffer_free(&key);
    return which;
}

/* As an attribute, such a name would silently leave the field that was meant as it is. */
static status refuse_synonym(slice name, error *err)
{
    static const char *const ways[ROLE_COUNT] = {
        [ROLE_ID] = "leave it out",
        [ROLE_WAS_PRICE] = "write `price` and `sale_price`",
        [ROLE_SALE_PERIOD] = "write `sale_starts` and `sale_ends`",
        [ROLE_PUBLISHED] = "DELETE the offer to withdraw it, and PUT it to publish it",
    };
    role which = field_resolve(name).id == FIELD_ATTRIBUTE ? usual_role(name) : ROLE_COUNT;

    if (which == ROLE_COUNT)
        return STATUS_OK;

    char *way = ways[which] != NULL ? memory_copy_string(ways[which])
                                    : string_format("write `%s`", role_name(which));

    error_write(err, "a patch does not take `%s`; %s. For an attribute, write `attributes.%s`",
                name.data, way, name.data);
    free(way);
    return STATUS_INVALID;
}

status offer_patch_read(offer_patch *out, json_object *members, error *err)
{
    buffer name = {0};
    status result = STATUS_OK;

    json_object_object_foreach (members, typed, value) {
        buffer_clear(&name);
        field_write_name(&name, slice_of(typed));
        if (result == STATUS_OK)
            result = refuse_synonym(slice_of(buffer_string(&name)), err);
        if (result == STATUS_OK)
            result = read_member(out, field_resolve(slice_of(buffer_string(&name))), value, err);
    }
    buffer_free(&name);
    return result;
}

status offer_patch_read_record(offer_patch *out, json_object *members, error *err)
{
    const field_schema records = {.is_records = true};
    status result = STATUS_OK;
    buffer name = {0};

    json_object_object_foreach (members, typed, value) {
        buffer_clear(&name);
        field_write_name(&name, slice_of(typed));

        field which = field_schema_resolve(&records, slice_of(buffer_string(&name)));

        if (result == STATUS_OK && which.id == FIELD_ATTRIBUTE)
            result = keep_member(out, which, value, err);
    }
    buffer_free(&name);
    return result;
}

static void remove_with_children(json_object *attributes, slice name)
{
    json_object_object_foreach (attributes, stored, value) {
        (void)value;
        if (slice_starts_with(slice_of(stored), name) &&
            (stored[name.length] == '\0' || stored[name.length] == '.'))
            json_object_object_del(attributes, stored);
    }
}

/* An offer's nested attributes have dots in their names. */
static void patch_attribute(json_object *attributes, buffer *name, json_object *value)
{
    size_t length = name->length;

    if (!json_object_is_type(value, json_type_object)) {
        remove_with_children(attributes, buffer_slice(name));
        json_object_object_add(attributes, buffer_string(name), json_object_get(value));
        return;
    }
    json_object_object_del(attributes, buffer_string(name));
    json_object_object_foreach (value, typed, member) {
        buffer part = {0};

        field_write_name(&part, slice_of(typed));
        buffer_printf(name, "%s%s", length > 0 ? "." : "", buffer_string(&part));
        patch_attribute(attributes, name, member);
        name->length = length;
        buffer_free(&part);
    }
}

static void patch_member(json_object *whole, const char *name, json_object *value)
{
    json_object *inner = json_member(whole, name);
    buffer path = {0};

    if (slice_starts_with(slice_of(name), SLICE("attributes"))) {
        buffer_append(&path, slice_after(slice_of(name), strlen("attributes.")));
        if (path.length == 0 && value == NULL)
            json_add_object(whole, "attributes");
        else
            patch_attribute(json_member(whole, "attributes"), &path, value);
    } else if (json_object_is_type(value, json_type_object)) {
        json_merge_patch(inner != NULL ? inner : json_add_object(whole, name), value);
    } else {
        json_object_object_add(whole, name, json_object_get(value));
    }
    buffer_free(&path);
}

/* Through the form that `export` writes, which is read back as it stands. */
static status apply_rest(offer *out, const offer *current, json_object *rest, record_reader *reader,
                         error *err)
{
    shown_offer unpriced = {.item = *current};
    buffer text = {0};
    json_object *whole;
    bool is_kept;

    quick_values_put(&unpriced.item, quick_values_of(&OFFER_EMPTY));
    unpriced.item.locations = SLICE("");
    shown_offer_write_json(&text, &unpriced);

    status result = json_parse(&whole, buffer_slice(&text), err);

    if (result == STATUS_OK) {
        for (field_id id = 0; record_reader_schema(reader)->is_records && id < FIELD_ATTRIBUTE;
             id++) {
            if (id != FIELD_ID)
                json_object_object_del(whole, field_builtin(id).name.data);
        }
        json_object_object_foreach (rest, name, value)
            patch_member(whole, name, value);
        if ((result = record_read_json(out, &is_kept, reader, whole, err)) == STATUS_OK)
            result = record_reader_check_values(reader, err);
    }
    if (result == STATUS_OK)
        out->locations = current->locations;
    json_object_put(whole);
    buffer_free(&text);
    return result;
}

status offer_patch_apply(offer *out, const offer *current, const offer_patch *patch,
                         currency assumed, record_reader *reader, error *err)
{
    status result = STATUS_OK;

    if (patch->rest == NULL)
        *out = *current;
    else if ((result = apply_rest(out, current, patch->rest, reader, err)) != STATUS_OK)
        return result;
    quick_values_put(out, quick_patch_apply(&patch->quick, quick_values_of(current)));
    if (patch->unit != CURRENCY_NONE || current->currency != CURRENCY_NONE)
        out->currency = patch->unit != CURRENCY_NONE ? patch->unit : current->currency;
    if (out->currency == CURRENCY_NONE &&
        (out->price != AMOUNT_NONE || out->sale_price != AMOUNT_NONE))
        out->currency = assumed;
    return result;
}
