"""What was broken on purpose. Each entry quotes its step in CHANGELOG.md, which a test checks."""

NAMES = {
    "mrcore.Expression.total": "`Expression.total`",
    "mrcore.Sink.begin": "Make them `begin(schema, layout, run_id)`",
    "mrcore.Sink.commit": "and `commit(receipts, schema)`",
    "mrcore.plan.Advice": "`plan.Advice`",
    "mrcore.plan.Location": "`plan.Location`",
    "mrcore.plan.Matcher.look_up": "`plan.Matcher.look_up`",
    "mrcore.plan.moments.centered": "Call `plan.moments.centered`",
    "mrcore.plan.hide_library_frames": "`plan.hide_library_frames`",
    "mrcore.plan.where": "Call `plan.where(dataset, condition)`",
}
"""A name that is gone or takes other arguments, with its members. A flag is "COMMAND --FLAG"."""

EDITS = [
    (
        "def begin(self, schema, layout):",
        "def begin(self, schema, layout, run_id):",
        "Make them `begin(schema, layout, run_id)`",
    ),
    (
        "def commit(self, receipts):",
        "def commit(self, receipts, schema):",
        "and `commit(receipts, schema)`",
    ),
    (
        "from mrcore.kernels.texts import cut",
        "from mrcore.plan import texts; cut = texts.cut",
        "Call it as `plan.texts.cut`",
    ),
    ("# [{'a': 1.0, 'b': None}", "# [{'a': 1, 'b': None}", "`1` as `1.0`"),
]
"""The steps that an old example needs: its text, the new text, and the quotation."""

OTHER_OUTPUT = {"mrpatterns.joins.SkewJoin"}
"""The examples of the reference that print what was never promised, such as each reducer's load."""


def covers(name):
    return any(f"{name}.".startswith(f"{broken}.") for broken in NAMES)
