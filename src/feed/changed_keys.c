#include "feed/changed_keys.h"

#include "store/change_file.h"

static int compare_nodes(const void *left, const void *right)
{
    return slice_compare((*(const change_node *const *)left)->key,
                         (*(const change_node *const *)right)->key);
}

void changed_keys_open(changed_keys *out, const stored_offers *offers, int64_t position,
                       size_t file_count, slice prefix)
{
    *out = (changed_keys){offers, .next_entries = NEW_ARRAY(uint32_t, file_count),
                          .file_count = file_count, .prefix = prefix};
    for (const change_node *node = NULL;
         (node = change_tail_next(offers->tail, node, position)) != NULL;) {
        if (slice_starts_with(node->key, prefix) &&
            change_tail_find(offers->tail, node->key, position) == node)
            VECTOR_PUSH(&out->nodes, node);
    }
    memory_sort(out->nodes.items, out->nodes.count, sizeof(change_node *), compare_nodes);
    for (size_t i = 0; i < file_count; i++)
        out->next_entries[i] = snapshot_lower_bound(offers->changes[i], prefix);
}

void changed_keys_close(changed_keys *self)
{
    free(self->nodes.items);
    free(self->next_entries);
}

/* Empty at the file's end. */
static slice key_in_file(const changed_keys *self, size_t number)
{
    const snapshot *file = self->offers->changes[number];
    uint32_t entry = self->next_entries[number];

    return entry < snapshot_count(file) ? snapshot_id(file, entry) : SLICE("");
}

bool changed_keys_next(changed_key *out, changed_keys *self)
{
    const change_node *node =
        self->next_node < self->nodes.count ? self->nodes.items[self->next_node] : NULL;

    *out = (changed_key){.key = node != NULL ? node->key : SLICE("")};
    for (size_t i = 0; i < self->file_count; i++) {
        slice key = key_in_file(self, i);

        if (key.length > 0 && (out->key.length == 0 || slice_compare(key, out->key) < 0))
            out->key = key;
    }
    if (out->key.length == 0 || !slice_starts_with(out->key, self->prefix))
        return false;

    bool has_state = node != NULL && slice_equals(node->key, out->key);

    if (has_state) {
        change_state_unpack(&out->state, node->state);
        out->node = node->body.length > 0 ? node : NULL;
        self->next_node++;
    }
    for (size_t i = 0; i < self->file_count; i++) {
        if (!slice_equals(key_in_file(self, i), out->key))
            continue;

        uint32_t entry = self->next_entries[i]++;
        change_state state = change_file_state(self->offers->changes[i], entry);

        out->state = has_state ? out->state : state;
        has_state = true;
        if (state.has_body && out->node == NULL && out->file == NULL) {
            out->file = self->offers->changes[i];
            out->entry = entry;
        }
    }
    return true;
}

void changed_sources_list(string_table *out, const stored_offers *offers)
{
    buffer after = {0};

    for (size_t i = 0; i < offers->release.change_files.count; i++) {
        const snapshot *file = offers->changes[i];

        for (uint32_t entry = 0; entry < snapshot_count(file);
             entry = snapshot_lower_bound(file, buffer_slice(&after))) {
            slice source;
            slice id;

            change_key_read(&source, &id, snapshot_id(file, entry));
            string_table_add(out, source);
            buffer_clear(&after);
            change_key_write(&after, source, SLICE("\xff")); /* which no UTF-8 has */
        }
    }
    buffer_free(&after);
}

/* The snapshots' entries, source after source. */
typedef struct walk {
    const stored_offers *offers;
    size_t layer;
    size_t end_layer;
    uint32_t entry;
    offer_reader *reader;
    offer_visitor visit;
    void *context;
} walk;

/* Visits the entries before the key, and steps over its own. An empty source is after them all. */
static status walk_up_to(walk *self, slice source, slice id, error *err)
{
    for (; self->layer < self->end_layer; self->layer++, self->entry = 0) {
        const snapshot *file = stored_layer(self->offers, self->layer);
        int order =
            source.length == 0
                ? -1
                : slice_compare(self->offers->release.sources.items[self->layer].name, source);

        for (; order <= 0 && self->entry < snapshot_count(file); self->entry++) {
            int of_id = order < 0 ? -1 : slice_compare(snapshot_id(file, self->entry), id);
            offer item;
            status result;

            if (of_id >= 0) {
                self->entry += of_id == 0;
                return STATUS_OK;
            }
            if ((result = stored_layer_read(&item, self->reader, self->offers, self->layer,
                                            self->entry, err)) != STATUS_OK ||
                (result = self->visit(self->context, &item, err)) != STATUS_OK)
                return result;
        }
        if (order >= 0)
            break;
    }
    return STATUS_OK;
}

static status walk_changed(walk *self, const changed_key *changed, error *err)
{
    stored_place place;
    slice source;
    slice id;
    offer item;

    change_key_read(&source, &id, changed->key);
    stored_offers_place(&place, self->offers, source, id, &changed->state,
                        changed->node != NULL ? changed->node->body : SLICE(""));

    status result = walk_up_to(self, source, id, err);

    if (result != STATUS_OK || !place.exists ||
        (result = stored_offers_read(&item, self->reader, self->offers, &place, err)) != STATUS_OK)
        return result;
    return self->visit(self->context, &item, err);
}

status stored_offers_walk(const stored_offers *offers, int64_t position, slice source,
                          offer_reader *reader, offer_visitor visit, void *context, error *err)
{
    walk self = {offers, 0, offers->release.sources.count, 0, reader, visit, context};
    buffer prefix = {0};
    changed_keys keys;
    changed_key changed;
    status result = STATUS_OK;

    if (source.length > 0) {
        bool has_snapshot = manifest_find(&self.layer, &offers->release, source);

        self.end_layer = self.layer + has_snapshot;
        change_key_write(&prefix, source, SLICE(""));
    }
    changed_keys_open(&keys, offers, position, offers->release.change_files.count,
                      buffer_slice(&prefix));
    while (result == STATUS_OK && changed_keys_next(&changed, &keys))
        result = walk_changed(&self, &changed, err);
    if (result == STATUS_OK)
        result = walk_up_to(&self, SLICE(""), SLICE(""), err);
    changed_keys_close(&keys);
    buffer_free(&prefix);
    return result;
}
