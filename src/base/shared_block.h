/* Counted memory, which several immutable things share until one of them is to differ. */
#ifndef AISLE_BASE_SHARED_BLOCK_H
#define AISLE_BASE_SHARED_BLOCK_H

#include <stddef.h>

/* Uninitialised, and aligned for any type. The caller releases it. */
void *shared_new(size_t size) __attribute__((returns_nonnull));
void *shared_zeroed(size_t size) __attribute__((returns_nonnull));
void *shared_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));

/* Both take NULL. */
const void *shared_retain(const void *block);
void shared_release(const void *block);

/* Takes the caller's hold. Returns the block if nobody else holds it, and a copy if they do. */
void *shared_for_writing(const void *block, size_t size) __attribute__((returns_nonnull));

#endif
