#include "hotspot.cnc.h"

#include "../support/bands.h"

CNC_STEP(conduct)
{
    const int rows = min(height, n - (int)i * height);
    const struct band_view view = view_band(here, above, below, height, rows, n);
    CNC_FOR2 (y, rows, x, n) {
        const struct cross c = cross_at(view, y, x);
        const float flow = (c.south + c.north - 2 * c.centre) * sideways +
                           (c.east + c.west - 2 * c.centre) * sideways +
                           (ambient - c.centre) * upwards;
        next[y * n + x] = c.centre + gain * (power[y * n + x] + flow);
    }
}
