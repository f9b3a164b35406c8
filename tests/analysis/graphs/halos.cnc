$param int rows = 512, cols = 512, size = 64, steps = 100;
$let int ni = (rows + size - 1) / size, nj = (cols + size - 1) / size;
[float temp[size * size] : t, i, j];
[float power[size * size] : i, j];
[float edge[size] : t, i, j, side];
env -> {load : {0..ni}, {0..nj}}, {heat : {0..steps}, {0..ni}, {0..nj}};
{load : i, j} -> [temp : 0, i, j], [power : i, j], [edge : 0, i, j, {0..4}];
{heat : t, i, j}
    <- [power : i, j], [old @ temp : t, i, j],
       [north @ edge : t, i-1, j, 1] $when(i > 0), [south @ edge : t, i+1, j, 0] $when(i < ni-1),
       [west @ edge : t, i, j-1, 3] $when(j > 0), [east @ edge : t, i, j+1, 2] $when(j < nj-1)
    -> [out @ temp : t+1, i, j] $update(old), [edges @ edge : t+1, i, j, {0..4}];
[temp : steps, {0..ni}, {0..nj}] -> env;
