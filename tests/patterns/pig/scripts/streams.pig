-- STREAM, with and without a schema.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
nested = LOAD 'data/nested.tsv' AS (id:int, t:(s:chararray, n:int), a:{(s:chararray, n:int)}, b:bag{x:tuple(s:chararray, n:int)}, m:[]);
column = STREAM ratings THROUGH `cut -f 2`;
round_trip = STREAM nested THROUGH `cat` AS (id:int, t:(s, n:int));
piped = STREAM ratings THROUGH `grep bo | tr a-z A-Z` AS (beer:int, who:chararray, stars:int);

STORE column INTO 'out/column';
STORE round_trip INTO 'out/round_trip';
STORE piped INTO 'out/piped';
