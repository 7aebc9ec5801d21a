/* Each store's stock of a segment's offers. A store is an entry of a dictionary, whose postings are
 * the offers that it has some of, with the count for an impact. Counts that do not fit that byte
 * are listed apart, and any other offer's is zero. */
#ifndef AISLE_INDEX_STORE_STOCK_H
#define AISLE_INDEX_STORE_STOCK_H

#include "base/string_table.h"
#include "index/segment.h"

typedef struct offer_stock {
    int64_t stock;
    uint32_t offer;
    uint32_t store; /* its number in the segment, where that is needed */
} offer_stock;

typedef struct stock_list {
    const offer_stock *items;
    size_t count;
} stock_list;

typedef struct store_stock {
    holders stocked;
    stock_list others; /* these override the impacts */
} store_stock;

/* False, with nothing in stock, if no offer here names the store. *out borrows from the segment. */
bool store_stock_find(store_stock *out, const segment *offers, slice store);

/* Adds the stores that its offers name. */
void store_stock_list_names(string_table *out, const segment *offers);

/* Whether the offer named any store when it was indexed. */
bool store_stock_has_offer(const segment *offers, size_t offer_number);

typedef struct store_lists store_lists;

/* Starts as {0}. */
typedef struct store_stock_writer {
    string_table names;
    VECTOR(store_lists) stores; /* beside those */
    size_t bytes;
} store_stock_writer;

/* Offers come in order. */
void store_stock_add(store_stock_writer *self, size_t offer_number, slice locations);
void store_stock_write(const store_stock_writer *self, container_writer *file, size_t offer_count);
void store_stock_writer_free(store_stock_writer *self);

#endif
