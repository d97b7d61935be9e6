"""Which files Hadoop's own TextInputFormat finds, and how it splits them, beside what we do.

`hadoop` gives the class for a name below org.apache.hadoop. `folder` is a path or a URL.
"""

from mrcore.streaming.inputs import HadoopInput, find_files
from mrcore.streaming.properties import Properties

NAMES = """
    a1  a2  a10  b1  a-  a]  a[  c*  a^  a!  a,  a{1}  a}  é1  a+  a$  a(1)  a|b  a.b  a%20  a#1  a;
    _1  .1  d/x  d/_x  e/x  e/y  f[1]/x  k=1/x  k=2/x  empty/_SUCCESS
""".split()  # noqa: SIM905

GLOBS = r"""
    a?  a*  *1  a[12]  a[^1]  a[!1]  a[0-9]  [^a-b]*  a[\]1]  a[1\-2]  a[\^]  a[\!2]  a[!\]1]  c\*
    a\[  {a1,b1}  {a1,a?,none}  {a,b}{1,2}  {a{1,2},b1}  a1{,0}  {d/x,e/*}  {d,e}/x  d,IN/{a1,b1}
    a1,IN/a1  a{[12],\,}  a\{1\}  a}  a^  ?/[xy]  empty,IN/b1  {empty,b1}  é?  a[+$]  a(*  a|?  a.*
    a%2?  a#?  a;  f\[1\]  f\[1\]/*  f*/x  k=*  k={1,3}/x  [de]/  d/../a?  d//*  a**  a[*-.]  a[^^]
""".split()  # noqa: SIM905


def their_splits(hadoop, inputs, maps=1, least=1):
    job = hadoop("mapred.JobConf")(False)
    job.set("mapreduce.input.fileinputformat.split.minsize", str(least))
    hadoop("mapred.FileInputFormat").addInputPaths(job, inputs)
    format = hadoop("mapred.TextInputFormat")()
    format.configure(job)
    splits = format.getSplits(job, maps)
    return [
        (s.getPath().toString().removeprefix("file:"), s.getStart(), s.getLength()) for s in splits
    ]


def assert_the_same_matches(hadoop, folder):
    """The folder holds the files of `NAMES`."""
    for glob in GLOBS:
        inputs = f"{folder}/" + glob.replace("IN", str(folder))
        theirs = sorted(path for path, _, _ in their_splits(hadoop, inputs))
        assert sorted(map(str, find_files([inputs], None))) == theirs, glob


def assert_the_same_splits(hadoop, folder, maps, least):
    job = Properties({"mapred.map.tasks": maps, "mapred.min.split.size": least})
    splits = HadoopInput(find_files([str(folder)], None), job.input).splits(1 << 20)
    theirs = sorted(their_splits(hadoop, str(folder), maps, least))
    assert [split.input_range for split in splits] == theirs
