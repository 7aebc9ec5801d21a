#include "publishing/live_products.h"

bool live_products_are_known(const view *earlier, const view *later)
{
    return earlier->position <= later->position &&
           change_tail_end(earlier->offers->tail) >= later->release.folded_at;
}

static void add_product(product_keys *out, const view *source, const change_node *node)
{
    const generation *index = view_generation(source);
    located_offer found = {0};
    slice source_name;
    slice id;

    change_key_read(&source_name, &id, node->key);
    if (generation_locate(&found, index, source_name, id)) {
        const segment *offers = index->parts[found.part].segment;

        VECTOR_PUSH(out, offers->run_keys[offers->run_of[found.number]]);
    }
}

static void add_from_tail(product_keys *out, const change_node **last, const change_tail *tail,
                          int64_t end, const view *const views[2])
{
    for (const change_node *node; (node = change_tail_next(tail, *last, end)) != NULL;) {
        *last = node;
        if (node->position > views[0]->position) {
            add_product(out, views[0], node);
            add_product(out, views[1], node);
        }
    }
}

void live_products_list(product_keys *out, const change_node **last, const view *earlier,
                        const view *later)
{
    const view *const views[] = {earlier, later};

    if (earlier->offers->tail != later->offers->tail) {
        add_from_tail(out, last, earlier->offers->tail, later->release.folded_at, views);
        *last = NULL;
    }
    add_from_tail(out, last, later->offers->tail, later->position, views);
}
