#include "base/memory.h"

#include <sanitizer/asan_interface.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALLEST_CAPACITY = 16, LARGE_PAGE = 2 * MIB, SMALLEST_LARGE = LARGE_PAGE / 4 };

static void *or_stop(void *allocated)
{
    if (allocated == NULL) {
        fputs("aisle: out of memory\n", stderr);
        _exit(EXIT_FAILURE);
    }
    return allocated;
}

void *memory_zeroed(size_t count, size_t size)
{
    return or_stop(calloc(MAXIMUM(count, 1), size));
}

void *memory_resize(void *items, size_t count, size_t size)
{
    return or_stop(reallocarray(items, MAXIMUM(count, 1), size));
}

static size_t in_large_pages(size_t bytes)
{
    return (bytes + LARGE_PAGE - 1) / LARGE_PAGE * LARGE_PAGE;
}

/* Not from the heap: the advice would outlast the block there, and each small one that took its
 * place would hold a whole large page. */
void *memory_large(size_t bytes)
{
    if (bytes < SMALLEST_LARGE)
        return memory_resize(NULL, bytes, 1);

    size_t length = in_large_pages(bytes);
    char *mapped =
        mmap(NULL, length + LARGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    size_t before = -(uintptr_t)mapped % LARGE_PAGE;
    char *memory = or_stop(mapped != MAP_FAILED ? mapped + before : NULL);

    if (before > 0)
        munmap(mapped, before);
    munmap(memory + length, LARGE_PAGE - before);
    (void)madvise(memory, length, MADV_HUGEPAGE);
    ASAN_POISON_MEMORY_REGION(memory + bytes, length - bytes);
    return memory;
}

void memory_free_large(void *memory, size_t bytes)
{
    if (bytes < SMALLEST_LARGE) {
        free(memory);
        return;
    }
    ASAN_UNPOISON_MEMORY_REGION(memory, in_large_pages(bytes));
    munmap(memory, in_large_pages(bytes));
}

char *memory_copy_string(const char *string)
{
    return or_stop(strdup(string));
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t grown = *capacity + *capacity / 2 + SMALLEST_CAPACITY;

    *capacity = MAXIMUM(needed, grown);
    return memory_resize(items, *capacity, size);
}

void memory_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}
