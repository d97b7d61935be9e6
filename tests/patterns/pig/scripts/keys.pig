-- Keys of each type, and values that are equal though they are spelt differently.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
untyped = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer, who, stars);
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
nested = LOAD 'data/nested.tsv' AS (id:int, t:(s:chararray, n:int), a:{(s:chararray, n:int)}, b:bag{x:tuple(s:chararray, n:int)}, m:[]);
spelt = FOREACH ratings GENERATE who, ToDate((stars > 2 ? '2020-01-01T01:00+01:00' : '2020-01-01T00:00Z')) AS at, (stars > 2 ? 1.0BD : 1.00BD) AS price;
by_instant = FOREACH (GROUP spelt BY at) GENERATE ToUnixTime(group), COUNT(spelt);
by_price = FOREACH (GROUP spelt BY price) GENERATE (double)group, SIZE(spelt);
by_time = FOREACH (GROUP beers BY brewed) GENERATE group, COUNT_STAR(beers);
by_flag = FOREACH (GROUP beers BY dry) GENERATE group, COUNT_STAR(beers);
by_constant = FOREACH (GROUP ratings BY 1) GENERATE group, COUNT(ratings);
by_range = FOREACH (GROUP ratings BY beer .. who) GENERATE group.who, group.$0, COUNT($1);
by_entry = FOREACH (GROUP nested BY m#'ibu') GENERATE group, COUNT_STAR(nested);
all_fields = JOIN ratings BY *, untyped BY *;

STORE by_instant INTO 'out/by_instant';
STORE by_price INTO 'out/by_price';
STORE by_time INTO 'out/by_time';
STORE by_flag INTO 'out/by_flag';
STORE by_constant INTO 'out/by_constant';
STORE by_range INTO 'out/by_range';
STORE by_entry INTO 'out/by_entry';
STORE all_fields INTO 'out/all_fields';
