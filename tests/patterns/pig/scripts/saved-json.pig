-- JsonStorage saves a schema, which JsonLoader finds.
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
STORE beers INTO 'out/json' USING JsonStorage();
exec
again = LOAD 'out/json' USING JsonLoader();
DESCRIBE again;
names = FOREACH again GENERATE id + 1, UPPER(name), sold;
DUMP names;
