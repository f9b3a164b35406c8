/* A job's `order` on another rank. Every process loads its code at other addresses, so the function
 * travels as the name of its library and its offset there. */
#include <link.h>
#include <string.h>

#include "cnc/steps/mapreduce/host.h"

enum { OFFSET_BITS = 40 };

/* One of the two is given, and the other is found. */
struct place {
    uintptr_t address;
    uint64_t id;
};

static uint64_t id_of_library(const struct dl_phdr_info *library)
{
    const char *slash = strrchr(library->dlpi_name, '/');
    uint64_t hash = 1;
    for (const char *c = slash ? slash + 1 : library->dlpi_name; *c; c++)
        hash = hash * 16777619 + (unsigned char)*c;
    return (hash | 1) << OFFSET_BITS;
}

static int find_id(struct dl_phdr_info *library, size_t size, void *closure)
{
    (void)size;
    struct place *place = closure;
    const uintptr_t offset = place->address - library->dlpi_addr;
    for (int k = 0; k < library->dlpi_phnum; k++)
        if (library->dlpi_phdr[k].p_type == PT_LOAD &&
            offset - library->dlpi_phdr[k].p_vaddr < library->dlpi_phdr[k].p_memsz)
            place->id = id_of_library(library) | offset;
    return place->id != 0;
}

static int find_address(struct dl_phdr_info *library, size_t size, void *closure)
{
    (void)size;
    struct place *place = closure;
    const uint64_t offset = place->id ^ id_of_library(library);
    if (offset >> OFFSET_BITS == 0)
        place->address = library->dlpi_addr + offset;
    return place->address != 0;
}

uint64_t cnc_mr_order_id(cnc_mr_order *order)
{
    struct place place = {.address = (uintptr_t)order};
    dl_iterate_phdr(find_id, &place);
    return place.id;
}

cnc_mr_order *cnc_mr_order_with_id(uint64_t id)
{
    struct place place = {.id = id};
    dl_iterate_phdr(find_address, &place);
    return (cnc_mr_order *)place.address;
}
