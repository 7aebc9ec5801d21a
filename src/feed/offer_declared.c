/* Gives the attributes of declared fields their one form. */
#include "feed/offer_parts.h"
#include "feed/typed_value.h"

enum { USUAL_DECIMALS = 2, AMBIGUOUS_DECIMALS = 3 };

typedef struct typing {
    offer_maker *maker;
    offer *item;
    const recipe *rules;
    const record *fields;
    const declared_field *declared;
} typing;

/* One that a rule or a supplement gave says nothing of how the feed spells. */
static bool is_exact(const typing *self, slice value)
{
    for (size_t i = 0; i < self->fields->count; i++) {
        if (self->fields->fields[i].value.data == value.data)
            return maker_column(self->maker, &self->fields->fields[i])->is_exact;
    }
    return true;
}

static notation assumed_for(const typing *self, role which, slice value)
{
    return is_exact(self, value) ? NOTATION_UNKNOWN : self->rules->notations[which];
}

static void note_clue(const typing *self, role which, notation_clue clue, slice value, slice shown)
{
    if (is_exact(self, value))
        return;
    maker_add_clue(self->maker, which, clue, shown);
    if (clue.is_ambiguous)
        self->maker->ambiguous_fields[which] = self->declared->name;
}

static attribute *find_attribute(const offer_maker *maker, slice name)
{
    for (size_t i = 0; i < maker->attributes.count; i++) {
        attribute *found = &maker->attributes.items[i];

        if (found->value.length > 0 && slice_equals(found->name, name))
            return found;
    }
    return NULL;
}

/* An attribute without a value is dropped at the end. */
static void set_attribute(offer_maker *maker, slice name, slice value)
{
    attribute *found = find_attribute(maker, name);

    if (found != NULL)
        found->value = value;
    else
        VECTOR_PUSH(&maker->attributes, (attribute){name, value, field_is_private(name)});
}

static slice keep_code(offer_maker *maker, currency unit)
{
    currency_code code = currency_name(unit);

    return unit != CURRENCY_NONE ? arena_copy(&maker->text, slice_of(code.letters)) : SLICE("");
}

static slice keep_in_capitals(offer_maker *maker, slice text)
{
    char *capitals = ARENA_ARRAY(&maker->text, char, text.length);

    for (size_t i = 0; i < text.length; i++)
        capitals[i] = (char)(ascii_is_letter(text.data[i]) ? text.data[i] & ~' ' : text.data[i]);
    return (slice){capitals, text.length};
}

/* What the money's currency field says. */
static slice stated_currency(const typing *self)
{
    field holder = self->declared->currency_field;

    /* An offer without a price has not taken its row's currency. */
    if (holder.id != FIELD_ATTRIBUTE)
        return self->item->currency != CURRENCY_NONE ? keep_code(self->maker, self->item->currency)
                                                     : maker_value(self->maker, ROLE_CURRENCY);

    const attribute *found = find_attribute(self->maker, holder.name);

    return found != NULL && !value_is_filler(found->value) ? found->value : SLICE("");
}

/* The code that the amount, its currency field and the source's currency agree on, if any. */
static fault settle_currency(slice *out, const typing *self, written_money *money)
{
    offer_maker *maker = self->maker;
    slice stated = stated_currency(self);
    currency_mention *said = &money->mention;

    if (stated.length > 0 && !currency_mention_read(said, stated)) {
        *out = keep_in_capitals(maker, stated);
        if (!typed_money_is_code(stated))
            return FAULT_NO_CURRENCY;
        return said->unit == CURRENCY_NONE && said->sign == NULL &&
                       (money->code.length == 0 || slice_equals(money->code, *out))
                   ? FAULT_NONE
                   : FAULT_MONEY_CURRENCY;
    }
    if (money->code.length > 0) {
        *out = money->code;
        return said->unit == CURRENCY_NONE && said->sign == NULL ? FAULT_NONE
                                                                 : FAULT_MONEY_CURRENCY;
    }

    currency unit = said->unit != CURRENCY_NONE ? said->unit : self->rules->currency;

    if (unit == CURRENCY_XXX)
        unit = CURRENCY_NONE;
    if (said->sign != NULL && !currency_sign_fits(said->sign, unit))
        return said->unit != CURRENCY_NONE ? FAULT_MONEY_CURRENCY : FAULT_MONEY_SIGN;
    *out = keep_code(maker, unit);
    return FAULT_NONE;
}

