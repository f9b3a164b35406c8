$param int n = 512, size = 64, steps = 100;
$require(n > 0 && size > 0);
$let int nt = (n + size - 1) / size;
[float temp[size * size] : t, i, j];
[float power[size * size] : i, j];
env -> [temp : 0, {0..nt}, {0..nt}], [power : {0..nt}, {0..nt}];
env -> {heat : {0..steps}, {0..nt}, {0..nt}};
{heat : t, i, j}
    <- [power : i, j], [here @ temp : t, i, j],
       [north @ temp : t, max(i-1, 0), j], [south @ temp : t, min(i+1, nt-1), j],
       [west @ temp : t, i, max(j-1, 0)], [east @ temp : t, i, min(j+1, nt-1)]
    -> [out @ temp : t+1, i, j];
[temp : steps, {0..nt}, {0..nt}] -> env;
