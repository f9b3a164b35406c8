#include "srad.cnc.h"

#include "../support/bands.h"

CNC_FUNC double square(double x)
{
    return x * x;
}

CNC_STEP(measure)
{
    const int top = max(r1 - (int)i * height, 0), bottom = min(r2 - (int)i * height, height - 1);
    const int width = c2 - c1 + 1, count = (bottom - top + 1) * width;
    const floats corner = image + top * columns + c1;
    CNC_SUM(double, sum, k, count, corner[k / width * columns + k % width]);
    CNC_SUM(double, squares, k, count, square(corner[k / width * columns + k % width]));
    CNC_ONCE
    {
        sums[0] = sum;
        sums[1] = squares;
    }
}

CNC_STEP(estimate)
{
    double sum = 0, squares = 0;
    for (int k = 0; k < CNC_COUNT(sums); k++) {
        sum += CNC_AT(sums, k)[0];
        squares += CNC_AT(sums, k)[1];
    }
    const double count = (double)(r2 - r1 + 1) * (c2 - c1 + 1);
    *speckle = (float)(squares * count / square(sum) - 1);
}

/* This is 1 / (1 + (q - q0) / (q0 (1 + q0))), where q = edge / level, with a single division. */
CNC_STEP(weigh)
{
    const int count = min(height, rows - (int)i * height);
    const struct band_view view = view_band(here, above, below, height, count, columns);
    const float q0 = *speckle;
    CNC_FOR2 (y, count, x, columns) {
        const struct cross p = cross_at(view, y, x);
        const float dn = p.north - p.centre, ds = p.south - p.centre;
        const float dw = p.west - p.centre, de = p.east - p.centre;
        const float drift = (dn + ds + dw + de) / 4;
        const float edge = (dn * dn + ds * ds + dw * dw + de * de) / 2 - drift * drift;
        const float level = (p.centre + drift) * (p.centre + drift);
        const float c = q0 * (1 + q0) * level / (q0 * q0 * level + edge);
        diffusivity[y * columns + x] = min(c > 0 ? c : 0, 1.0F);
    }
}

CNC_STEP(diffuse)
{
    const int count = min(height, rows - (int)i * height);
    const struct band_view pixels = view_band(here, above, below, height, count, columns);
    const struct band_view weights =
        view_band(diffusivity, 0, diffusivity_below, height, count, columns);
    CNC_FOR2 (y, count, x, columns) {
        const struct cross p = cross_at(pixels, y, x), c = cross_at(weights, y, x);
        const float flow = c.centre * (p.north - p.centre) + c.south * (p.south - p.centre) +
                           c.centre * (p.west - p.centre) + c.east * (p.east - p.centre);
        next[y * columns + x] = p.centre + lambda / 4 * flow;
    }
}
