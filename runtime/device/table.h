/* An instance's row in a launch's table, and the device memory that it names. cnc/prelude/launch.h
 * gives the layout. For a device's thread, and an instance whose outputs have been made. */
#ifndef RUNTIME_DEVICE_TABLE_H
#define RUNTIME_DEVICE_TABLE_H

#include "runtime/device/device.h"

/* Starts the table of a new batch. False, here and below, if the store has failed. */
bool cnc_table_begin(cnc_device *device);

/* Whether the table can take the instance. One that is longer than a parcel has one instance, and
 * needs a block. */
bool cnc_table_fit(cnc_device *device, cnc_instance *instance);

/* Gives each item a block, queues what must be written to it, and adds the row. If the device is
 * too full, returns false with the table as it was. */
bool cnc_table_add(cnc_device *device, cnc_instance *instance);

/* Completes `launch` with the table, and flushes the writes. */
bool cnc_table_end(cnc_device *device, cnc_batch_launch *launch);

/* After the launch, or in place of it: gives back the blocks that only this batch used. */
void cnc_table_release(cnc_device *device);

cnc_need cnc_table_need(cnc_device *device, cnc_instance *instance);

#endif
