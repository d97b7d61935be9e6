-- What DUMP and the commands on files print.
nested = LOAD 'data/nested.tsv' AS (id:int, t:(s:chararray, n:int), a:{(s:chararray, n:int)}, b:bag{x:tuple(s:chararray, n:int)}, m:[]);
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
raw = LOAD 'data/ratings.csv' USING PigStorage(',');
DUMP nested;
DUMP beers;
DUMP raw;
STORE raw INTO 'out/first';
fs -mv out/first out/second
fs -cat out/second/part*
cp out/second out/third
rm out/second
cat out/third