static void set_currency(const typing *self, slice code, currency unit)
{
    field holder = self->declared->currency_field;

    /* A supplement's amount keeps its code, so that it cannot relabel the amounts that it joins. */
    if (self->rules->is_supplement && code.length > 0)
        buffer_printf(&self->maker->scratch, " %.*s", SLICE_ARGUMENTS(code));
    else if (holder.id != FIELD_ATTRIBUTE)
        self->item->currency = unit;
    else if (code.length > 0)
        set_attribute(self->maker, holder.name, code);
}

static fault read_money(const typing *self, slice text)
{
    written_money money;
    slice code = {0};

    if (!typed_money_read(&money, text, assumed_for(self, ROLE_DECLARED_MONEY, text)))
        return FAULT_NO_MONEY;

    fault found = settle_currency(&code, self, &money);
    currency unit = currency_parse(code);
    int decimals = unit != CURRENCY_NONE ? currency_decimals(unit) : USUAL_DECIMALS;

    if (found != FAULT_NONE)
        return found;
    if (code.length > 0 && unit == CURRENCY_NONE &&
        self->declared->currency_field.id != FIELD_ATTRIBUTE)
        return FAULT_MONEY_CURRENCY;
    if (!typed_decimal_write(&self->maker->scratch, &money.value, (size_t)decimals))
        return FAULT_TOO_MANY_DIGITS;
    if (decimals == AMBIGUOUS_DECIMALS && money.value.as_thousands == NOTATION_DECIMAL_COMMA)
        money.value.clue.likely = NOTATION_DECIMAL_POINT;
    note_clue(self, ROLE_DECLARED_MONEY, money.value.clue, text, money.digits);
    set_currency(self, code, unit);
    return FAULT_NONE;
}

static fault read_number(const typing *self, slice text)
{
    buffer *out = &self->maker->scratch;
    decimal value;

    if (!number_read(&value, text, assumed_for(self, ROLE_DECLARED_NUMBER, text)))
        return FAULT_NO_NUMBER;
    /* Of the two readings of `1.250`, only one is whole. */
    if (self->declared->is_whole && value.clue.is_ambiguous &&
        memcmp(value.digits + value.count - AMBIGUOUS_DECIMALS, "000", AMBIGUOUS_DECIMALS) != 0 &&
        !is_exact(self, text)) {
        value.whole_count = value.count;
        value.clue = (notation_clue){0};
    }
    if (!typed_decimal_write(out, &value, 0))
        return FAULT_TOO_MANY_DIGITS;
    if (self->declared->is_whole && memchr(out->data, '.', out->length) != NULL)
        return FAULT_NO_INTEGER;
    if (value.as_thousands == NOTATION_DECIMAL_COMMA)
        value.clue.likely = NOTATION_DECIMAL_POINT; /* as programs write */
    note_clue(self, ROLE_DECLARED_NUMBER, value.clue, text, slice_after(text, value.is_negative));
    return FAULT_NONE;
}

/* Exports such as Stripe's `Created (UTC)` give the offset in the heading alone. */
static const time_zone *zone_of(const typing *self)
{
    slice name = self->declared->name;

    if (slice_ends_with(name, SLICE("_utc")) || slice_ends_with(name, SLICE("_gmt")))
        return NULL;
    return self->rules->declared.zone;
}

