// Scalar items, conditions on inputs, and the options and arguments of the generated main.
$param int n = 100;

[uint64_t ways : i, j];
<cells : i, j>;
<cells> :: {cell};

env -> <cells : {0..n}, {0..n}>;

{cell : i, j}
    <- [up @ ways : i-1, j] $when(i > 0),
       [left @ ways : i, j-1] $when(j > 0)
    -> [out @ ways : i, j];

[ways : n-1, n-1] -> env;
