-- A STORE that saves its schema, and the LOADs that find it.
nested = LOAD 'data/nested.tsv' AS (id:int, t:(s:chararray, n:int), a:{(s:chararray, n:int)}, b:bag{x:tuple(s:chararray, n:int)}, m:[]);
STORE nested INTO 'out/piped' USING PigStorage('|', '-schema');
exec
cat out/piped/.pig_header
cat out/piped/.pig_schema
typed = LOAD 'out/piped' USING PigStorage('|');
DESCRIBE typed;
DUMP typed;
tagged = LOAD 'out/piped/part*' USING PigStorage('|', '-tagFile');
DESCRIBE tagged;
ignored = LOAD 'out/piped' USING PigStorage('|', '-noschema');
DESCRIBE ignored;
