$param int n = 4, size = 3;
[int x : i];
[int y : b];
[int z : i];
env -> (make : {0..n * size}), (pack : {0..n}), (unpack : {0..n * size});
(make : i) -> [x : i];
(pack : b) <- [x : {b * size..(b+1) * size}] -> [y : b];
(unpack : i) <- [y : i / size] -> [z : i];
[z] -> env;
