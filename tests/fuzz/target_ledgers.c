/* A target's ledger, as damage.h changes it. One that opens is read, and the next is made of it. */
#include "damage.h"
#include "jobs/ledger.h"

enum { OFFERS = 12 };

static slice source_of(const offer_columns *columns, size_t offer_number)
{
    (void)columns;
    return offer_number % 2 == 0 ? SLICE("acme") : SLICE("outlet");
}

static slice id_of(const offer_columns *columns, size_t offer_number)
{
    (void)columns;
    return slice_after(SLICE("abcdefghijklmnop/q"), offer_number);
}

/* Of OFFERS offers, from this one on. */
static void write_ledger(const char *path, const ledger *before, size_t first)
{
    static const offer_columns columns = {.source_of = source_of, .id_of = id_of};
    priced_offers current = {0};
    size_t queue_length;
    error err;

    for (size_t i = first; i < first + OFFERS; i++) {
        uint64_t hash = ledger_hash(source_of(&columns, i), id_of(&columns, i));
        amount price = (amount)(i % 3 == 0 ? i + first : i);

        VECTOR_PUSH(&current, (priced_offer){hash, {price, price + 1}, &columns, i});
    }

    const ledger_update update = {before, before->queue_length / 2, &current, false};

    fuzz_require_ok(ledger_write(&queue_length, path, &update, &err), &err);
    free(current.items);
}

static void read_ledger(const char *path)
{
    char *next_path = fuzz_scratch_path("next.ledger");
    buffer keys = {0};
    error err = {0};
    ledger book;

    if (fuzz_accepts(ledger_open(&book, path, &err), &err)) {
        for (size_t i = 0; i < book.queue_length; i++)
            buffer_append(&keys, ledger_get(&book, book.queue[i]).key);
        write_ledger(next_path, &book, 3);
        ledger_close(&book);
        fuzz_require_ok(ledger_open(&book, next_path, &err), &err);
    }
    ledger_close(&book);
    buffer_free(&keys);
    free(next_path);
}

static void run(slice input, arena *pool)
{
    static char *path;

    (void)pool;
    if (path == NULL) {
        path = fuzz_scratch_path("first.ledger");
        write_ledger(path, &(ledger){0}, 0);
    }
    damage_run_on(path, input, read_ledger);
}

const fuzz_target fuzz_ledgers = {"ledgers", run, NULL};
