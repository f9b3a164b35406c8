#include "runtime/device/kernel_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, NAME_BYTES = 64 };

/* The key and then the binary follow it. */
struct header {
    char magic[8];
    uint64_t version, key_bytes, binary_bytes, checksum;
};

/* FNV-1a. */
static uint64_t hash(const void *data, size_t bytes)
{
    uint64_t sum = 0xcbf29ce484222325;
    for (const unsigned char *at = data; bytes--; at++)
        sum = (sum ^ *at) * 0x100000001b3;
    return sum;
}

static struct header header_of(const char *key, const cnc_binary *binary)
{
    return (struct header){"cnckern", FORMAT_VERSION, strlen(key), binary->size,
                           hash(binary->bytes, binary->size)};
}

static void name_entry(const char *key, char name[NAME_BYTES])
{
    snprintf(name, NAME_BYTES, "%016" PRIx64, hash(key, strlen(key)));
}

/* Opens a file or folder that only this user can write. Else -1. */
static int open_private(int folder, const char *name, int flags, struct stat *status)
{
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);
    if (file >= 0 && (fstat(file, status) != 0 || status->st_uid != geteuid() ||
                      status->st_mode & (S_IWGRP | S_IWOTH))) {
        close(file);
        return -1;
    }
    return file;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static int open_folder(bool make)
{
    const char *base = secure_getenv("XDG_CACHE_HOME"), *below = "";
    if (!base || *base != '/') {
        base = secure_getenv("HOME");
        below = "/.cache";
    }
    char path[PATH_MAX];
    if (!base || *base != '/' ||
        snprintf(path, sizeof path, "%s%s/cnc/kernels/", base, below) >= PATH_MAX)
        return -1;
    if (make)
        make_folders(path);
    struct stat status;
    return open_private(AT_FDCWD, path, O_DIRECTORY, &status);
}

static bool read_entry(int file, size_t file_bytes, const char *key, cnc_binary *binary)
{
    struct header found;
    size_t key_bytes = strlen(key);
    if (file_bytes <= sizeof found + key_bytes)
        return false;
    binary->size = file_bytes - sizeof found - key_bytes;
    binary->bytes = malloc(binary->size);
    char *found_key = malloc(key_bytes + 1);
    struct iovec parts[] = {
        {&found, sizeof found}, {found_key, key_bytes}, {binary->bytes, binary->size}};

    bool sound = binary->bytes && found_key && readv(file, parts, 3) == (ssize_t)file_bytes &&
                 memcmp(found_key, key, key_bytes) == 0;
    if (sound) {
        struct header expected = header_of(key, binary);
        sound = memcmp(&found, &expected, sizeof found) == 0;
    }
    free(found_key);
    if (!sound) {
        free(binary->bytes);
        *binary = (cnc_binary){0};
    }
    return sound;
}

bool cnc_kernel_cache_load(const char *key, cnc_binary *binary)
{
    int folder = open_folder(false);
    if (folder < 0)
        return false;
    char name[NAME_BYTES];
    name_entry(key, name);
    struct stat status;
    int file = open_private(folder, name, O_NOFOLLOW, &status);
    close(folder);
    if (file < 0)
        return false;
    bool found = read_entry(file, (size_t)status.st_size, key, binary);
    close(file);
    return found;
}

/* Writing past the process's limit would raise a signal. */
static bool write_entry(int file, const char *key, const cnc_binary *binary)
{
    struct header header = header_of(key, binary);
    struct iovec parts[] = {
        {&header, sizeof header}, {(void *)key, header.key_bytes}, {binary->bytes, binary->size}};
    size_t bytes = sizeof header + header.key_bytes + binary->size;
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur &&
           writev(file, parts, 3) == (ssize_t)bytes;
}

void cnc_kernel_cache_store(const char *key, const cnc_binary *binary)
{
    int folder = open_folder(true);
    if (folder < 0)
        return;
    char name[NAME_BYTES], draft[2 * NAME_BYTES];
    name_entry(key, name);
    snprintf(draft, sizeof draft, "%s.%d.draft", name, (int)gettid());

    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0) {
        bool written = write_entry(file, key, binary);
        if (close(file) != 0 || !written || renameat(folder, draft, folder, name) != 0)
            unlinkat(folder, draft, 0);
    }
    close(folder);
}
