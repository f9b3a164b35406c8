// The files alone say which keys and tags there are.
[int list : i];
[int table : i, j];
[int pairs[2] : i];
[int lines[] : i];
[int sum : i, j];
<wanted : i, j>;

env -> [list], [table], [pairs], [lines], <wanted>;

<wanted> :: {add};
{add : i, j} <- [a @ list : i], [b @ list : j] -> [sum : i, j];

[list], [table], [pairs], [lines], [sum] -> env;
