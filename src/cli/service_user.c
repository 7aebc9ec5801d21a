#include "cli/service_user.h"

#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* NULL if the id is another user's. */
static const char *service_user_name(uid_t id)
{
    const struct passwd *user = id != 0 ? getpwuid(id) : NULL;

    return user != NULL && strcmp(user->pw_dir, SERVICE_DATA_FOLDER) == 0 ? user->pw_name : NULL;
}

bool service_user_is_caller(void)
{
    return service_user_name(geteuid()) != NULL;
}

status service_user_check_folder(const char *data_folder, error *err)
{
    struct stat facts;

    if (geteuid() != 0 || stat(data_folder, &facts) != 0)
        return STATUS_OK;

    const char *owner = service_user_name(facts.st_uid);

    if (owner == NULL)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "%s belongs to the service, which could not use files that root left there; "
                     "run the command with `sudo -u %s`",
                     data_folder, owner);
}
