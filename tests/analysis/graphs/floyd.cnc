$param int n = 6;
[int d : k, i, j];
env -> [d : 0, {0..n}, {0..n}], (relax : {0..n}, {0..n}, {0..n});
(relax : k, i, j) <- [a @ d : k, i, j], [b @ d : k, i, k], [c @ d : k, k, j] -> [out @ d : k+1, i, j];
[d : n, {0..n}, {0..n}] -> env;