static fault read_time(const typing *self, slice text)
{
    notation_clue clue;

    if (!typed_time_read(&self->maker->scratch, &clue, text,
                         assumed_for(self, ROLE_DECLARED_TIME, text), zone_of(self)))
        return FAULT_NO_TIME;
    note_clue(self, ROLE_DECLARED_TIME, clue, text, text);
    return FAULT_NONE;
}

/* Into the maker's scratch. */
static fault read_value(const typing *self, slice text)
{
    buffer *out = &self->maker->scratch;

    switch (self->declared->type) {
    case DECLARED_MONEY:
        return read_money(self, text);
    case DECLARED_NUMBER:
        return read_number(self, text);
    case DECLARED_TIME:
        return read_time(self, text);
    case DECLARED_BOOLEAN:
        return typed_boolean_read(out, text) ? FAULT_NONE : FAULT_NO_BOOLEAN;
    default:
        return typed_place_read(out, text) ? FAULT_NONE : FAULT_NO_PLACE;
    }
}

static void remark_unfit(const typing *self, fault kind, slice value)
{
    remark said = {kind, ROLE_COUNT, value, self->declared->name};

    if (kind == FAULT_NO_CURRENCY)
        said =
            (remark){kind, ROLE_COUNT, stated_currency(self), self->declared->currency_field.name};
    buffer_clear(&self->maker->scratch);
    VECTOR_PUSH(&self->maker->remarks, said);
}

/* A latitude and a longitude that come apart become the place, whatever it was before. */
static void join_halves(const typing *self)
{
    offer_maker *maker = self->maker;
    slice halves[2] = {SLICE(""), SLICE("")};

    for (size_t i = 0; i < maker->attributes.count; i++) {
        attribute *next = &maker->attributes.items[i];
        int half = declared_field_half(self->declared, next->name);

        if (half < 0)
            continue;
        halves[half] = value_is_placeholder(next->value) ? SLICE("") : next->value;
        next->value.length = 0;
    }
    if (halves[0].length == 0 && halves[1].length == 0)
        return;
    if (!typed_place_join(&maker->scratch, halves[0], halves[1]))
        buffer_printf(&maker->scratch, "latitude %.*s, longitude %.*s",
                      SLICE_ARGUMENTS(halves[0].length > 0 ? halves[0] : SLICE("none")),
                      SLICE_ARGUMENTS(halves[1].length > 0 ? halves[1] : SLICE("none")));
    set_attribute(maker, self->declared->name, maker_keep_scratch(maker));
}

static void read_field(const typing *self, bool drops_unfit)
{
    offer_maker *maker = self->maker;

    if (self->declared->type == DECLARED_GEO)
        join_halves(self);
    for (size_t i = 0; i < maker->attributes.count; i++) {
        slice text = maker->attributes.items[i].value;

        if (text.length == 0 ||
            !slice_equals(maker->attributes.items[i].name, self->declared->name))
            continue;

        /* A spreadsheet's guard may stand before a minus. */
        fault found = read_value(self, slice_after(text, text.data[0] == '\''));

        if (found == FAULT_NONE) {
            text = maker_keep_scratch(maker);
        } else if (drops_unfit || value_is_placeholder(text)) {
            buffer_clear(&maker->scratch);
            text.length = 0;
        } else {
            remark_unfit(self, found, text);
        }
        maker->attributes.items[i].value = text;
    }
}

bool maker_read_declared(offer *item, offer_maker *maker, const recipe *rules, const record *fields)
{
    size_t remarks = maker->remarks.count;
    size_t kept = 0;

    for (size_t i = 0; i < rules->declared.count; i++)
        read_field(&(typing){maker, item, rules, fields != NULL ? fields : &(const record){0},
                             &rules->declared.items[i]},
                   fields == NULL);
    for (size_t i = 0; i < maker->attributes.count; i++) {
        if (maker->attributes.items[i].value.length > 0)
            maker->attributes.items[kept++] = maker->attributes.items[i];
    }
    maker->attributes.count = kept;
    return maker->remarks.count == remarks;
}
