#include "translator/commands/tune/results.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/graph/tuning/protocol.h"

#define OWN_CHECK_HINT "; if that is as it should be, use --own-check"

/* A file that cannot be read is as an empty one. */
struct mapped {
    const char *bytes;
    size_t length, read;
};

struct collection {
    cnc_results_head head;
    const char *elements; /* not aligned */
};

static struct mapped map_file(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return (struct mapped){0};
    off_t length = lseek(fd, 0, SEEK_END);
    void *bytes = mmap(NULL, (size_t)length, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    return bytes == MAP_FAILED ? (struct mapped){0} : (struct mapped){bytes, (size_t)length, 0};
}

static bool next_collection(struct mapped *file, struct collection *c)
{
    if (file->length - file->read < sizeof c->head)
        return false;
    memcpy(&c->head, file->bytes + file->read, sizeof c->head);
    file->read += sizeof c->head;
    if (c->head.count * c->head.size > file->length - file->read)
        return false;
    c->elements = file->bytes + file->read;
    file->read += c->head.count * c->head.size;
    return true;
}

static double real_at(const struct collection *c, uint64_t index)
{
    union {
        float single;
        double twice;
        long double extended;
    } as;
    const char *at = c->elements + index * c->head.size;
    if (c->head.size == sizeof as.single)
        return *(float *)memcpy(&as, at, sizeof as.single);
    if (c->head.size == sizeof as.twice)
        return *(double *)memcpy(&as, at, sizeof as.twice);
    return (double)*(long double *)memcpy(&as, at, sizeof as.extended);
}

static double mean_size(const struct collection *c)
{
    double mean = 0;
    for (uint64_t i = 0; i < c->head.count; i++)
        if (isfinite(real_at(c, i)))
            mean += fabs(real_at(c, i)) / (double)c->head.count;
    return mean;
}

static bool is_close(double found, double expected, double tolerance, double least_size)
{
    if (!isfinite(found) || !isfinite(expected))
        return found == expected || (isnan(found) && isnan(expected));
    return fabs(found - expected) <= tolerance * fmax(fabs(expected), least_size);
}

/* Of two with as many elements. */
static const char *find_difference(struct arena *arena, const struct collection *found,
                                   const struct collection *expected, double tolerance)
{
    const size_t size = expected->head.size;
    if (memcmp(found->elements, expected->elements, expected->head.count * size) == 0)
        return NULL;
    const bool is_real = expected->head.kind == CNC_REAL;
    const double least_size = is_real ? mean_size(expected) / 10 : 0;
    for (uint64_t i = 0; i < expected->head.count; i++) {
        if (is_real && !is_close(real_at(found, i), real_at(expected, i), tolerance, least_size))
            return arena_printf(arena, "element %" PRIu64 " is %.9g, not %.9g", i,
                                real_at(found, i), real_at(expected, i));
        if (!is_real &&
            memcmp(found->elements + i * size, expected->elements + i * size, size) != 0)
            return arena_printf(arena, "element %" PRIu64 " differs", i);
    }
    return NULL;
}

static const char *compare_files(struct arena *arena, struct mapped found, struct mapped expected,
                                 double tolerance)
{
    for (struct collection f, e; next_collection(&expected, &e);) {
        if (!next_collection(&found, &f) || strcmp(f.head.name, e.head.name) != 0)
            return arena_printf(arena, "[%s] is missing from its results", e.head.name);
        const char *difference =
            f.head.count == e.head.count ? find_difference(arena, &f, &e, tolerance) : "its length";
        if (difference && f.head.shape != e.head.shape)
            return arena_printf(arena, "[%s] has another shape" OWN_CHECK_HINT, e.head.name);
        if (difference)
            return arena_printf(arena, "wrong results in [%s]: %s", e.head.name, difference);
    }
    return found.read < found.length ? "it ran the graph more often" OWN_CHECK_HINT : NULL;
}

const char *compare_results(struct arena *arena, const char *path, const char *expected_path,
                            double tolerance)
{
    struct mapped files[] = {map_file(path), map_file(expected_path)};
    const char *difference = compare_files(arena, files[0], files[1], tolerance);
    for (int i = 0; i < 2; i++)
        if (files[i].bytes)
            munmap((void *)files[i].bytes, files[i].length);
    return difference;
}
