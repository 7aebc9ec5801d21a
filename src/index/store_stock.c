#include "index/store_stock.h"

#include "model/location_stock.h"

struct store_lists {
    VECTOR(uint32_t) postings;
    VECTOR(offer_stock) others;
};

static size_t first_of_store(stock_list all, uint32_t store)
{
    size_t first = 0;

    for (size_t end = all.count; first < end;) {
        size_t middle = first + (end - first) / 2;

        if (all.items[middle].store < store)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool store_stock_find(store_stock *out, const segment *offers, slice store)
{
    const container *file = &offers->file;
    slice others = container_section(file, SEGMENT_STORE_OTHERS);
    stock_list all = {(const offer_stock *)others.data, others.length / sizeof(offer_stock)};
    dictionary names;
    postings lists;
    uint32_t number;

    *out = (store_stock){0};
    if (!dictionary_open(&names, container_section(file, SEGMENT_STORES)) ||
        !dictionary_find(&number, &names, store) ||
        !postings_open(&lists, file, SEGMENT_STORE_POSTINGS, names.count, offers->count))
        return false;

    size_t first = first_of_store(all, number);

    out->stocked = postings_get(&lists, number);
    out->others = (stock_list){all.items + first, first_of_store(all, number + 1) - first};
    return true;
}

void store_stock_list_names(string_table *out, const segment *offers)
{
    dictionary names;

    if (!dictionary_open(&names, container_section(&offers->file, SEGMENT_STORES)))
        return;
    for (uint32_t i = 0; i < names.count; i++)
        string_table_add(out, dictionary_get(&names, i));
}

static int compare_offers(const void *left, const void *right)
{
    return COMPARE(*(const uint16_t *)left, *(const uint16_t *)right);
}

bool store_stock_has_offer(const segment *offers, size_t offer_number)
{
    const column *presence = &offers->builtins[FIELD_STOCK_BY_LOCATION];
    holders found = presence->value_count > 0 ? column_holders(presence, 0) : (holders){0};
    uint16_t wanted = (uint16_t)offer_number;

    if (found.bits != NULL)
        return bitset_has(found.bits, offer_number);
    return found.list != NULL &&
           bsearch(&wanted, found.list, found.count, sizeof wanted, compare_offers) != NULL;
}

void store_stock_add(store_stock_writer *self, size_t offer_number, slice locations)
{
    location_cursor each;

    FOR_EACH_LOCATION (&each, locations) {
        uint32_t number = string_table_add(&self->names, each.name);

        if (number == self->stores.count) {
            VECTOR_PUSH(&self->stores, (store_lists){0});
            self->bytes += sizeof(store_lists) + each.name.length;
        }

        store_lists *lists = &self->stores.items[number];

        if (each.stock > 0) {
            VECTOR_PUSH(&lists->postings,
                        posting_of(offer_number, (uint8_t)MINIMUM(each.stock, UINT8_MAX)));
            self->bytes += sizeof(uint32_t);
        }
        if (each.stock < 0 || each.stock > UINT8_MAX) {
            VECTOR_PUSH(&lists->others, (offer_stock){each.stock, (uint32_t)offer_number, number});
            self->bytes += sizeof(offer_stock);
        }
    }
}

void store_stock_write(const store_stock_writer *self, container_writer *file, size_t offer_count)
{
    postings_writer lists = {.offer_count = offer_count, .has_impacts = true};
    const store_lists *stores = self->stores.items;

    if (self->stores.count == 0)
        return;
    dictionary_write(file, SEGMENT_STORES,
                     &(dictionary_source){self->stores.count, string_table_getter, &self->names,
                                          NULL, .hashed = true});
    for (size_t i = 0; i < self->stores.count; i++)
        postings_writer_add(&lists, stores[i].postings.items, stores[i].postings.count);
    postings_writer_finish(&lists, file, SEGMENT_STORE_POSTINGS);
    container_begin_section(file, SEGMENT_STORE_OTHERS);
    for (size_t i = 0; i < self->stores.count; i++) {
        if (stores[i].others.count > 0)
            container_write(file, stores[i].others.items,
                            stores[i].others.count * sizeof(offer_stock));
    }
}

void store_stock_writer_free(store_stock_writer *self)
{
    for (size_t i = 0; i < self->stores.count; i++) {
        free(self->stores.items[i].postings.items);
        free(self->stores.items[i].others.items);
    }
    free(self->stores.items);
    string_table_free(&self->names);
}
