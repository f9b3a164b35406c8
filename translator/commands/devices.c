/* cnc devices: what was found, and why anything is not used. */
#include <stdio.h>
#include <stdlib.h>

#include "cnc/cnc.h"
#include "translator/commands/commands.h"
#include "translator/commands/report.h"

/* Only the line of a device that can be used starts with its name. */
static void print_device(const cnc_device_report *device, void *user)
{
    (void)user;
    if (!device->model) {
        printf("no %s: %s\n", device->name, device->remark);
        return;
    }
    printf("%-9s %s, %.1f GiB", device->name, device->model, (double)device->memory / (1 << 30));
    if (device->remark)
        printf(" (used only when named: %s)", device->remark);
    putchar('\n');
}

int command_devices(struct arena *arena, int argc, char **argv)
{
    (void)arena;
    if (argc > 1) {
        command_error("unexpected argument '%s'", argv[1]);
        return EXIT_USAGE;
    }
    printf("%-9s the host's cores\n", "cpu");
    cnc_each_device(print_device, NULL);
    return EXIT_SUCCESS;
}
