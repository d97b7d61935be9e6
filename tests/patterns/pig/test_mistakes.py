"""A mistake gives its line, its column and the likely fix, before any statement runs."""

from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns import pig

# Each has a ^ before the place that is to be blamed.
MISTAKES = {
    "a = FILTER ^post BY score > 1;": "There is no alias post. Did you mean posts?",
    "a = FILTER posts BY ^scor > 1;": "There is no field scor. Did you mean score?",
    "a = FILTER posts BY score ^= 1;": "To compare, write ==.",
    "a = FILTER posts BY score <^> 1;": "For 'not equal', write !=.",
    'a = FILTER posts BY user == ^"ann";': "Strings take plain single quotes",
    "a = FILTER posts BY user == ^‘ann’;": "Strings take plain single quotes",
    "a = FILTER posts BY user == ^'ann;": "This ' is never closed.",
    "a = FILTER posts BY user ^LIKE 'a%';": "Write MATCHES",
    "a = FILTER posts BY ^score == 'high';": "Cast one of them",
    "a = FILTER posts BY score > 1 ^&& score < 3;": "Write AND.",
    "a = FILTER posts BY (score > 1^;": "A ) is missing.",
    "a = FILTER posts BY user MATCHES ^'\\d';": "For a backslash, write \\\\d.",
    "a = FILTER posts BY score > ^$least;": "Give -p least=VALUE",
    "a = ^FITLER posts BY score > 1;": "Did you mean FILTER?",
    "a = LIMIT posts 1^\nDUMP a;": "A semicolon is missing here.",
    "a = FOREACH posts ^GENRATE user;": "Did you mean GENERATE?",
    "a = FOREACH posts GENERATE ^$2;": "The last is $1.",
    "a = FOREACH posts GENERATE ^upper(user);": "Did you mean UPPER? Case matters.",
    "a = FOREACH posts GENERATE ^SUM(score);": "GROUP first",
    "a = FOREACH posts GENERATE ^user + 1;": "Join text with CONCAT",
    "a = FOREACH posts GENERATE ^SUBSTRING(user, 1);": "takes (chararray, int, int)",
    "a = FOREACH posts GENERATE ^3000000000;": "Write 3000000000L.",
    "a = FOREACH posts GENERATE ^REGEX_EXTRACT_ALL(user, '(');": "cannot be read",
    "a = FOREACH posts GENERATE ^ToDate(user, 'yyyy-MM-ddTHH');": "T means nothing",
    "a = FOREACH posts GENERATE ^ToDate(user, 'yyyy', 'Oslo');": "Write +01:00 or Europe/Oslo.",
    "a = FOREACH posts ^{ GENERATE user;": "This { is never closed.",
    "^order = LIMIT posts 1;": "order is a keyword, so it cannot be a name.",
    "a = LOAD 'x' AS (id, ^all);": "all is a keyword, so it cannot be a name.",
    "rmf out ^# clear posts.tsv": "A comment begins with --.",
    "sh ^echo it's": "a quote or a backslash left open",
    "a = LOAD 'x' AS (id:^integer);": "Did you mean INT?",
    "a = LOAD 'x' AS (id:^string);": "Did you mean CHARARRAY?",
    "a = LOAD 'x' AS (id, ^id);": "There are two fields called id.",
    "a = LOAD 'x' USING ^pigstorage(',');": "Did you mean PigStorage? Case matters.",
    "a = LOAD 'x' USING ^PigStorage('::');": "A delimiter is one ASCII character",
    "a = LOAD 'x'; b = ORDER a BY ^id;": "Add AS (...), or write $0",
    "a = JOIN posts BY user, ^posts BY user;": "Give it a second alias first",
    "a = posts; b = JOIN a BY user, posts BY user; c = ORDER b BY ^score;": "Write a::score or",
    "DUMP ^Posts;": "Did you mean posts? Case matters.",
    "^DUMP(posts);": "takes no parentheses",
    "^# the best posts": "A comment begins with --.",
    "grunt^> DUMP posts;": "the prompt of Pig's shell",
    "^%default least = 4": "with no = between",
    "^output = LIMIT posts 1;": "output is a keyword, so it cannot be a name. Choose another.",
    "a = LOAD 'x' AS (id) ^USING PigStorage(',');": "USING comes before AS.",
    "a = LOAD 'x' AS (id, ^limit);": "limit is a keyword",
    "a = FILTER posts ^WHERE score > 1;": "Write BY.",
    "a = FILTER posts BY score ^BETWEEN 1 AND 3;": "Write x >= 1 AND x <= 9.",
    "a = ORDER posts BY score ^LIMIT 1;": "a statement of its own",
    "a = DISTINCT posts^.user;": "choose its fields with FOREACH",
    "a = GROUP posts BY user, score^;": "Several keys go in parentheses",
    "g = GROUP posts ALL; a = FOREACH g GENERATE SUM(^score);": "Write posts.score",
    "g = GROUP posts BY user; a = FOREACH g GENERATE ^user;": "is called group.",
    "g = GROUP posts ALL; a = FOREACH g GENERATE COUNT(^g);": "Did you mean the bag posts?",
    "g = GROUP posts ALL; a = FOREACH g GENERATE ^COUNT(*);": "Give it only posts",
    "g = GROUP posts ALL; a = FOREACH g GENERATE COUNT(^DISTINCT posts.user);": "{ d = DISTINCT",
    "g = GROUP posts ALL; a = FOREACH g GENERATE SUM(^posts.score * 2);": "before the GROUP",
    "g = GROUP posts ALL; a = FILTER g BY ^posts.score > 2;": "before the GROUP",
}
LEFT_OUT = {
    "a = FOREACH posts GENERATE ^com.acme.Shout(user);": "com.acme.Shout is a Java function",
    "DEFINE median ^datafu.pig.stats.Median();": "datafu.pig.stats.Median is a Java function",
    "REGISTER mine.jar; a = FILTER posts BY ^Odd(score);": "Functions in mine.jar are Java",
    "a = GROUP posts BY user ^PARTITION BY acme.ByName;": "The partitioner acme.ByName is Java",
    "a = LOAD 'x' USING ^AvroStorage();": "AvroStorage is not supported here. The choices are",
    "STORE posts INTO 'x' USING ^OrcStorage;": "OrcStorage is not supported",
    "a = ^MAPREDUCE 'job.jar' STORE posts INTO 'i' LOAD 'o';": "MAPREDUCE runs Java",
    "^REGISTER 'a.rb' USING jruby AS ruby;": "UDFs in jruby are not supported.",
    "^SET pig.datetime.default.tz '+01:00';": "pig.datetime.default.tz +01:00 is not supported",
    "fs ^-chmod 777 x": "The command -chmod is not supported.",
    "EXPLAIN ^-script a.pig;": "EXPLAIN -script is not supported.",
    "a = FOREACH posts GENERATE ^SPRINTF('%tY', score);": "conversion %t is not supported",
}


