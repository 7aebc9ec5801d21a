#include "publishing/build_site.h"

#include "base/clock.h"
#include "base/parallel.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    FIRST_CONTACT_RETRIES = 3, /* a cluster that is down, or misnamed, is reported soon */
    MOST_TAKEN_NAMES = 20,
    MOST_WORKERS = 16,
    REPORTED_OFFERS = 4096,

    /* Every later write is higher, whatever the clocks of the machines that load slices say. */
    LOADED_VERSION = 1,
};

status build_site_list(build_site *self, error *err)
{
    const build_order *order = self->order;
    bool is_first = self->listed.answer == NULL;
    const cluster_request how = {.retries =
                                     is_first ? FIRST_CONTACT_RETRIES : CLUSTER_PATIENT_RETRIES,
                                 .cancelled = order->cancelled};

    index_list_free(&self->listed);

    status result = index_list_read(&self->listed, order->destination, order->target, &how, err);

    return result == STATUS_OK && !order->takes_over ? index_list_check_owner(&self->listed, err)
                                                     : result;
}

status build_site_open(build_site *out, build_report *report, const build_order *order, error *err)
{
    *report = (build_report){.priced_at = clock_now()};
    *out = (build_site){.order = order, .report = report};

    status result = view_open(&report->published, order->target, VIEW_LIVE, order->earlier, err);

    return result == STATUS_OK ? build_site_list(out, err) : result;
}

status build_site_close(build_site *self, status outcome)
{
    index_list_free(&self->listed);
    layout_release(self->layout);
    if (outcome != STATUS_OK) {
        view_release(self->report->published);
        self->report->published = NULL;
    }
    return outcome;
}

bool build_site_suits(const build_site *self, const listed_index *index)
{
    const view *source = self->report->published;
    int64_t shards = cluster_settings_of(self->order->destination)->shards;

    return index->layout != NULL && (shards == 0 || shards == index->shards) &&
           layout_fits(index->layout, &source->release, source->prices);
}

void build_site_choose(build_site *self, const listed_index *index)
{
    layout_release(self->layout);
    self->layout = layout_retain(index->layout);
    (void)snprintf(self->report->index, sizeof self->report->index, "%s", index->name);
    (void)snprintf(self->entrance, sizeof self->entrance, "%s%s", index->name,
                   index->is_loading ? INDEX_LOADING : "");
}

index_address build_site_address(const build_site *self, const char *name)
{
    return (index_address){self->order->destination, name, self->order->cancelled};
}

status build_site_join(build_site *self, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && self->layout == NULL && i < self->listed.count; i++) {
        const listed_index *index = &self->listed.items[i];
        index_address address = build_site_address(self, index->name);
        bool is_broken;

        if (index->is_loading && build_site_suits(self, index) &&
            (result = index_is_broken(&is_broken, &address, err)) == STATUS_OK && !is_broken)
            build_site_choose(self, index);
    }
    return result;
}

static status create_numbered(build_site *self, int64_t number, error *err)
{
    const view *source = self->report->published;
    char *name = string_format("%s.%06" PRId64,
                               cluster_settings_of(self->order->destination)->alias, number);
    index_layout *layout = layout_choose(&source->release, source->prices, view_generation(source));
    index_address address = build_site_address(self, name);
    status result =
        index_create(&address, layout, self->order->target, source->engine->offer_count, err);

    if (result == STATUS_OK)
        build_site_choose(self, &(listed_index){name, .is_loading = true, .layout = layout});
    layout_release(layout);
    free(name);
    return result;
}

status build_site_create(build_site *self, error *err)
{
    int64_t number = 0;

    for (int tries = 1;; tries++) {
        /* A name can be taken and not listed, by an index that is closed. */
        number = MAXIMUM(number, self->listed.count > 0 ? self->listed.items[0].number : 0) + 1;

        status result = create_numbered(self, number, err);

        if (result != STATUS_CONFLICT || tries == MOST_TAKEN_NAMES)
            return result;
        if ((result = build_site_list(self, err)) == STATUS_OK)
            result = build_site_join(self, err);
        if (result != STATUS_OK || self->layout != NULL)
            return result;
    }
}

