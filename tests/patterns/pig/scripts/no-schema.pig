-- Relations with no schema, and fields with no type.
raw = LOAD 'data/ratings.csv' USING PigStorage(',');
beers = LOAD 'data/beers.tsv';
grouped = FOREACH (GROUP raw BY $1) GENERATE group, COUNT(raw), SUM(raw.$2), MAX(raw.$0);
joined = JOIN raw BY $0, beers BY $0;
tail = FOREACH beers GENERATE $0 + 1, $4 ..;
lines = LOAD 'data/ratings.csv' USING TextLoader AS (line:chararray);
split_up = FOREACH lines GENERATE FLATTEN(STRSPLIT(line, ','));
cut = FOREACH split_up GENERATE $1, $0;
with_names = FOREACH lines GENERATE FLATTEN(STRSPLIT(line, ',', 3)) AS (beer:chararray, who:chararray, stars:chararray);
named = FILTER with_names BY who != 'bo';
numbered = RANK raw;
once = DISTINCT raw;
by_text_sorted = ORDER beers BY $4 DESC;
typed = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray);
mixed = UNION raw, typed;
sums = FOREACH raw GENERATE $0 * $2, $0 - 1, -$2, $2 / 2.0f, ($2 > 2 ? $1 : 'nobody');

STORE grouped INTO 'out/grouped';
STORE joined INTO 'out/joined';
STORE tail INTO 'out/tail';
STORE cut INTO 'out/cut';
STORE named INTO 'out/named';
STORE numbered INTO 'out/numbered';
STORE once INTO 'out/once';
STORE by_text_sorted INTO 'out/by_text_sorted';
STORE mixed INTO 'out/mixed';
STORE sums INTO 'out/sums';
