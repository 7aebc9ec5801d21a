/* The inside of a rule book, for pricing/ alone. */
#ifndef AISLE_PRICING_BOOK_PARTS_H
#define AISLE_PRICING_BOOK_PARTS_H

#include "pricing/arithmetic.h"

#include <pthread.h>
#include <stdatomic.h>

typedef enum rule_type {
    TYPE_DENY,
    TYPE_ALLOW,
    TYPE_PRICE,
    TYPE_MARKUP,
    TYPE_TAX,
    TYPE_DISCOUNT,
    TYPE_COUNT,
} rule_type;

/* Ends with NULL. */
extern const char *const rule_type_names[];

typedef struct offer_match {
    filter condition;
    uint64_t hash; /* the same for the same condition in any book */
} offer_match;

/* A rule that has to rank by the depth of the category that it matched is compiled once for each
 * depth that it names, so that no rank depends on the offer. */
typedef struct price_rule {
    slice id; /* empty for a channel's fixed prices, which rank as one rule */
    rule_type type;
    int32_t priority;
    moment starts;
    moment ends;
    int32_t factor; /* what a percentage multiplies by */
    amount amount;  /* or AMOUNT_NONE */
    bool is_discountable;
    offer_match match;
    bool is_on_id;
    bool is_on_group;
    bool is_on_brand;
    size_t category_depth;
    size_t key_count;
    uint64_t hash; /* of what it does and to which offers */
} price_rule;

typedef VECTOR(const price_rule *) rule_vector;

/* From `start`, and before `end`. */
typedef struct time_span {
    int64_t start;
    int64_t end;
} time_span;

#define TIME_SPAN_ALL ((time_span){INT64_MIN, INT64_MAX})

typedef struct book_channel {
    channel settings;  /* first, so that a pointer to it is a pointer to this */
    rule_vector rules; /* those that name it */
    fixed_range fixed;
    uint64_t settings_hash; /* of all but its rules that bears on a price */

    /* Of its latest plan, so that a search need not make one to find its prices. */
    uint64_t plan_hash;
    time_span plan_holds;
} book_channel;

/* Sources whose feed prices include the tax of a channel. */
typedef struct taxed_sources {
    const book_channel *taxed_as;
    offer_match sources;
} taxed_sources;

typedef struct currency_rate {
    currency unit;
    rate value;
} currency_rate;

typedef struct named_zone {
    slice name;
    time_zone *zone;
} named_zone;

struct rule_book {
    atomic_size_t holders;
    arena pool;
    book_channel *channels;
    size_t channel_count;
    rule_vector general_rules; /* those that name no channel */
    VECTOR(taxed_sources) feed_taxes;
    VECTOR(currency_rate) rates;
    VECTOR(named_zone) zones;
    fixed_list *fixed;
    pthread_mutex_t plan_lock; /* guards the channels' `plan_hash` and `plan_holds` */
};

static inline const book_channel *book_channel_of(const channel *settings)
{
    return (const book_channel *)settings;
}

/* NULL if there is none. */
book_channel *book_find_channel(const rule_book *book, slice name);

conversion book_conversion(const rule_book *book, currency from, const channel *to);

/* The steps of rule_book_compile, which has checked the section's shape. */
status book_read_channels(rule_book *book, const pricing_inputs *inputs, error *err);
status book_read_rules(rule_book *book, json_object *rules, error *err);

/* An amount of the channel in minor units. An error says that it has too many decimals. */
status channel_minor_units(int64_t *out, const channel *sold_on, amount value, error *err);

/* As amount_parse, but `.99` is 0.99. */
bool typed_amount_parse(amount *out, slice text);

static inline uint64_t hash_numbers(const uint64_t *numbers, size_t count)
{
    return slice_hash((slice){(const char *)numbers, count * sizeof *numbers});
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return hash_numbers((const uint64_t[]){first, second}, 2);
}

#endif
