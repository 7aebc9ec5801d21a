/* What the segment's writer and reader agree on. A segment holds up to 65,535 offers, so that an
 * offer's number takes two bytes and a set of them fits the first-level cache.
 *
 * A run is a stretch of neighbouring offers of one product. An offer's rank is its place in the
 * order of (source, id).
 *
 * Each field has a stretch of the dictionary of values, in which an entry is
 *
 *   key  0  spelling     the spelling is left out where it is the key without its first byte
 *   key  0  0  skipped:u8    a GTIN that is spelled as the end of its key
 *
 * and a column, which says for each offer which of those entries it has. A category's postings take
 * in its subtree, but its column holds only the paths that the feed gave. */
#ifndef AISLE_INDEX_SEGMENT_FORMAT_H
#define AISLE_INDEX_SEGMENT_FORMAT_H

#include "index/postings.h"
#include "model/field.h"

#define SEGMENT_ENDING ".segment"

enum segment_section {
    SEGMENT_SUMMARY,
    SEGMENT_TERMS,        /* a sorted, hashed dictionary, without the ids of id_terms.h */
    SEGMENT_RUN_POSTINGS, /* this and the next are as in term_holders.h */
    SEGMENT_OFFER_POSTINGS = SEGMENT_RUN_POSTINGS + POSTINGS_SECTION_COUNT,
    SEGMENT_COMMON_TERMS =
        SEGMENT_OFFER_POSTINGS + POSTINGS_SECTION_COUNT, /* common_term: a hash table */
    SEGMENT_WORDS,                                       /* entries of a lexicon */
    SEGMENT_WORDS_NAMED,                                 /* u32, beside those */
    SEGMENT_TITLES, /* as in title_entries.h; their entries among the values are empty */
    SEGMENT_VALUES,
    SEGMENT_VALUE_POSTINGS,
    SEGMENT_FIELD_NAMES = SEGMENT_VALUE_POSTINGS + POSTINGS_SECTION_COUNT, /* hashed */
    SEGMENT_FIELDS, /* stored_field for each name */
    SEGMENT_DENSE,  /* u16 for each offer of each dense column: the entry plus one, or zero */
    SEGMENT_SPARSE_OFFERS,   /* u16: the columns of rare or repeated fields, each by offer */
    SEGMENT_SPARSE_VALUES,   /* u32, beside those */
    SEGMENT_ID_SLOTS,        /* id_slot: a hash table of the values of the field `id` */
    SEGMENT_RUN_STARTS,      /* u16 for each run, and for the end */
    SEGMENT_RUN_ENDS,        /* a bit for the last offer of each run */
    SEGMENT_FIRST_RUNS,      /* u16 for each word of those */
    SEGMENT_RUN_KEYS,        /* product_key for each run */
    SEGMENT_RUNS_BY_KEY,     /* u16 */
    SEGMENT_SHORTEST_TITLES, /* u8 for each eight offers, as in text_lengths */
    SEGMENT_BY_RANK,         /* u16 */
    SEGMENT_STORES, /* a hashed dictionary; this and the next two are as in store_stock.h, or empty
                     */
    SEGMENT_STORE_POSTINGS,
    SEGMENT_STORE_OTHERS =
        SEGMENT_STORE_POSTINGS + POSTINGS_SECTION_COUNT, /* offer_stock, by store */
    /* The rest have one item for each offer. */
    SEGMENT_RUN_OF,     /* u16 */
    SEGMENT_RANKS,      /* u16 */
    SEGMENT_LENGTHS,    /* text_lengths */
    SEGMENT_POPULARITY, /* float, as popularity_share gives it; empty if no offer has one */
    SEGMENT_HASHES,     /* offer_hash */
    SEGMENT_PRICES,
    SEGMENT_CURRENCIES,
    SEGMENT_SALE_PRICES, /* this and the next two may be empty, as in offer_columns */
    SEGMENT_SALE_STARTS,
    SEGMENT_SALE_ENDS,
    SEGMENT_SECTION_COUNT,
};

/* Raise the version with any change to the layout or to text analysis: the index is then rebuilt.
 */
#define SEGMENT_KIND (&(container_kind){"AISLESEG", 13, SEGMENT_SECTION_COUNT, NULL})

typedef struct segment_summary {
    uint32_t offer_count;
    uint32_t run_count;
    uint32_t shortest_title;       /* as in text_lengths */
    uint32_t shortest_description; /* likewise, of those that are not empty */
    uint32_t displaced_offers; /* roughly: those added since the whole catalog was last in order */
} segment_summary;

enum { COMMON_TERM_RUNS = 32 };

/* A term that is posted for at least that many runs, and how many offers those have. */
typedef struct common_term {
    uint32_t number;
    uint32_t offers; /* zero marks a free slot */
} common_term;

static inline size_t common_term_home(uint32_t number, size_t slot_count)
{
    const uint32_t golden_ratio = 0x9E3779B9;

    return (uint64_t)(number * golden_ratio) * slot_count >> 32;
}

typedef struct stored_field {
    uint32_t first_value;
    uint32_t value_count;
    uint32_t is_dense;
    uint32_t column_length;
    uint64_t column_start;
} stored_field;

typedef struct id_slot {
    uint16_t value_plus_one; /* zero marks a free slot */
    uint16_t hash;           /* the lowest bits */
} id_slot;

static inline size_t id_slot_count(size_t id_count)
{
    return id_count + id_count / 2 + 1;
}

/* Rising hashes give rising slots. */
static inline size_t id_home_slot(uint64_t hash, size_t slot_count)
{
    return (hash >> 32) * slot_count >> 32;
}

/* An attribute's stored name starts with this, so that it cannot clash with a built-in field's. */
enum { ATTRIBUTE_MARK = '.' };

static inline void stored_field_write_name(buffer *out, field which)
{
    if (which.id == FIELD_ATTRIBUTE)
        buffer_append_byte(out, ATTRIBUTE_MARK);
    buffer_append(out, which.name);
}

static inline slice value_entry_key(slice entry)
{
    return (slice){entry.data, strnlen(entry.data, entry.length)};
}

static inline slice value_entry_spelling(slice entry)
{
    slice key = value_entry_key(entry);
    slice rest = slice_after(entry, key.length + 1);

    if (rest.length == 2 && rest.data[0] == '\0')
        return slice_after(key, (uint8_t)rest.data[1]);
    return rest.length > 0 ? rest : slice_after(key, 1);
}

#endif
