#include "search/view_attributes.h"

static attribute_list *list_attributes(engine *searched)
{
    attribute_list *list = NEW(attribute_list);

    list->names = searched->functions->attribute_names(searched, &list->pool);
    list->private_by_name = ARENA_ARRAY(&list->pool, bool, list->names.count);
    for (size_t i = 0; i < list->names.count; i++)
        list->private_by_name[i] = field_is_private(list->names.items[i]);
    return list;
}

const attribute_list *view_attributes(view *self)
{
    attribute_list *known = self->attributes;

    if (known != NULL)
        return known;

    attribute_list *made = list_attributes(self->engine);

    if (atomic_compare_exchange_strong(&self->attributes, &known, made))
        return made;
    attribute_list_free(made); /* another thread was faster */
    return known;
}

void attribute_list_free(attribute_list *list)
{
    if (list != NULL)
        arena_free(&list->pool);
    free(list);
}
