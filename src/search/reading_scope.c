/* The part of reading.h that keeps a caller to its channels and offers. */
#include "search/offer_names.h"
#include "search/parameter.h"
#include "search/query_words.h"
#include "search/reading.h"

static bool has_every_channel(const reading *self)
{
    return self->scope != NULL ? self->scope->has_every_channel : !self->is_anonymous;
}

static bool has_channel_list(const reading *self)
{
    return self->scope != NULL && !has_every_channel(self) && self->scope->channels.count > 0;
}

bool reading_reaches(const reading *self, const channel *sold_on)
{
    if (has_channel_list(self))
        return slice_list_has(self->scope->channels, sold_on->name);
    return sold_on->is_public || has_every_channel(self);
}

static bool reaches_all(const reading *self)
{
    for (size_t i = 0; i < rule_book_channel_count(self->view->prices); i++) {
        if (!reading_reaches(self, rule_book_channel(self->view->prices, i)))
            return false;
    }
    return true;
}

slice reading_own_channel(const reading *self)
{
    if (!has_channel_list(self) || slice_list_has(self->scope->channels, SLICE(CHANNEL_DEFAULT)))
        return SLICE("");
    return self->scope->channels.items[0];
}

static status refuse_channel(const reading *self, error *err)
{
    if (self->is_anonymous)
        return error_set(
            err, STATUS_DENIED,
            "this channel is not public, or there is none; send `Authorization: Bearer KEY`, "
            "with a key from `aisle keys create --role search --channel NAME`");
    return error_set(err, STATUS_FORBIDDEN,
                     "this key opens no channel of this name; use one from `aisle keys create "
                     "--role search --channel NAME`");
}

status reading_find_channel(const channel **out, const reading *self, slice name, error *err)
{
    if (reading_schema(self)->is_records && name.length > 0 && !slice_is(name, CHANNEL_DEFAULT))
        return parameter_error(err, "channel", "records are not sold on channels; leave it out");
    name = name.length > 0 ? name : reading_own_channel(self);

    status result = rule_book_find_channel(out, self->view->prices,
                                           name.length > 0 ? name : SLICE(CHANNEL_DEFAULT),
                                           has_every_channel(self), err);

    /* Where some channel is out of reach, a name that none has gets the same answer as that. */
    if (result == STATUS_OK ? !reading_reaches(self, *out) : !reaches_all(self))
        result = refuse_channel(self, err);
    if (result != STATUS_OK)
        error_blame(err, "channel");
    return result;
}

status reading_fit_scope(reading *self, error *err)
{
    const read_scope *given = self->scope;

    if (self->is_anonymous && reading_schema(self)->is_records)
        return error_set(err, STATUS_DENIED,
                         "records are never public; send `Authorization: Bearer KEY`, with a key "
                         "from `aisle keys create --role search`");
    if (given == NULL || given->forced.length == 0 ||
        (given->is_compiled && field_schema_is_plain(reading_schema(self))))
        return STATUS_OK;

    read_scope *fitted = ARENA_NEW(&self->desk->pool, read_scope);

    *fitted = *given;
    self->scope = fitted;
    if (read_scope_compile(fitted, reading_schema(self), &self->desk->pool, err) == STATUS_OK)
        return STATUS_OK;
    return error_set(err, STATUS_FORBIDDEN,
                     "this key's filter does not go with the types of this catalog's fields; "
                     "declare them in catalog.fields, or use another key");
}

/* In a reading of its own, so that the memory of many such counts does not add up. */
static status try_count(uint64_t *out, const reading *self, text_query text, filter condition,
                        error *err)
{
    engine_result found;
    reading trial;

    reading_fork(&trial, self);

    const engine_query query = {text, filter_all_of(&condition, 1, &trial.desk->pool),
                                .by_product = false};
    const channel *sold_on;
    status result = STATUS_OK;

    trial.deadline = 0; /* a count that was cut short would pass for none */
    trial.prices = self->prices;
    if (self->prices == NULL &&
        (result = reading_find_channel(&sold_on, self, SLICE(""), err)) == STATUS_OK)
        reading_open_prices(&trial, sold_on);
    if (result == STATUS_OK)
        result = reading_search(&found, &trial, &query, err);
    if (self->prices != NULL)
        trial.prices = NULL;
    reading_end(&trial);
    *out = result == STATUS_OK ? found.total : 0;
    return result;
}

static uint64_t count_in_scope(const reading *self, text_query text, filter condition)
{
    uint64_t count;
    error ignored;

    (void)try_count(&count, self, text, condition, &ignored);
    return count;
}

uint64_t reading_count_offers(const reading *self)
{
    if (!reading_is_narrowed(self))
        return self->view->engine->offer_count;
    if (self->desk->offers_in_scope == 0)
        self->desk->offers_in_scope = count_in_scope(self, (text_query){0}, FILTER_EVERYTHING);
    return self->desk->offers_in_scope;
}

uint64_t reading_count_term(const reading *self, slice term)
{
    engine *searched = self->view->engine;
    uint64_t anywhere = searched->functions->count_term(searched, term);

    if (anywhere == 0 || !reading_is_narrowed(self))
        return anywhere;

    text_choice choice = choice_of_term(CHOICE_ALL, term, 1, "exact", &self->desk->pool);
    text_word word = {term, &choice, 1, .need = NEED_REQUIRED};

    return count_in_scope(self, (text_query){&word, .count = 1}, FILTER_EVERYTHING);
}

bool reading_has_field(const reading *self, field which)
{
    engine *searched = self->view->engine;

    if (which.id == FIELD_STOCK && self->location.length > 0)
        return true;
    return searched->functions->has_field(searched, which) &&
           (!reading_is_narrowed(self) ||
            count_in_scope(self, (text_query){0}, filter_exists(which, &self->desk->pool)) > 0);
}

status reading_read_offer(offer *out, reading *self, slice source, slice id, error *err)
{
    offer_name name = {source, id};
    uint64_t count = 1;
    status result = reading_is_narrowed(self)
                        ? try_count(&count, self, (text_query){0},
                                    offer_names_filter(&name, 1, &self->desk->pool), err)
                        : STATUS_OK;

    if (result == STATUS_UNAVAILABLE || result == STATUS_OVERLOADED)
        return result;
    err->parameter[0] = '\0';
    if (count == 0)
        return error_set(
            err, STATUS_NOT_FOUND, "this key opens no offer \"%.*s\" of the source %.*s",
            SLICE_ARGUMENTS(slice_excerpt(id)), SLICE_ARGUMENTS(slice_excerpt(source)));
    if (self->view->offers == NULL)
        return view_fetch_offer(out, self->view, source, id, &self->desk->pool, err);
    return view_read_offer(out, self->view, self->desk->reader, source, id, err);
}
