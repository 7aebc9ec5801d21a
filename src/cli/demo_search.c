#include "cli/demo_search.h"

#include "base/yaml_json.h"
#include "release/sample_search.h"

static const char section_text[] =
    "synonyms:\n"
    "  - [backpack, daypack, knapsack]\n"
    "  - {from: [icebox], to: [fridge]}\n"
    "rules:\n"
    "  - id: bargains\n"
    "    description: Whoever asks for a bargain sees only what is reduced\n"
    "    query: {contains: [bargain]}\n"
    "    remove_words: true\n"
    "    filter: discount_percent >= 10\n";

status demo_search_install(const catalog_address *address, error *err)
{
    json_object *section = NULL;
    catalog *target = NULL;
    status result;

    if ((result = yaml_read(&section, slice_of(section_text), "the sample's search", err)) ==
            STATUS_OK &&
        (result = catalog_open(&target, address->data_folder, slice_of(address->name),
                               CATALOG_EXISTING, err)) == STATUS_OK)
        result = sample_search_install(target, section, err);
    catalog_close(target);
    json_object_put(section);
    return result;
}
