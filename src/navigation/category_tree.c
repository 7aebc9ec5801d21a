#include "navigation/category_tree.h"

#include "base/json_writer.h"
#include "base/string_sort.h"
#include "navigation/category_slug.h"
#include "search/result_json.h"

static void forget_texts(category_tree *self)
{
    for (size_t i = 0; i < self->nodes.count; i++)
        free(self->nodes.items[i].text);
    self->nodes.count = 0;
    self->text_bytes = 0;
}

void category_tree_free(category_tree *self)
{
    forget_texts(self);
    if (self->census != NULL)
        self->census->close(self->census);
    json_object_put(self->pages);
    free(self->nodes.items);
    free(self->order);
}

size_t category_tree_bytes(const category_tree *self)
{
    return (self->census != NULL ? self->census->bytes : 0) + self->text_bytes +
           self->nodes.capacity * (sizeof(tree_node) + sizeof *self->order);
}

void category_tree_set_pages(category_tree *self, json_object *pages)
{
    if (!json_object_equal(pages, self->pages))
        forget_texts(self);
    json_object_put(self->pages);
    self->pages = pages;
}

static slice text_between(const tree_node *node, size_t start, size_t end)
{
    return (slice){node->text + start, end - start};
}

static void write_path(buffer *out, const category_census *census, uint32_t category)
{
    uint32_t parent = census->categories[category].parent;

    if (parent != CATEGORY_NONE) {
        write_path(out, census, parent);
        buffer_append(out, SLICE(" > "));
    }
    buffer_append(out, census->category_names[category].name);
}

static void write_name_and_slug(buffer *out, const category_tree *self, uint32_t category)
{
    const tree_node *node = &self->nodes.items[category];

    JSON_WRITE_KEY(out, "name");
    json_write_string(out, self->census->category_names[category].name);
    JSON_WRITE_KEY(out, "slug");
    json_write_string(out, text_between(node, 0, node->slug_end));
}

static void write_breadcrumbs(buffer *out, const category_tree *self, uint32_t category)
{
    if (category == CATEGORY_NONE)
        return;
    write_breadcrumbs(out, self, self->census->categories[category].parent);
    json_write_open(out, '{');
    write_name_and_slug(out, self, category);
    json_write_close(out, '}');
}

static void write_figures(buffer *out, const category_tree *self, uint32_t category,
                          size_t brand_limit)
{
    const counted_category *counted = &self->census->categories[category];

    JSON_WRITE_KEY(out, "count");
    json_write_integer(out, counted->products);
    JSON_WRITE_KEY(out, "price_range");
    price_range_write(out, counted->prices, self->decimals);
    JSON_WRITE_KEY(out, "brands");
    json_write_open(out, '[');
    for (size_t i = 0; i < MINIMUM(counted->brand_count, brand_limit); i++) {
        brand_count next = counted->brands[i];

        json_write_open(out, '{');
        JSON_WRITE_KEY(out, "value");
        json_write_string(out, self->census->brand_names[next.brand].name);
        JSON_WRITE_KEY(out, "count");
        json_write_integer(out, next.products);
        json_write_close(out, '}');
    }
    json_write_close(out, ']');
}

static void keep_text(category_tree *self, tree_node *node, const buffer *text)
{
    self->text_bytes += text->length - node->length;
    node->length = (uint32_t)text->length;
    node->text = memory_resize(node->text, text->length, 1);
    memcpy(node->text, text->data, text->length);
}

/* Those above it have theirs. Each member has a comma before it. */
static void name_node(category_tree *self, uint32_t category, buffer *text)
{
    tree_node *node = &self->nodes.items[category];
    slice key = self->census->category_names[category].key;
    json_object *page = json_member(self->pages, key.data);
    buffer path = {0};

    category_slug_write(text, key);
    node->slug_end = (uint32_t)text->length;
    keep_text(self, node, text);
    write_name_and_slug(text, self, category);
    write_path(&path, self->census, category);
    JSON_WRITE_KEY(text, "path");
    json_write_string(text, buffer_slice(&path));
    JSON_WRITE_KEY(text, "breadcrumbs");
    json_write_open(text, '[');
    write_breadcrumbs(text, self, category);
    json_write_close(text, ']');
    node->names_end = (uint32_t)text->length;
    JSON_WRITE_KEY(text, "page");
    json_write_raw(text, json_text(page));
    node->page_end = (uint32_t)text->length;
    buffer_free(&path);
}

