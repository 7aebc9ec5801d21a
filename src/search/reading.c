#include "search/reading.h"

#include "model/private_fields.h"
#include "search/reading_location.h"
#include "search/response_shape.h"
#include "search/view_attributes.h"

#include <stdio.h>

analyzer *reading_analyzer(reading *self)
{
    desk *at = self->desk;
    const char *code = self->view->release.language;

    if (at->words == NULL || strcmp(at->spoken.code, code) != 0) {
        analyzer_free(at->words);
        at->words = analyzer_new(code);
        snprintf(at->spoken.code, sizeof at->spoken.code, "%s", code);
    }
    return at->words;
}

status reading_search(engine_result *out, reading *self, const engine_query *query, error *err)
{
    const text_settings *settings = &self->view->settings->text;
    bool stays_here = self->outruns_cluster && query->after.length == 0;
    engine *searched = stays_here ? self->view->embedded : self->view->engine;
    size_t count = query->boosts.count;
    score_boost *boosts = ARENA_ARRAY(&self->desk->pool, score_boost, count + 1);
    engine_query whole = *query;

    for (size_t i = 0; i < count; i++)
        boosts[i] = query->boosts.items[i];
    boosts[count] = (score_boost){settings->out_of_stock, settings->weights.out_of_stock,
                                  SLICE("out_of_stock")};
    whole.boosts = (boost_list){boosts, count + 1};
    whole.text.weights = &settings->weights;
    whole.prices = self->prices;
    whole.channel = self->sold_on != NULL ? self->sold_on->name : SLICE("");
    whole.shown_requests = self->shown_requests;
    whole.deadline = self->deadline;
    whole.location = self->location;
    if (reading_is_narrowed(self)) {
        filter *scope = ARENA_NEW(&self->desk->pool, filter);

        /* Choosing a store must not open other offers to a key. */
        *scope = self->scope->offers;
        scope->ignores_location = true;
        whole.condition = filter_and_fixed(query->condition, *scope, &self->desk->pool);
        whole.variants_among = scope;
    }

    status result = searched->functions->search(out, searched, &whole, &self->desk->pool, err);

    self->is_inexact |= result == STATUS_OK && out->is_inexact;

    /* Some callers make do without a count, and what they then answer must not be kept. */
    if (result != STATUS_OK && self->trace != NULL)
        self->trace->is_flawed = true;

    /* What follows the colon names the cluster's nodes and indexes. */
    if (result == STATUS_UNAVAILABLE && !self->is_operator)
        err->message[strcspn(err->message, ":")] = '\0';
    return result;
}

lexicon_list reading_lexicons(const reading *self)
{
    return self->view->engine->functions->lexicons(self->view->engine);
}

/* A field whose feature flag is off is as private as those that the catalog makes so. */
static bool is_private(const reading *self, slice attribute_name, bool by_name)
{
    return private_fields_have_attribute(self->view->release.private_fields, attribute_name,
                                         by_name) ||
           private_fields_have_attribute(response_shape_hidden_fields(self->shape), attribute_name,
                                         false);
}

static bool is_hidden(const reading *self, slice attribute_name)
{
    return !self->sees_private &&
           is_private(self, attribute_name, field_is_private(attribute_name));
}

/* One store's stock after another would give the whole list away. */
static bool is_private_builtin(const reading *self, field_id id)
{
    return private_fields_have_builtin(self->view->release.private_fields, id) ||
           private_fields_have_builtin(response_shape_hidden_fields(self->shape), id) ||
           (id == FIELD_STOCK && self->location.length > 0 &&
            is_private_builtin(self, FIELD_STOCK_BY_LOCATION));
}

static bool is_hidden_builtin(const reading *self, field_id id)
{
    return !self->sees_private && is_private_builtin(self, id);
}

field reading_field(const reading *self, field which)
{
    if (which.id != FIELD_ATTRIBUTE && reading_schema(self)->is_records)
        which = field_schema_resolve(reading_schema(self), which.name);
    if (which.id == FIELD_ATTRIBUTE ? !is_hidden(self, which.name)
                                    : !is_hidden_builtin(self, which.id))
        return which;

    /* No real name holds a space. */
    return (field){FIELD_ATTRIBUTE,
                   slice_of(arena_printf(&self->desk->pool, "%.*s ", SLICE_ARGUMENTS(which.name)))};
}

void reading_hide_private_fields(const reading *self, filter *node)
{
    if (filter_has_field(node))
        node->which = reading_field(self, node->which);
    for (size_t i = 0; filter_has_operands(node) && i < node->count; i++)
        reading_hide_private_fields(self, &node->operands[i]);
}

status reading_parse_filter(filter *out, const reading *self, slice text, const char *parameter,
                            error *err)
{
    status result = filter_parse_in(out, text, reading_schema(self), &self->desk->pool, err);

    if (result == STATUS_OK)
        reading_hide_private_fields(self, out);
    else
        error_blame(err, parameter);
    return result;
}

slice_list reading_attribute_names(const reading *self)
{
    const attribute_list *all = view_attributes(self->view);
    slice *seen = ARENA_ARRAY(&self->desk->pool, slice, all->names.count);
    size_t count = 0;

    for (size_t i = 0; i < all->names.count; i++) {
        if (self->sees_private || !is_private(self, all->names.items[i], all->private_by_name[i]))
            seen[count++] = all->names.items[i];
    }
    return (slice_list){seen, count};
}

void reading_mark_private(offer *item, const reading *self)
{
    const char *setting = self->view->release.private_fields;
    const char *flagged = response_shape_hidden_fields(self->shape);

    if ((setting == NULL || setting[0] == '\0') && flagged == NULL)
        return;

    attribute *marked = ARENA_ARRAY(&self->desk->pool, attribute, item->attribute_count);

    for (size_t i = 0; i < item->attribute_count; i++) {
        marked[i] = item->attributes[i];
        marked[i].is_private = is_private(self, marked[i].name, marked[i].is_private);
    }
    item->attributes = marked;
    private_fields_blank(item, setting);
    private_fields_blank(item, flagged);
    if (self->location.length > 0 && is_private_builtin(self, FIELD_STOCK))
        item->stock = STOCK_UNKNOWN;
}

static void drop_private_attributes(offer *item, buffer *scratch)
{
    buffer_clear(scratch);
    for (size_t i = 0; i < item->attribute_count; i++) {
        if (!item->attributes[i].is_private)
            buffer_append_bytes(scratch, &item->attributes[i], sizeof(attribute));
    }
    item->attributes = (const attribute *)scratch->data;
    item->attribute_count = scratch->length / sizeof(attribute);
}

void reading_show(shown_offer *out, reading *self, const offer *item, const offer_prices *prices)
{
    *out = (shown_offer){*item, .on_channel = prices != NULL, .regular_price = AMOUNT_NONE};
    out->as_record = reading_schema(self)->is_records ? reading_schema(self) : NULL;
    reading_localise(&out->item, self);
    reading_show_locations(&out->item, self);
    if (!self->sees_private) {
        reading_mark_private(&out->item, self);
        drop_private_attributes(&out->item, &self->desk->scratch);
    }
    if (prices == NULL) {
        out->decimals = currency_decimals(item->currency);
        return;
    }
    view_popularity_add(&out->item, self->view->popularity, &self->desk->pool);
    out->item.price = prices->price;
    out->item.currency = self->prices->currency;
    out->item.sale_price = AMOUNT_NONE;
    out->item.sale_starts = MOMENT_NONE;
    out->item.sale_ends = MOMENT_NONE;
    out->regular_price = prices->regular;
    out->decimals = self->prices->decimals;
}