@pytest.mark.parametrize(("marked", "fix"), (MISTAKES | LEFT_OUT).items())
def test_a_mistake_is_placed_and_explained_before_anything_runs(run, marked, fix):
    with pytest.raises(mr.Error) as raised:
        run("STORE posts INTO 'out'; mkdir made\n" + marked.replace("^", ""))
    message, line, pointer = str(raised.value).splitlines()
    assert message.startswith(f"<script>, line 3, column {marked.index('^') + 1}: ")
    assert fix in message
    assert line.strip() == marked.replace("^", "").splitlines()[0]
    assert pointer.index("^") - 2 == marked.index("^")
    assert [path.name for path in Path().iterdir()] == ["posts.tsv"]


def test_a_column_is_counted_in_the_line_as_typed(run):
    with pytest.raises(mr.Error, match="line 2, column 50: There is no field nobody"):
        run("a = FILTER /* all; */ posts BY score > $least OR nobody;", least=1234567890)


def test_a_mistake_in_a_macro_names_the_call_too(run):
    macro = "DEFINE top(a, key) RETURNS b {\n  $b = ORDER $a BY $key;\n};\n"
    with pytest.raises(mr.Error, match=r"(?s)line 3, column 20: .* top, called at .*line 5"):
        run(macro + "best = top(posts, 'votes');")


def test_a_macro_cannot_call_itself(run):
    with pytest.raises(mr.Error, match="cannot use itself"):
        run("DEFINE again(a) RETURNS b { $b = again($a); }; c = again(posts);")


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        ("a = LOAD 'absent'; DUMP a;", "line 2, column 1: .*absent"),
        ("ASSERT posts BY score > 1, 'low'; DUMP posts;", r"line 2 fails for \(bo,1\). low"),
        ("a = FOREACH posts GENERATE posts.score; DUMP a;", "posts has more than one record"),
        ("a = FOREACH posts GENERATE ToDate(user); DUMP a;", r"ToDate\(ann\)"),
        ("a = FOREACH posts GENERATE 1 / 0 AS n; b = CUBE a BY CUBE(n); DUMP b;", "n has a null"),
        ("a = STREAM posts THROUGH `exit 3`; DUMP a;", "status 3"),
    ],
)
def test_what_only_the_data_can_show_stops_the_job_with_its_cause(run, statements, words):
    with pytest.raises(mr.Error, match=words):
        run(statements)


def test_a_script_saved_on_windows_runs(folder, capsys):
    script = "\ufeff%default N 1\r\na = LOAD 'posts.tsv'; -- é\r\nb = LIMIT a $N;\r\nDUMP b\r\n"
    Path("my script.pig").write_bytes(script.encode())
    pig.run("my script.pig")
    assert capsys.readouterr().out == "(ann,5)\n"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_script_in_another_encoding_is_refused(folder, encoding):
    Path("a.pig").write_text("-- café\n", encoding)
    with pytest.raises(mr.Error, match=r"Line 1 of a\.pig is not UTF-8"):
        pig.run("a.pig")
