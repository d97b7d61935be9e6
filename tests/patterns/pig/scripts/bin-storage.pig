-- A script reads back what it stored with BinStorage.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:double);
nested = FOREACH ratings GENERATE beer, CONCAT(who, '\t\n,'), stars, TOBAG(beer, 7), TOMAP('k', stars), '';
rmf kept
STORE nested INTO 'kept' USING BinStorage();
exec
typed = LOAD 'kept' USING BinStorage() AS (beer:long, who:chararray, stars:double, b:{(n:int)}, m:map[], e:chararray);
used = FOREACH typed GENERATE beer + 1, SIZE(who), stars * 2, SUM(b.n), m#'k', (e IS NULL ? 1 : 0);
untyped = LOAD 'kept' USING BinStorage;
picked = FOREACH untyped GENERATE $0, $2, $3, $4;

STORE used INTO 'out/used';
STORE picked INTO 'out/picked';
