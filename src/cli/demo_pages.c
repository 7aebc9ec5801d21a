#include "cli/demo_pages.h"

#include "base/yaml_json.h"
#include "navigation/sample_pages.h"

static const char pages_text[] =
    "- slug: headphones\n"
    "  title: Choosing headphones\n"
    "  status: published\n"
    "  category: Electronics > Audio > Headphones\n"
    "  search: {facets: brand, limit: 6}\n"
    "  seo: {description: 'In-ear, on-ear or over-ear: which suits your day?'}\n"
    "  body: |\n"
    "    - **In-ear** ones fit in a pocket.\n"
    "    - **On-ear** ones are light enough to wear all day.\n"
    "    - **Over-ear** ones shut out the most noise.\n"
    "- slug: deals\n"
    "  title: Deals under 100 euros\n"
    "  status: published\n"
    "  search:\n"
    "    filter: availability = \"in_stock\" AND price < 100\n"
    "    sort: discount_percent:desc\n"
    "    limit: 6\n"
    "  body: Our deepest discounts, all in stock.\n"
    "- slug: camping-season\n"
    "  title: Ready for the camping season\n"
    "  status: draft\n"
    "  search: {q: tent}\n"
    "  body: Shoppers see this page once it is *published*.\n";

status demo_pages_install(const catalog_address *address, error *err)
{
    json_object *pages = NULL;
    catalog *target = NULL;
    status result;

    if ((result = yaml_read(&pages, slice_of(pages_text), "the sample's pages", err)) ==
            STATUS_OK &&
        (result = catalog_open(&target, address->data_folder, slice_of(address->name),
                               CATALOG_EXISTING, err)) == STATUS_OK)
        result = sample_pages_install(target, pages, err);
    catalog_close(target);
    json_object_put(pages);
    return result;
}
