#ifndef AISLE_BASE_JSON_TEXTS_H
#define AISLE_BASE_JSON_TEXTS_H

#include "base/arena.h"
#include "base/json.h"

/* The items of an array, which may be NULL, each with a terminator. */
static inline slice_list json_copy_texts(json_object *array, arena *pool)
{
    slice *copies = ARENA_ARRAY(pool, slice, json_length(array));

    for (size_t i = 0; i < json_length(array); i++)
        copies[i] = arena_copy(pool, json_slice(json_object_array_get_idx(array, i)));
    return (slice_list){copies, json_length(array)};
}

#endif
