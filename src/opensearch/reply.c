#include "opensearch/reply.h"

#include "base/json.h"

typedef struct reply_reader {
    const char *at;
    const char *end;
    arena *pool;
} reply_reader;

static char peek(reply_reader *self)
{
    while (ascii_is_space(*self->at))
        self->at++;
    return *self->at;
}

static bool take(reply_reader *self, char wanted)
{
    bool is_there = peek(self) == wanted;

    self->at += is_there;
    return is_there;
}

/* From after its opening quote. */
static bool skip_string(reply_reader *self)
{
    for (size_t backslashes = 1; backslashes % 2 != 0;) {
        const char *quote = memchr(self->at, '"', (size_t)(self->end - self->at));

        if (quote == NULL)
            return false;
        for (backslashes = 0; *(quote - backslashes - 1) == '\\';)
            backslashes++;
        self->at = quote + 1;
    }
    return true;
}

static bool read_name(slice *out, reply_reader *self)
{
    if (!take(self, '"'))
        return false;
    out->data = self->at;
    if (!skip_string(self))
        return false;
    out->length = (size_t)(self->at - 1 - out->data);
    return take(self, ':');
}

static bool read_value(reply *out, reply_reader *self, int depth);

static bool read_items(reply *out, reply_reader *self, char closing, int depth)
{
    const reply **link = &out->first;

    if (take(self, closing))
        return true;
    do {
        reply *item = ARENA_NEW(self->pool, reply);

        if ((closing == '}' && !read_name(&item->name, self)) || !read_value(item, self, depth + 1))
            return false;
        *link = item;
        link = &item->next;
        out->count++;
    } while (take(self, ','));
    return take(self, closing);
}

static bool read_value(reply *out, reply_reader *self, int depth)
{
    char first = peek(self);
    bool is_read = depth < JSON_MAX_DEPTH;

    out->json.data = self->at;
    if (take(self, '"')) {
        is_read = skip_string(self);
    } else if (take(self, '{') || take(self, '[')) {
        is_read = is_read && read_items(out, self, first == '{' ? '}' : ']', depth);
    } else {
        self->at += strcspn(self->at, ",]} \t\r\n");
        is_read = self->at > out->json.data;
    }
    out->json.length = (size_t)(self->at - out->json.data);
    return is_read;
}

const reply *reply_parse(slice text, arena *pool)
{
    reply_reader self = {text.data, text.data + text.length, pool};
    reply *root = ARENA_NEW(pool, reply);

    return read_value(root, &self, 0) && peek(&self) == '\0' ? root : NULL;
}

const reply *reply_at(const reply *self, const char *path)
{
    slice rest = slice_of(path);

    for (slice name; self != NULL && slice_split(&name, &rest, '.');) {
        for (self = self->first; self != NULL && !slice_equals(self->name, name);)
            self = self->next;
    }
    return self;
}

slice reply_string(const reply *self, arena *pool)
{
    json_object *parsed;
    error unused;

    if (self == NULL || self->json.data[0] != '"')
        return SLICE("");
    if (memchr(self->json.data, '\\', self->json.length) == NULL)
        return (slice){self->json.data + 1, self->json.length - 2};
    if (json_parse(&parsed, self->json, &unused) != STATUS_OK)
        return SLICE("");

    slice text = arena_copy(pool, json_slice(parsed));

    json_object_put(parsed);
    return text;
}

int64_t reply_integer(const reply *self)
{
    return self != NULL ? strtoll(self->json.data, NULL, 10) : 0;
}

double reply_number(const reply *self)
{
    return self != NULL ? strtod(self->json.data + (self->json.data[0] == '"'), NULL) : 0;
}
