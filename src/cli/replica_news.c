#include "cli/replica_news.h"

#include "cli/output.h"
#include "jobs/catalog_finder.h"
#include "publishing/control_publish.h"

enum { RETRIES = 2, TIMEOUT_MS = 10000 };

typedef struct news {
    const char *data_folder;
    bool is_undelivered;
} news;

static void send_to_catalog(void *context, const char *name)
{
    news *self = context;
    control_order order = {self->data_folder,
                           .index = {.timeout_ms = TIMEOUT_MS, .retries = RETRIES}};
    error err;
    status result =
        catalog_open(&order.target, self->data_folder, slice_of(name), CATALOG_EXISTING, &err);

    if (result == STATUS_OK)
        result = cluster_open_configured(&order.index.remote, order.target, &err);
    if (order.index.remote != NULL)
        result = control_publish(&order, &err);
    cluster_release(order.index.remote);
    catalog_close(order.target);

    /* Then no replica has anything of this folder's that could be out of date. */
    if (result == STATUS_OK || result == STATUS_NOT_FOUND || result == STATUS_CONFLICT)
        return;
    error_prefix(&err,
                 "the change is saved, but replicas of the catalog %s lack it until `aisle serve` "
                 "or `aisle publish` reaches its cluster: ",
                 name);
    output_complain(err.message);
    self->is_undelivered = true;
}

exit_status replica_news_send(const invocation *call, exit_status outcome)
{
    const char *action = call->operands.count > 0 ? call->operands.items[0] : "";
    bool changes_keys = call->command == &demo_command ||
                        (call->command == &keys_command && strcmp(action, "list") != 0);
    news sent = {.data_folder = call->address.data_folder};
    catalog_finder finder = {0};
    error err;

    if (outcome != EXIT_DONE)
        return outcome;
    if (call->command == &pages_command &&
        (strcmp(action, "put") == 0 || strcmp(action, "delete") == 0))
        send_to_catalog(&sent, call->address.name);
    if (changes_keys &&
        catalog_finder_look(&finder, sent.data_folder, send_to_catalog, &sent, &err) != STATUS_OK)
        outcome = command_fail(STATUS_SYSTEM, &err);
    catalog_finder_close(&finder);
    return sent.is_undelivered ? EXIT_FAILED : outcome;
}
