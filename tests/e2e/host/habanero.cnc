// Habanero's notation: a context, $initialize and $finalize.
$context { int n; };

[int64_t entry : row, column];

($initialize : ()) -> (edge : $rangeTo(0, #n));

(edge : row)
    -> [one @ entry : row, 0], [other @ entry : row, row] $when(row > 0),
       (inner : row, $range(1, row));

(inner : row, column)
    <- [a @ entry : row - 1, column - 1], [b @ entry : row - 1, column]
    -> [out @ entry : row, column];

($finalize : ()) <- [entry : #n, $range(3)];
