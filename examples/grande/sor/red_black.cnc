// Successive over-relaxation in red-black order: cells whose row and column add up to an even
// number, and then the rest. A cell's neighbours all have the other colour, so the colours are
// stored apart, and a half-sweep reads one and updates the other in place.

$param int n = 1000, sweeps = 100, size = 16;
$require(size > 0 && size <= 4096, "size must be from 1 to 4096");
$let int strips = (n + size - 1) / size, width = (n + 1) / 2;

[double cells[size * width] : h, i];        // of colour h % 2 in strip i, after h / 2 sweeps

env -> [cells : {0..2}, {0..strips}];
env -> {half_sweep : {0..2 * sweeps}, {0..strips}};

{half_sweep : h, i} parallel=team;
{half_sweep : h, i}
    <- [old @ cells : h, i],
       [other @ cells : h+1, i],
       [north @ cells : h+1, i-1] $when(i > 0),
       [south @ cells : h+1, i+1] $when(i < strips-1)
    -> [strip @ cells : h+2, i] $update(old);

[cells : {2 * sweeps..2 * sweeps + 2}, {0..strips}] -> env;
