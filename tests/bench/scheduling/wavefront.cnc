$param int size = 1000, rounds = 0;

[uint64_t value : i, j];

env -> (cell : {0..size}, {0..size});

(cell : i, j)
    <- [up @ value : i-1, j] $when(i > 0),
       [left @ value : i, j-1] $when(j > 0)
    -> [out @ value : i, j];

[value : size-1, size-1] -> env;
