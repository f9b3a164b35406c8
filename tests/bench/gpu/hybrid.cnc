// Work for each kind of processor: long serial chains, which suit a core, and a wide one.
$param int count = 8, steps = 100, rounds = 400000, size = 1048576, wide_rounds = 400;

[uint32_t thin : t, i];
{serial : t, i} <- [old @ thin : t - 1, i] $when(t > 0) -> [out @ thin : t, i];
env -> {serial : {0..steps}, {0..count}};

[uint32_t wide[size] : t];
{spread : t} parallel=grid(size);
{spread : t} <- [old @ wide : t - 1] $when(t > 0) -> [out @ wide : t];
env -> {spread : {0..steps}};

[thin : steps - 1, {0..count}], [wide : steps - 1] -> env;
