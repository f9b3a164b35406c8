$param int width = 64, size = 16000, rounds = 0;

[uint64_t u : t, i];

env -> [u : 0, {0..width}], (advance : {0..size}, {0..width});

(advance : t, i)
    <- [left @ u : t, i-1] $when(i > 0),
       [here @ u : t, i],
       [right @ u : t, i+1] $when(i < width-1)
    -> [out @ u : t+1, i];

[u : size, {0..width}] -> env;
