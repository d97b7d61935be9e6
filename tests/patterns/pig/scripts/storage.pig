-- The loaders and storers, and a LOAD of what the script itself has stored.
DEFINE Sheet org.apache.pig.piggybank.storage.CSVExcelStorage(',', 'NO_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER');
rows = LOAD 'data/sheet.csv' USING Sheet AS (id:int, name:chararray, note:chararray);
sheet = FOREACH rows GENERATE *, (name IS NULL ? 1 : 0), (note IS NULL ? 1 : 0);
STORE rows INTO 'out/as_csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage(',', 'NO_MULTILINE', 'UNIX', 'WRITE_OUTPUT_HEADER');
multiline = LOAD 'data/multiline.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage(',', 'YES_MULTILINE') AS (id:chararray, note:chararray);
json = LOAD 'data/beers.jsonl' USING JsonLoader('id:int, name:chararray, abv:double, hops:{(name:chararray, g:int)}, at:(town:chararray, zip:int), more:map[]');
STORE json INTO 'out/as_json' USING JsonStorage();
tagged = LOAD 'data/{ratings,multiline}.csv' USING PigStorage(',', '-tagFile') AS (file:chararray, first:int);
saved = LOAD 'data/saved.txt' AS (id:int, word:chararray);
STORE saved INTO 'out/first' USING PigStorage('\u0001');
again = LOAD 'out/first' USING PigStorage('\\u0001') AS (id:long, word:chararray);

STORE sheet INTO 'out/sheet';
STORE multiline INTO 'out/multiline';
STORE json INTO 'out/json';
STORE tagged INTO 'out/tagged';
STORE saved INTO 'out/saved';
STORE again INTO 'out/again';
