/* Allocation that cannot fail: without memory the process stops, which stored data survives. */
#ifndef AISLE_BASE_MEMORY_H
#define AISLE_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MINIMUM(left, right) ((left) < (right) ? (left) : (right))
#define MAXIMUM(left, right) ((left) > (right) ? (left) : (right))

enum { KIB = 1024, MIB = 1024 * 1024 };

/* Sizes are checked for overflow. The caller calls free(). */
void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/* Uninitialised, and in large pages if it is big enough and the system has them. It is freed with
 * its size. */
void *memory_large(size_t bytes) __attribute__((returns_nonnull));
void memory_free_large(void *memory, size_t bytes);
char *memory_copy_string(const char *string) __attribute__((returns_nonnull));

#define NEW(type) ((type *)memory_zeroed(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)memory_zeroed(count, sizeof(type)))

/* A growing array. It starts as {0}, and the owner frees `items`. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

static inline void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    return items != NULL && needed <= *capacity ? items
                                                : memory_grow(items, capacity, needed, size);
}

/* Makes room for `extra` more items. `vector` is a pointer, and is evaluated more than once. */
#define VECTOR_RESERVE(vector, extra)                                                              \
    ((vector)->items = memory_reserve((vector)->items, &(vector)->capacity,                        \
                                      (vector)->count + (extra), sizeof(*(vector)->items)))

#define VECTOR_PUSH(vector, ...)                                                                   \
    (VECTOR_RESERVE(vector, 1), (vector)->items[(vector)->count] = (__VA_ARGS__),                  \
     (void)(vector)->count++)

/* qsort that accepts an empty array without an address. */
void memory_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

#endif
