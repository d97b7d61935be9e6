-- The ways to name files, delimiters and fields in a LOAD.
one_field = LOAD 'data/ratings.csv' AS line:chararray;
unnamed = LOAD 'data/ratings.csv' USING PigStorage(',') AS (int, chararray);
numbered = FOREACH unnamed GENERATE val_1, val_0;
lines = LOAD 'data/ratings.csv' USING TextLoader();
globbed = LOAD 'data/r*.csv' USING PigStorage(',');
listed = LOAD 'data/ratings.csv,data/saved.txt' USING PigStorage('\\x2c');
tagged = LOAD 'data/ratings.csv' USING PigStorage(',', '-tagFile');
simple_csv = LOAD 'data/sheet.csv' USING org.apache.pig.piggybank.storage.CSVLoader();
excel = LOAD 'data/sheet.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage() AS (id:int, name:chararray, note);
some_members = LOAD 'data/beers.jsonl' USING JsonLoader('id:int, name:chararray');

STORE one_field INTO 'out/one_field';
STORE numbered INTO 'out/numbered';
STORE lines INTO 'out/lines';
STORE globbed INTO 'out/globbed';
STORE listed INTO 'out/listed';
STORE tagged INTO 'out/tagged';
STORE simple_csv INTO 'out/simple_csv';
STORE excel INTO 'out/excel';
STORE some_members INTO 'out/some_members';
