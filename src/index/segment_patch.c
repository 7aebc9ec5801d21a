#include "index/segment_patch.h"

#include "base/shared_block.h"
#include "index/availability_column.h"
#include "index/popularity_patch.h"
#include "index/quick_column.h"

static const int64_t *stored_array(const segment *self, quick_field which)
{
    return which <= QUICK_SALE_ENDS ? self->stored_prices[which] : NULL;
}

static int64_t no_value(quick_field which)
{
    return quick_values_of(&OFFER_EMPTY).of[which];
}

/* Stock and availability are stored only as spellings. */
static int64_t value_spelt(quick_field which, const column *values, uint32_t value)
{
    slice spelling = value_entry_spelling(column_entry(values, value));
    int64_t found = AVAILABILITY_BACKORDER;

    if (which == QUICK_STOCK)
        return slice_to_integer(&found, spelling) ? found : STOCK_UNKNOWN;
    while (found > 0 && !slice_equals(spelling, availability_name((availability)found)))
        found--;
    return found;
}

static int64_t stored_value(const segment *self, size_t offer_number, quick_field which)
{
    if (which <= QUICK_SALE_ENDS)
        return stored_array(self, which) != NULL ? stored_array(self, which)[offer_number]
                                                 : no_value(which);

    const column *values = &self->builtins[quick_field_id(which)];

    if (values->dense != NULL && values->dense[offer_number] != 0)
        return value_spelt(which, values, values->dense[offer_number] - 1U);

    size_t at = column_seek(values, 0, offer_number);

    if (at < values->sparse_count && values->sparse_offers[at] == offer_number)
        return value_spelt(which, values, values->sparse_values[at]);
    return no_value(which);
}

int64_t segment_quick_value(const segment *self, size_t offer_number, quick_field which)
{
    const int64_t *page = self->patched[which][offer_number / PRICE_BLOCK_OFFERS];

    return page != NULL ? page[offer_number % PRICE_BLOCK_OFFERS]
                        : stored_value(self, offer_number, which);
}

void segment_read_page(int64_t *out, const segment *self, quick_field which, size_t page)
{
    enum { FEW_VALUES = 256 };
    const column *values = &self->builtins[quick_field_id(which)];
    size_t first = page * PRICE_BLOCK_OFFERS;
    size_t count = MINIMUM(self->count - first, PRICE_BLOCK_OFFERS);

    if (self->patched[which][page] != NULL) {
        memcpy(out, self->patched[which][page], count * sizeof *out);
    } else if (which > QUICK_SALE_ENDS && values->dense != NULL &&
               values->value_count < FEW_VALUES) {
        int64_t spelt[FEW_VALUES] = {no_value(which)};

        for (uint32_t value = 0; value < values->value_count; value++)
            spelt[value + 1] = value_spelt(which, values, value);
        for (size_t at = 0; at < count; at++)
            out[at] = spelt[values->dense[first + at]];
    } else {
        for (size_t at = 0; at < count; at++)
            out[at] = stored_value(self, first + at, which);
    }
}

static const int64_t *page_of(const segment *self, quick_field which, size_t page)
{
    const int64_t *stored = stored_array(self, which);

    if (self->patched[which][page] != NULL || stored == NULL)
        return self->patched[which][page];
    return stored + page * PRICE_BLOCK_OFFERS;
}

static void lay_page(segment *self, size_t page)
{
    self->columns.pages[page] =
        (price_page){page_of(self, QUICK_PRICE, page), page_of(self, QUICK_SALE_PRICE, page),
                     page_of(self, QUICK_SALE_STARTS, page), page_of(self, QUICK_SALE_ENDS, page),
                     self->columns.revision};
}

void segment_lay_pages(segment *self)
{
    for (size_t page = 0; page * PRICE_BLOCK_OFFERS < self->count; page++)
        lay_page(self, page);
}

static segment *copy_to_patch(segment *shared)
{
    segment *copy = NEW(segment);

    /* All but the members that other threads may be setting. */
    memcpy(copy, shared, offsetof(segment, holders));
    copy->holders = 1;
    copy->origin = segment_retain(segment_unpatched(shared));
    copy->columns.revision = segment_new_serial();
    copy->availability = shared_retain(shared->availability);
    popularity_patch_retain(copy->popularity_patch);
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        copy->quick_columns[which] = quick_column_retain(shared->quick_columns[which]);
        for (size_t page = 0; page < PRICE_BLOCK_COUNT; page++)
            shared_retain(copy->patched[which][page]);
    }
    segment_release(shared);
    return copy;
}

segment *segment_for_writing(segment **held)
{
    if ((*held)->origin == NULL || (*held)->holders > 1)
        *held = copy_to_patch(*held);
    return *held;
}

/* What it holds is undefined if the page had no patch before. */
static int64_t *page_for_writing(segment **held, quick_field which, size_t page)
{
    segment *self = segment_for_writing(held);
    const int64_t *before = self->patched[which][page];
    int64_t *values = before != NULL ? shared_for_writing(before, QUICK_PAGE_BYTES)
                                     : shared_zeroed(QUICK_PAGE_BYTES);

    self->patched[which][page] = values;
    self->patched_fields |= 1U << which;
    if (self->quick_columns[which] != NULL)
        quick_column_release(atomic_exchange(&self->quick_columns[which], NULL));
    if (which <= QUICK_SALE_ENDS)
        lay_page(self, page);
    return values;
}

void segment_put_page(segment **self, quick_field which, size_t page, const int64_t *values)
{
    memcpy(page_for_writing(self, which, page), values, QUICK_PAGE_BYTES);
}

static void set_value(segment **self, size_t offer_number, quick_field which, int64_t value)
{
    size_t page = offer_number / PRICE_BLOCK_OFFERS;

    if (segment_quick_value(*self, offer_number, which) == value)
        return;
    if ((*self)->patched[which][page] == NULL) {
        int64_t stored[PRICE_BLOCK_OFFERS] = {0};

        segment_read_page(stored, *self, which, page);
        segment_put_page(self, which, page, stored);
    }
    page_for_writing(self, which, page)[offer_number % PRICE_BLOCK_OFFERS] = value;
    if (which == QUICK_AVAILABILITY)
        availability_column_set(*self, offer_number, (availability)value);
}

void segment_patch(segment **self, size_t offer_number, const quick_patch *patch)
{
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        if (quick_patch_has(patch, which))
            set_value(self, offer_number, which, patch->values.of[which]);
    }
}

void segment_repatch(segment **self, size_t offer_number, const quick_patch *patch)
{
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        if (quick_patch_has(patch, which))
            set_value(self, offer_number, which, patch->values.of[which]);
        else if ((*self)->patched[which][offer_number / PRICE_BLOCK_OFFERS] != NULL)
            set_value(self, offer_number, which, stored_value(*self, offer_number, which));
    }
}

void segment_free_patches(segment *self)
{
    shared_release(self->availability);
    free(self->availability_by_offer);
    popularity_patch_release(self->popularity_patch);
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        quick_column_release(self->quick_columns[which]);
        for (size_t page = 0; page < PRICE_BLOCK_COUNT; page++)
            shared_release(self->patched[which][page]);
    }
}
