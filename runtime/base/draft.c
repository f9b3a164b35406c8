#include "runtime/base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TRIES = 1000 };

/* The descriptor of standard output or error, if that is the file; else -1. */
static int standard_stream(const struct stat *file)
{
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return descriptor;
    }
    return -1;
}

/* mkstemp would ignore the umask. */
static int create_beside(cnc_draft *draft, const char *path)
{
    if (!realpath(path, draft->target) &&
        snprintf(draft->target, sizeof draft->target, "%s", path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    const char *slash = strrchr(draft->target, '/');
    int folder = slash ? (int)(slash + 1 - draft->target) : 0;
    int descriptor = -1;
    errno = EEXIST;
    for (int try = 0; descriptor < 0 && errno == EEXIST && try < MOST_TRIES; try++) {
        snprintf(draft->name, sizeof draft->name, "%.*s.partial-%d-%d", folder, draft->target,
                 (int)getpid(), try);
        descriptor = open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (descriptor < 0)
        draft->name[0] = '\0';
    return descriptor;
}

static int open_descriptor(cnc_draft *draft, const char *path)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? create_beside(draft, path) : -1;
    if (standard_stream(&old) >= 0)
        return fcntl(standard_stream(&old), F_DUPFD_CLOEXEC, 0);
    if (!S_ISREG(old.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);

    int descriptor = access(path, W_OK) == 0 ? create_beside(draft, path) : -1;
    if (descriptor >= 0)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

bool cnc_draft_open(cnc_draft *draft, const char *path)
{
    draft->name[0] = '\0';
    int descriptor = open_descriptor(draft, path);
    draft->file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!draft->file && descriptor >= 0) {
        close(descriptor);
        cnc_draft_discard(draft);
    }
    return draft->file;
}

bool cnc_draft_publish(cnc_draft *draft)
{
    bool written = fflush(draft->file) == 0 && !ferror(draft->file);
    written &= fclose(draft->file) == 0;
    draft->file = NULL;
    if (written && (!draft->name[0] || rename(draft->name, draft->target) == 0))
        return true;
    cnc_draft_discard(draft);
    return false;
}

void cnc_draft_discard(cnc_draft *draft)
{
    int cause = errno;
    if (draft->file)
        fclose(draft->file);
    if (draft->name[0])
        unlink(draft->name);
    errno = cause;
}

bool cnc_can_write(const char *path)
{
    struct stat old;
    if (stat(path, &old) == 0 && S_ISFIFO(old.st_mode)) /* whose reader would see it end */
        return true;
    cnc_draft draft;
    if (!cnc_draft_open(&draft, path))
        return false;
    cnc_draft_discard(&draft);
    return true;
}
