/* Preloaded by failing_disk.py. It numbers the calls that change a file or a folder, lists them in
 * $CALLS_LOG, and fails those that the file $FAILURE_PLAN names at the time: "FIRST LAST ERRNO".
 * The kernel hands them over (seccomp), since the writes inside stdio cannot be interposed. */
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct watched_call {
    int number;
    const char *name;
    int takes_descriptor;
} watched_call;

static const watched_call watched[] = {
    {SYS_write, "write", 1},     {SYS_pwrite64, "write", 1},   {SYS_writev, "write", 1},
    {SYS_sendfile, "write", 1},  {SYS_fallocate, "grow", 1},   {SYS_ftruncate, "truncate", 1},
    {SYS_fsync, "sync", 1},      {SYS_fdatasync, "sync", 1},   {SYS_syncfs, "sync", 1},
    {SYS_renameat, "rename", 0}, {SYS_renameat2, "rename", 0}, {SYS_mkdirat, "mkdir", 0},
    {SYS_linkat, "link", 0},
#ifdef SYS_rename
    {SYS_rename, "rename", 0},   {SYS_mkdir, "mkdir", 0},      {SYS_link, "link", 0},
#endif
};

enum { WATCHED_COUNT = sizeof watched / sizeof *watched };

static int listener;
static sem_t is_listening;

static void require(int is_so, const char *what)
{
    if (!is_so) {
        perror(what);
        abort();
    }
}

static int open_named_by(const char *variable, int flags)
{
    const char *path = getenv(variable);

    require(path != NULL, variable);
    return open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static int is_on_disk(int descriptor)
{
    struct stat facts;

    return descriptor > STDERR_FILENO && fstat(descriptor, &facts) == 0 &&
           (S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode));
}

static int planned_error(long number)
{
    char plan[128] = "";
    char *rest = plan;
    int file = open_named_by("FAILURE_PLAN", O_RDONLY);

    require(file >= 0 && read(file, plan, sizeof plan - 1) > 0, "read the plan");
    close(file);

    long first = strtol(rest, &rest, 10);
    long last = strtol(rest, &rest, 10);

    return number >= first && number <= last ? (int)strtol(rest, NULL, 10) : 0;
}

/* The errno that the call is to get, or zero. */
static int judge(const struct seccomp_data *call, int log)
{
    static long count;
    const watched_call *kind = watched;
    char link[64];
    char path[4096] = "";

    while (kind->number != call->nr)
        kind++;
    if (kind->takes_descriptor) {
        snprintf(link, sizeof link, "/proc/self/fd/%d", (int)call->args[0]);
        if (!is_on_disk((int)call->args[0]) || readlink(link, path, sizeof path - 1) < 0)
            return 0;
    }
    dprintf(log, "%s %s\n", kind->name, path);
    return planned_error(++count);
}

static void *answer_calls(void *unused)
{
    int log = open_named_by("CALLS_LOG", O_WRONLY | O_CREAT | O_TRUNC);

    require(log >= 0 && sem_wait(&is_listening) == 0, "open the log");
    for (;;) {
        struct seccomp_notif call = {0};

        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
            continue;

        struct seccomp_notif_resp answer = {.id = call.id, .error = -judge(&call.data, log)};

        answer.flags = answer.error == 0 ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0;
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
    return unused;
}

/* It starts before the filter, so its own calls are free. It leaves signals to the program. */
static void start_answering(void)
{
    pthread_t thread;
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    sem_init(&is_listening, 0, 0);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    require(pthread_create(&thread, NULL, answer_calls, NULL) == 0, "start a thread");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

__attribute__((constructor)) static void watch_calls(void)
{
    struct sock_filter steps[WATCHED_COUNT + 3] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [WATCHED_COUNT + 1] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    };

    for (int i = 0; i < WATCHED_COUNT; i++)
        steps[i + 1] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, watched[i].number,
                                                    WATCHED_COUNT - i, 0);
    start_answering();
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "give up privileges");
    listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                            &(struct sock_fprog){WATCHED_COUNT + 3, steps});
    require(listener >= 0, "filter system calls");
    sem_post(&is_listening);
}
