#include "runtime/device/choice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "runtime/device/modules.h"

/* ---- Reading ---- */

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

/* "cuda" or "cuda:1". */
static bool parse_device(const char *text, size_t length, cnc_device_id *id)
{
    size_t stem = strcspn(text, ":, \t");
    for (id->kind = 0; !is_word(text, stem, cnc_backend_name(id->kind)); id->kind++)
        if (!cnc_backend_name(id->kind + 1))
            return false;
    id->index = -1;
    if (stem == length)
        return true;

    size_t digits = strspn(text + stem + 1, "0123456789");
    id->index = (int)strtol(text + stem + 1, NULL, 10);
    return digits > 0 && digits <= 6 && stem + 1 + digits == length;
}

static cnc_status refuse(const char *name, const char *whole, cnc_error *err)
{
    cnc_fail(err, CNC_ERR_USAGE, "%s is '%s', but must be 'auto' or a list of cpu", name, whole);
    for (int kind = 0; cnc_backend_name(kind); kind++)
        cnc_explain(err, ", %s[:N]", cnc_backend_name(kind));
    cnc_explain(err, " with at most %d devices", CNC_MAX_DEVICES);
    return CNC_ERR_USAGE;
}

cnc_status cnc_choice_parse(cnc_choice *choice, const char *name, const char *text, cnc_error *err)
{
    choice->automatic = choice->cpu = !text || !*text || strcasecmp(text, "auto") == 0;
    choice->count = 0;
    if (choice->automatic)
        return CNC_OK;

    for (const char *at = text;; at++) {
        at += strspn(at, " \t");
        size_t length = strcspn(at, ", \t");
        if (is_word(at, length, "cpu"))
            choice->cpu = true;
        else if (choice->count == CNC_MAX_DEVICES ||
                 !parse_device(at, length, &choice->devices[choice->count++]))
            return refuse(name, text, err);
        at += length + strspn(at + length, " \t");
        if (*at != ',')
            return *at ? refuse(name, text, err) : CNC_OK;
    }
}

/* ---- Finding ---- */

static cnc_status describe(cnc_device_id *id, cnc_error *err)
{
    snprintf(id->name, sizeof id->name, "%s:%d", cnc_backend_name(id->kind), id->index);
    return id->backend->describe(id->index, &id->info, err);
}

void cnc_choice_divide(cnc_choice *choice, cnc_seat seat)
{
    int count = choice->count, turns = count < seat.ranks ? count : seat.ranks;
    choice->count = 0;
    for (int d = 0; d < count; d++) {
        if (d % turns != seat.rank % turns)
            continue;
        choice->devices[d].sharers = (seat.ranks - seat.rank % turns + turns - 1) / turns;
        choice->devices[choice->count++] = choice->devices[d];
    }
}

/* The first of the back end's GPUs that are this rank's or, with none, its first device. */
static void take_own_gpu(cnc_device_id *id, int count, cnc_seat seat)
{
    cnc_choice gpus = {0};
    cnc_error ignored;
    for (id->index = 0; id->index < count && gpus.count < CNC_MAX_DEVICES; id->index++)
        if (describe(id, &ignored) == CNC_OK && id->info.is_gpu)
            gpus.devices[gpus.count++] = *id;
    cnc_choice_divide(&gpus, seat);
    id->index = 0;
    if (gpus.count > 0)
        *id = gpus.devices[0];
}

static cnc_status find_named(cnc_device_id *id, cnc_seat seat, cnc_error *reason)
{
    int count;
    if (cnc_backend_start(id->kind, &id->backend, &count, reason) != CNC_OK)
        return reason->status;
    id->sharers = seat.ranks;
    if (id->index < 0)
        take_own_gpu(id, count, seat);
    if (id->index >= count)
        return cnc_fail(reason, CNC_ERR_UNAVAILABLE, "there %s only %d, numbered from 0",
                        count == 1 ? "is" : "are", count);
    return describe(id, reason);
}

static cnc_status resolve_named(cnc_choice *choice, cnc_seat seat, cnc_error *err)
{
    int named = choice->count;
    choice->count = 0;
    for (int i = 0; i < named; i++) {
        cnc_device_id id = choice->devices[i];
        cnc_error reason;
        if (find_named(&id, seat, &reason) != CNC_OK)
            return cnc_fail(err, CNC_ERR_UNAVAILABLE, "the device %s:%d is not available: %s",
                            cnc_backend_name(id.kind), id.index < 0 ? 0 : id.index, reason.message);
        int same = 0;
        while (same < choice->count && strcmp(choice->devices[same].name, id.name) != 0)
            same++;
        if (same == choice->count)
            choice->devices[choice->count++] = id;
    }
    return CNC_OK;
}

/* Why `auto` leaves the device out, or NULL. A card may show in several back ends, so a maker's
 * cards are taken from the first back end that has any. */
static const char *why_not_automatic(const cnc_choice *choice, const cnc_device_id *id)
{
    if (!id->info.is_gpu)
        return "not a GPU";
    for (int i = 0; i < choice->count; i++) {
        const cnc_device_id *taken = &choice->devices[i];
        if (taken->kind != id->kind && strstr(id->info.vendor, taken->info.vendor))
            return "its maker's own back end is preferred";
    }
    return choice->count == CNC_MAX_DEVICES ? "there are too many devices" : NULL;
}

static void survey_backend(cnc_choice *choice, int kind, cnc_device_visitor *visit, void *user)
{
    cnc_device_id id = {.kind = kind};
    cnc_error reason;
    int count = 0;
    if (cnc_backend_start(kind, &id.backend, &count, &reason) != CNC_OK) {
        visit(&(cnc_device_report){.name = cnc_backend_name(kind), .remark = reason.message}, user);
        return;
    }
    for (id.index = 0; id.index < count; id.index++) {
        cnc_device_report report = {.name = id.name, .remark = reason.message};
        if (describe(&id, &reason) == CNC_OK)
            report = (cnc_device_report){id.name, id.info.model, id.info.memory,
                                         why_not_automatic(choice, &id)};
        if (!report.remark)
            choice->devices[choice->count++] = id;
        visit(&report, user);
    }
}

static void survey(cnc_choice *choice, cnc_device_visitor *visit, void *user)
{
    choice->count = 0;
    for (int kind = 0; cnc_backend_name(kind); kind++)
        survey_backend(choice, kind, visit, user);
}

static void ignore(const cnc_device_report *report, void *user)
{
    (void)report, (void)user;
}

cnc_status cnc_choice_resolve(cnc_choice *choice, cnc_seat seat, cnc_error *err)
{
    if (!choice->automatic)
        return resolve_named(choice, seat, err);
    survey(choice, ignore, NULL);
    cnc_choice_divide(choice, seat);
    return CNC_OK;
}

bool cnc_may_have_gpu(void)
{
    static const char *const signs[] = {
        "/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dri",   "/dev/kfd",     "/dev/dxg",
        "/dev/nvgpu",     "/dev/nvhost-gpu",     "/dev/mali0", "/dev/kgsl-3d0"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (access(signs[i], F_OK) == 0)
            return true;
    return false;
}

void cnc_each_device(cnc_device_visitor *visit, void *user)
{
    cnc_choice choice;
    survey(&choice, visit, user);
}
