// Smooths each row of a matrix with a moving average of 2 * radius + 1 samples.
$param int rows = 4, columns = 1000, radius = 2;
$require(columns > 0 && radius >= 0, "columns must be positive, and radius not negative");

[float samples[columns] : i];
[float smoothed[columns] : i];

env -> [samples : {0..rows}], {average : {0..rows}};

{average : i} parallel=team;
{average : i} <- [samples : i] -> [smoothed : i];

[smoothed : {0..rows}] -> env;