static publication publication_of(const build_site *self)
{
    return (publication){self->report->published, self->layout, self->report->priced_at, NULL};
}

static void add_sent(build_report *report, const bulk_counts *more)
{
    report->sent.written += more->written;
    report->sent.superseded += more->superseded;
    report->sent.bytes += more->bytes;
    report->sent.requests += more->requests;
    report->sent.retried += more->retried;
}

static void set_totals(build_report *report, const walk_totals *totals)
{
    report->products = totals->products;
    report->offers = totals->offers;
}

status build_site_compare(repair_report *out, build_site *self, error *err)
{
    publication wanted = publication_of(self);
    const repair_order order = {self->order->destination, self->entrance, &wanted,
                                .cancelled = self->order->cancelled};

    return index_compare(out, &order, err);
}

status build_site_repair(repair_report *out, build_site *self, const share_set *shares, error *err)
{
    publication wanted = publication_of(self);
    const repair_order order = {self->order->destination, self->entrance, &wanted, .shares = shares,
                                .cancelled = self->order->cancelled};
    status result = index_repair(out, &order, err);

    add_sent(self->report, &out->sent);
    set_totals(self->report, &out->wanted);
    return result;
}

typedef struct loading {
    bulk_sender *sender;
    const progress *reporter;
    uint64_t expected;
    _Atomic uint64_t offers;
    buffer ids[MOST_WORKERS];
} loading;

static status send_product(void *context, size_t worker, const walked_product *product, error *err)
{
    loading *load = context;
    uint64_t before = atomic_fetch_add(&load->offers, product->offer_count);
    uint64_t done = before + product->offer_count;
    buffer *id = &load->ids[worker];

    buffer_clear(id);
    product_key_write(id, product->key);
    if (done / REPORTED_OFFERS != before / REPORTED_OFFERS)
        progress_report(load->reporter, "Publishing", MINIMUM(done, load->expected),
                        load->expected);
    return bulk_put(load->sender, buffer_slice(id), LOADED_VERSION, product->document, err);
}

static status load_shares(build_site *self, const share_set *shares, size_t share_count, error *err)
{
    const build_order *order = self->order;
    publication wanted = publication_of(self);
    loading load = {
        .sender = bulk_start(order->destination,
                             &(bulk_options){self->entrance, .cancelled = order->cancelled}),
        .reporter = order->reporter,
        .expected = wanted.source->engine->offer_count * share_count / SHARE_COUNT,
    };
    const product_walk walk = {.of = &wanted,
                               .wants_documents = true,
                               .workers = MINIMUM(parallel_cores(), MOST_WORKERS),
                               .visit = send_product,
                               .context = &load,
                               .cancelled = order->cancelled};
    walk_totals totals;
    bulk_counts sent;
    status result = product_walk_shares(&totals, &walk, shares, err);

    for (size_t i = 0; i < MOST_WORKERS; i++)
        buffer_free(&load.ids[i]);
    if (result != STATUS_OK) {
        bulk_abandon(load.sender);
        return result;
    }
    result = bulk_finish(&sent, load.sender, err);
    add_sent(self->report, &sent);
    set_totals(self->report, &totals);
    return result;
}

status build_site_fill(build_site *self, size_t first, size_t end, error *err)
{
    share_set some = share_set_between(first, end);
    const share_set *shares = end - first < SHARE_COUNT ? &some : NULL;
    index_address address = build_site_address(self, self->entrance);
    index_census held;
    status result = index_count(&held, &address, first, end, err);

    if (result != STATUS_OK)
        return result;
    self->report->is_resumed = held.products > 0;
    if (held.products == 0)
        return load_shares(self, shares, end - first, err);
    progress_report(self->order->reporter, "Sending what the index lacks", 0, 0);
    return build_site_repair(&(repair_report){0}, self, shares, err);
}
