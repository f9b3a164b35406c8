// A ring of tiles, each mixed with its neighbours at every time step, and the ways to disturb it.
$param int tiles = 8, size = 300, steps = 20;
$param int host_every = 0;       // time steps between visits to the CPU, or 0
$param int fail_at = -1;         // the time step at which tile 3 fails
$param int64_t rounds = 1;       // of mixing, to make a step long
$param int summed = 0;           // how many tiles one step reads at the end

[uint32_t u[size] : t, i];
[uint32_t salt[size] : i];
[uint32_t seen : t, i];
[uint32_t total : ()];
env -> [u : 0, {0..tiles}], [salt : {0..tiles}];

{mix : t, i} parallel=team;
{mix : t, i}
    <- [left @ u : t, wrap(i - 1, tiles)], [own @ u : t, i], [right @ u : t, wrap(i + 1, tiles)],
       [salt : i]
    -> [out @ u : t + 1, i];
env -> {mix : {0..steps}, {0..tiles}};

(look : v, i) <- [u : v * host_every, i] -> [seen : v * host_every, i];
env -> (look : {1..host_every > 0 ? steps / host_every : 0}, {0..tiles});

{add : ()} <- [all @ u : steps, {0..summed}] -> [total : ()];
env -> {add : ()} $when(summed > 0);

[u : steps, {0..tiles}], [seen], [total] -> env;