static void write_node_ahead(category_tree *self, uint32_t category, buffer *text)
{
    tree_node *node = &self->nodes.items[category];

    buffer_clear(text);
    if (node->text == NULL)
        name_node(self, category, text);
    else
        buffer_append(text, text_between(node, 0, node->page_end));
    write_figures(text, self, category, USUAL_BRAND_LIMIT);
    keep_text(self, node, text);
}

static slice key_of(const void *names, uint32_t category)
{
    return ((const value_name *)names)[category].key;
}

static void add_nodes(category_tree *self)
{
    while (self->nodes.count < self->census->count)
        VECTOR_PUSH(&self->nodes, (tree_node){0});
    free(self->order);
    self->order = string_sort(self->nodes.count, key_of, self->census->category_names);
}

/* Backwards, so that a category is reached after all those below it. */
static void link_nodes(category_tree *self)
{
    tree_node *nodes = self->nodes.items;

    for (size_t i = 0; i < self->nodes.count; i++)
        nodes[i].first_child = CATEGORY_NONE;
    for (size_t at = self->nodes.count; at-- > 0;) {
        uint32_t category = self->order[at];
        const counted_category *counted = &self->census->categories[category];

        if (counted->products == 0)
            continue;
        nodes[category].next_sibling = nodes[counted->parent].first_child;
        nodes[counted->parent].first_child = category;
    }
}

void category_tree_refresh(category_tree *self, int decimals)
{
    const category_census *census = self->census;
    buffer text = {0};

    if (census->naming != self->naming || decimals != self->decimals)
        forget_texts(self);
    self->naming = census->naming;
    self->decimals = decimals;

    bool has_changed = self->nodes.count < census->count;

    if (has_changed)
        add_nodes(self);
    for (uint32_t i = 1; i < census->count; i++) {
        if (self->nodes.items[i].revision == census->categories[i].revision)
            continue;
        has_changed = true;
        self->nodes.items[i].revision = census->categories[i].revision;
        if (census->categories[i].products > 0)
            write_node_ahead(self, i, &text);
    }
    if (has_changed)
        link_nodes(self);
    self->edition += has_changed;
    buffer_free(&text);
}

uint32_t category_tree_find(const category_tree *self, slice slug)
{
    slice wanted = category_slug_identity(slug);

    for (uint32_t i = 1; i < self->nodes.count; i++) {
        const tree_node *node = &self->nodes.items[i];

        if (self->census->categories[i].products == 0)
            continue;

        slice own = text_between(node, 0, node->slug_end);

        if (slice_ends_with(own, wanted) && slice_equals(category_slug_identity(own), wanted))
            return i;
    }
    return CATEGORY_NONE;
}

/* The members that follow `page`. */
static void write_rest(buffer *out, const category_tree *self, uint32_t category,
                       tree_detail detail)
{
    const tree_node *node = &self->nodes.items[category];

    if (detail.brand_limit == USUAL_BRAND_LIMIT)
        buffer_append(out, text_between(node, node->page_end, node->length));
    else
        write_figures(out, self, category, detail.brand_limit);
    if (node->first_child != CATEGORY_NONE && detail.depth == 0)
        return;
    JSON_WRITE_KEY(out, "children");
    category_tree_write_children(out, self, category, detail);
}

void category_tree_write_children(buffer *out, const category_tree *self, uint32_t parent,
                                  tree_detail detail)
{
    const tree_node *nodes = self->nodes.items;

    json_write_open(out, '[');
    detail.depth--;
    for (uint32_t child = nodes[parent].first_child; child != CATEGORY_NONE;
         child = nodes[child].next_sibling) {
        json_write_open(out, '{');
        buffer_append(
            out, text_between(&nodes[child], nodes[child].slug_end + 1, nodes[child].page_end));
        write_rest(out, self, child, detail);
        json_write_close(out, '}');
    }
    json_write_close(out, ']');
}

void category_tree_write_members(buffer *out, const category_tree *self, uint32_t category,
                                 tree_detail detail)
{
    const tree_node *node = &self->nodes.items[category];

    json_write_raw(out, text_between(node, node->slug_end + 1, node->names_end));
    write_rest(out, self, category, detail);
}
