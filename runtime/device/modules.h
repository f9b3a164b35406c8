/* The back ends: which there are, and loading them. */
#ifndef RUNTIME_DEVICE_MODULES_H
#define RUNTIME_DEVICE_MODULES_H

#include "runtime/device/backend.h"

/* Back ends are numbered from 0, the most preferred first. NULL past the last. */
const char *cnc_backend_name(int kind);

/* Loads the back end, which stays loaded, and counts its devices. Any thread may call. If either
 * fails, gives CNC_ERR_UNAVAILABLE with the reason. */
cnc_status cnc_backend_start(int kind, const cnc_backend **backend, int *devices, cnc_error *err);

#endif
