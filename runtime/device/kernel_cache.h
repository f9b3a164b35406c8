/* Compiled device code, kept on disk under XDG_CACHE_HOME.
 *
 * An entry holds its whole key and a checksum, and appears by a rename, so that processes can share
 * the cache. It only ever saves time: any trouble is a miss. A folder or a file that someone else
 * could have written is not used. */
#ifndef RUNTIME_DEVICE_KERNEL_CACHE_H
#define RUNTIME_DEVICE_KERNEL_CACHE_H

#include "runtime/device/backend.h"

/* On success the caller frees the binary's bytes. */
bool cnc_kernel_cache_load(const char *key, cnc_binary *binary);
void cnc_kernel_cache_store(const char *key, const cnc_binary *binary);

#endif
